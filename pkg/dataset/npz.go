package dataset

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
)

func isZip(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("PK\x05\x06"))
}

// An npz is the arrays of an .npz file.
type npz struct {
	names []string
	files []*zip.File
}

func openNPZ(data []byte) (*npz, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	z := new(npz)
	for _, f := range archive.File {
		if name, ok := strings.CutSuffix(f.Name, ".npy"); ok {
			z.names, z.files = append(z.names, name), append(z.files, f)
		} else if f.Name == "[Content_Types].xml" || f.Name == "mimetype" {
			return nil, faultf("it is a spreadsheet or an office document; save the sheet as CSV")
		}
	}
	if z.names == nil {
		return nil, faultf("it is a zip archive with no NumPy array in it; unpack it first")
	}
	return z, nil
}

func (z *npz) array(name string) (*array, error) {
	i := slices.Index(z.names, name)
	if i < 0 {
		return nil, faultf("it has no array %s; its arrays are %s", quote(name), list(z.names))
	}
	r, err := z.files[i].Open()
	if err != nil {
		return nil, damaged(err)
	}
	defer r.Close()
	// The size that the archive claims is not trusted: the buffer grows as bytes come.
	data, err := readAll(r, 0)
	if err != nil {
		return nil, err
	}
	a, err := parseNPY(data)
	if err != nil {
		return nil, faultf("array %s: %s", quote(name), err.Error())
	}
	return a, nil
}

// Usual names of the inputs and the targets. savez calls its unnamed arguments arr_0, arr_1, ….
var (
	inputNames  = []string{"x", "images", "inputs", "features", "data", "arr_0"}
	targetNames = []string{"y", "labels", "label", "targets", "target", "arr_1"}
)

// find returns the array that has one of the stems as its name, with the part
// before or after it if there is one: x_train, train_x, xtrain.
func (z *npz) find(stems []string, part string) string {
	for _, stem := range stems {
		for _, name := range z.names {
			if key := strings.ReplaceAll(strings.ToLower(name), "_", ""); key == strings.ReplaceAll(stem, "_", "")+part || key == part+stem {
				return name
			}
		}
	}
	return ""
}

func readNPZ(data []byte, member string, o Options) (*Set, error) {
	z, err := openNPZ(data)
	if err != nil {
		return nil, err
	}
	inputs, targets := member, ""
	if member == "" && len(z.names) == 1 {
		inputs = z.names[0]
	}
	for _, part := range []string{[]string{Train: "train", Test: "test"}[o.Split], ""} {
		if inputs == "" {
			inputs, targets = z.find(inputNames, part), z.find(targetNames, part)
		}
	}
	// Beside arrays with other names, the targets might be among them or be the last column.
	unsure := member == "" && len(z.names) > 1 && targets == "" && !o.Unlabelled && o.TargetFile == "" && len(o.Target) == 0 && o.Like == nil
	if inputs == "" || unsure || inputs == "arr_0" && member == "" && len(z.names) > 2 {
		return nil, faultf("of its arrays, %s, which are the inputs and which the targets? Name them x and y, or write FILE.npz:NAME", list(z.names)).settledBy("TargetFile")
	}

	x, err := z.array(inputs)
	if err != nil {
		return nil, err
	}
	var y *array
	if o.TargetFile != "" {
		targets = ""
	} else if targets != "" {
		if y, err = z.array(targets); err != nil {
			return nil, err
		}
	}
	o.Classify = o.Classify || o.Unlabelled && y != nil && y.isText() // labels that nobody asked for may be words
	s, err := readArrays(x, y, o)
	if err != nil {
		return nil, err
	}
	if used := slices.DeleteFunc([]string{inputs, targets}, func(name string) bool { return name == "" }); member == "" && len(used) < len(z.names) {
		s.notef("read %s out of the arrays %s", list(used), list(z.names))
	}
	return s, nil
}

// soleArray returns the array of an .npy file, or one of an .npz file.
func soleArray(data []byte, member string) (*array, error) {
	if isNPY(data) {
		return parseNPY(data)
	}
	z, err := openNPZ(data)
	switch {
	case err != nil:
		return nil, err
	case member != "":
		return z.array(member)
	case len(z.names) > 1:
		return nil, faultf("it has the arrays %s; write FILE.npz:NAME", list(z.names))
	}
	return z.array(z.names[0])
}
