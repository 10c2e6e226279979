package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
)

// A signature is a routine's Go type. All its parameters are made of 64-bit words.
type signature struct {
	name, parameters string
	// words gives the address of each, by a name such as "s.Rows". A slice v has "v" and "len(v)".
	words map[string]address
	bytes int
}

// readSignatures returns the fields of the type "routines" of the package in folder.
func readSignatures(folder string) ([]signature, error) {
	names, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(positions, name, nil, 0)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	// Only the types matter, so the errors of missing imports and outdated declarations do not.
	pkg, _ := (&types.Config{Error: func(error) {}}).Check("vector", positions, files, nil)
	var signatures []signature
	for field := range pkg.Scope().Lookup("routines").Type().Underlying().(*types.Struct).Fields() {
		routine := field.Type().Underlying().(*types.Signature)
		s := signature{name: field.Name(), words: map[string]address{}}
		s.parameters = strings.TrimPrefix(types.TypeString(routine, types.RelativeTo(pkg)), "func")
		for p := range routine.Params().Variables() {
			s.place(p.Name(), p.Type())
		}
		signatures = append(signatures, s)
	}
	return signatures, nil
}

// place gives a parameter the next words of the frame, under the symbols that go vet expects.
func (s *signature) place(name string, t types.Type) {
	next := func(key, suffix string) {
		s.words[key] = address{area: arguments, symbol: strings.ReplaceAll(name, ".", "_") + suffix, offset: s.bytes}
		s.bytes += wordBytes
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			s.place(name+"."+field.Name(), field.Type())
		}
	case *types.Slice:
		next(name, "_base")
		next("len("+name+")", "_len")
		next("cap("+name+")", "_cap")
	default:
		next(name, "")
	}
}
