package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strings"
)

// mainLine matches the line after which a cell's statements begin.
var mainLine = regexp.MustCompile(`(?m)^%(?:%|main)(?:[ \t].*)?$`)

// A program is a cell as Go reads it. Its statements are the body of main.
type program struct {
	*ast.File
	text  string // It has the cell's line numbers.
	files *token.FileSet
}

// parseCell returns nil for a cell that is not Go, or that does not parse.
func parseCell(source string) *program {
	if cellMagic.MatchString(source) {
		return nil
	}
	text := source
	if mainLine.MatchString(text) {
		text = mainLine.ReplaceAllString(text, "func main() {") + "\n}"
	}
	text = "package main;" + special.ReplaceAllStringFunc(text, func(lines string) string {
		return strings.Repeat("\n", strings.Count(lines, "\n"))
	})
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	return &program{file, text, files}
}

func (p *program) textOf(n ast.Node) string {
	return p.text[p.files.Position(n.Pos()).Offset:p.files.Position(n.End()).Offset]
}

// declarationsOf returns a cell without its statements.
func declarationsOf(source string) string {
	return mainLine.Split(source, 2)[0]
}
