package main

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// unaffected reports, for each cell, whether a try can skip its statements. The try has
// changed the cell with the index edited, whose original source is before.
//
// A later cell runs if it uses a changed declaration, directly or through others. Names
// are matched without regard to scope, so the answer errs towards running.
func unaffected(sources []string, edited int, before string) []bool {
	skip := make([]bool, len(sources))
	old := parseCell(before)
	cells := make([]*program, len(sources))
	for i, source := range sources {
		cells[i] = parseCell(source)
	}
	if old == nil || slices.Contains(cells, nil) {
		return skip
	}
	changed, was, is := names{}, old.declared(), cells[edited].declared()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is))) {
		if name != "main" && was[name].text != is[name].text {
			changed[name] = true
		}
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(changed)), runsInEveryCell) {
		return skip
	}

	uses := map[string][]string{}
	for i, cell := range cells {
		delete(uses, "main")
		for name, d := range cell.declared() {
			uses[name] = append(uses[name], d.uses...)
		}
		reached := names{}
		reached.reach("main", uses)
		// A skipped cell's declarations are put in front of the next cell that runs. That fails
		// if a later cell has imports or magics, so then no cell is skipped.
		if i > 0 && (cell.Imports != nil || special.MatchString(declarationsOf(sources[i]))) {
			return make([]bool, len(sources))
		}
		skip[i] = 0 < i && i < edited || i > edited && !reached.intersects(changed)
	}
	return skip
}

// runsInEveryCell reports whether a declaration takes effect without being used.
func runsInEveryCell(name string) bool { return name == "_" || strings.HasPrefix(name, "init") }

type names map[string]bool

// reach adds a name, and all that it uses.
func (s names) reach(name string, uses map[string][]string) {
	if !s[name] {
		s[name] = true
		for _, used := range uses[name] {
			s.reach(used, uses)
		}
	}
}

// intersects reports whether two sets have a name in common.
func (s names) intersects(other names) bool {
	for name := range s {
		if other[name] {
			return true
		}
	}
	return false
}

type declaration struct {
	text string
	uses []string
}

// declared returns the cell's top-level declarations by name. A method is part of its type.
func (p *program) declared() map[string]declaration {
	found := map[string]declaration{}
	add := func(name string, n ast.Node) {
		found[name] = declaration{found[name].text + p.textOf(n), append(found[name].uses, namesIn(n)...)}
	}
	for _, d := range p.Decls {
		switch d := d.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil {
				add(d.Name.Name, d)
				continue
			}
			add(namesIn(d.Recv.List[0].Type)[0], d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				switch spec := spec.(type) {
				case *ast.ImportSpec:
					add("_", spec)
				case *ast.TypeSpec:
					add(spec.Name.Name, spec)
				case *ast.ValueSpec:
					var whole ast.Node = spec
					if d.Tok == token.CONST { // A constant may repeat the one before it.
						whole = d
					}
					for _, name := range spec.Names {
						add(name.Name, whole)
					}
				}
			}
		}
	}
	return found
}

// namesIn returns the identifiers under n.
func namesIn(n ast.Node) (found []string) {
	ast.Inspect(n, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			found = append(found, name.Name)
		}
		return true
	})
	return found
}
