package main

import (
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/convspectra/convspectra/internal/atomicfile"
	"github.com/convspectra/convspectra/pkg/dataset"
)

// outputFlags name what a subcommand writes. Any other flag or argument of a subcommand
// whose placeholder is FILE or DIR names an input.
var outputFlags = []string{"output", "save", "modes", "ranking", "vectors", "store"}

// A namedFile is a path, and the flag that named it.
type namedFile struct{ flag, path string }

// files are what a command line reads and writes.
type files struct {
	inputs  []string // those that exist, with the files that they bring along
	outputs []namedFile
	folders []string // that are written to
}

// filesOf collects the files that a parsed subcommand names, and refuses an output that is also another of them.
func filesOf(subcommand *kong.Node) (*files, error) {
	f := new(files)
	var outputs []namedFile
	for _, value := range pathValues(subcommand) {
		for _, path := range pathsIn(value) {
			switch {
			case !slices.Contains(outputFlags, value.Name):
				f.addInput(path)
			case value.Tag.PlaceHolder == "DIR":
				f.folders = append(f.folders, path)
			case path != "-":
				outputs = append(outputs, namedFile{"--" + value.Name, path})
			}
		}
	}
	for _, o := range outputs {
		if err := f.addOutput(o); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// pathValues returns the arguments and flags that take paths.
func pathValues(subcommand *kong.Node) []*kong.Value {
	values := slices.Clone(subcommand.Positional)
	for _, flag := range subcommand.Flags {
		values = append(values, flag.Value)
	}
	return slices.DeleteFunc(values, func(v *kong.Value) bool { return v.Tag.PlaceHolder != "FILE" && v.Tag.PlaceHolder != "DIR" })
}

// pathsIn returns the paths that a flag was given.
func pathsIn(value *kong.Value) []string {
	paths, repeatable := value.Target.Interface().([]string)
	if !repeatable {
		paths = []string{value.Target.String()}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" })
}

func (f *files) addInput(path string) {
	for _, file := range dataset.Files(path) {
		if _, err := os.Stat(file); err == nil {
			f.inputs = append(f.inputs, file)
		}
	}
}

// addOutput refuses a file that is an input or another output, under whatever name.
func (f *files) addOutput(o namedFile) error {
	if slices.Contains(f.outputs, o) {
		return nil
	}
	for _, input := range f.inputs {
		if atomicfile.Same(o.path, input) {
			return usagef("%s %s would overwrite the input %s; choose another name", o.flag, o.path, input)
		}
	}
	for _, other := range f.outputs {
		if atomicfile.Same(o.path, other.path) {
			return usagef("%s %s and %s %s are the same file; give each output a file of its own", other.flag, other.path, o.flag, o.path)
		}
	}
	f.outputs = append(f.outputs, o)
	return nil
}
