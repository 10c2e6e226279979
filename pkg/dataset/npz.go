package dataset

import (
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/npy"
)

// Usual names of the inputs and the targets. savez calls its unnamed arguments arr_0, arr_1, ….
var (
	inputNames  = []string{"x", "images", "inputs", "features", "data", "arr_0"}
	targetNames = []string{"y", "labels", "label", "targets", "target", "arr_1"}
)

// findArray returns the array that has one of the stems as its name, with the part
// before or after it if there is one: x_train, train_x, xtrain.
func findArray(z *npy.Archive, stems []string, part string) string {
	for _, stem := range stems {
		for _, name := range z.Names {
			if key := strings.ReplaceAll(strings.ToLower(name), "_", ""); key == strings.ReplaceAll(stem, "_", "")+part || key == part+stem {
				return name
			}
		}
	}
	return ""
}

func readNPZ(data []byte, member string, o Options) (*Set, error) {
	z, err := npy.OpenArchive(data)
	if err != nil {
		return nil, err
	}
	inputs, targets := member, ""
	if member == "" && len(z.Names) == 1 {
		inputs = z.Names[0]
	}
	for _, part := range []string{[]string{Train: "train", Test: "test"}[o.Split], ""} {
		if inputs == "" {
			inputs, targets = findArray(z, inputNames, part), findArray(z, targetNames, part)
		}
	}
	// Beside arrays with other names, the targets might be among them or be the last column.
	ambiguous := member == "" && len(z.Names) > 1 && targets == "" && !o.Unlabelled && o.TargetFile == "" && len(o.Target) == 0 && o.Like == nil
	if inputs == "" || ambiguous || inputs == "arr_0" && member == "" && len(z.Names) > 2 {
		return nil, datafile.Errorf("of its arrays, %s, which are the inputs and which the targets? Name them x and y, or write FILE.npz:NAME", datafile.List(z.Names)).See("TargetFile")
	}

	x, err := z.Array(inputs)
	if err != nil {
		return nil, err
	}
	var y *npy.Array
	if o.TargetFile != "" {
		targets = ""
	} else if targets != "" {
		if y, err = z.Array(targets); err != nil {
			return nil, err
		}
	}
	o.Classify = o.Classify || o.Unlabelled && y != nil && y.IsText() // unused labels may be words
	s, err := readArrays(x, y, o)
	if err != nil {
		return nil, err
	}
	if used := slices.DeleteFunc([]string{inputs, targets}, func(name string) bool { return name == "" }); member == "" && len(used) < len(z.Names) {
		s.notef("read %s out of the arrays %s", datafile.List(used), datafile.List(z.Names))
	}
	return s, nil
}

// soleArray returns the array of an .npy or IDX file, or one of an .npz file.
func soleArray(data []byte, member string) (*npy.Array, error) {
	if npy.IsArray(data) {
		return npy.Parse(data)
	}
	if npy.IsIDX(data) {
		return npy.ParseIDX(data)
	}
	z, err := npy.OpenArchive(data)
	switch {
	case err != nil:
		return nil, err
	case member != "":
		return z.Array(member)
	case len(z.Names) > 1:
		return nil, datafile.Errorf("it has the arrays %s; write FILE.npz:NAME", datafile.List(z.Names))
	}
	return z.Array(z.Names[0])
}
