package dataset

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/npy"
)

// idxName matches MNIST's names, such as t10k-images-idx3-ubyte.gz, and takes the part
// before "images" or "labels". Some unpackers put a dot before "idx".
var idxName = regexp.MustCompile(`^([^.].*|)(images|labels)[-.]idx\d-(?:ubyte|int)(?:\.gz)?$`)

// idxFiles returns a folder's files of images or of labels, keyed by the prefix of their names,
// such as "train-". Of several with one prefix, such as a file and its gzipped copy, it takes the first.
func idxFiles(dir, kind string) map[string]string {
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed has none.
	files := map[string]string{}
	for _, entry := range slices.Backward(entries) {
		if m := idxName.FindStringSubmatch(entry.Name()); m != nil && m[2] == kind && !entry.IsDir() {
			files[m[1]] = filepath.Join(dir, entry.Name())
		}
	}
	return files
}

// readIDXFolder reads the pair of files of a split, given the folder's files of images.
func readIDXFolder(images map[string]string, o Options) (*Set, error) {
	words := [][]string{Train: {"train"}, Test: {"t10k", "test"}}[o.Split]
	var found []string
	for stem, file := range images {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(stem, word) }) {
			found = append(found, file)
		}
	}
	if slices.Sort(found); len(found) != 1 {
		return nil, datafile.Errorf("it has %s of images with %s in the name; give the one that is meant",
			datafile.Count(len(found), "IDX file"), strings.Join(words, " or "))
	}
	x, err := loadIDX(found[0])
	if err != nil {
		return nil, err
	}
	return readIDX(found[0], x, o)
}

func loadIDX(file string) (a *npy.Array, err error) {
	data, err := datafile.Load(file)
	if err == nil {
		a, err = npy.ParseIDX(data)
	}
	if err != nil {
		return nil, datafile.In(file, err)
	}
	return qmnistClasses(file, a), nil
}

// qmnistClasses returns the array of a file, or its first column if the file is one of QMNIST's
// labels. Their other seven columns say who wrote the digit and where it came from.
func qmnistClasses(file string, a *npy.Array) *npy.Array {
	if strings.HasSuffix(strings.TrimSuffix(file, ".gz"), "idx2-int") && a.Width() == 8 {
		return a.Column(0)
	}
	return a
}

// readIDX makes a set of x, the array in an IDX file. Given images it looks for their labels
// in the same folder, and given labels for their images.
func readIDX(file string, x *npy.Array, o Options) (_ *Set, err error) {
	var y *npy.Array
	if m := idxName.FindStringSubmatch(filepath.Base(file)); m != nil && m[2] == "labels" {
		images := idxFiles(filepath.Dir(file), "images")[m[1]]
		if images == "" {
			return nil, datafile.Errorf("it holds labels, and their file of images is not beside it")
		}
		y = qmnistClasses(file, x)
		x, err = loadIDX(images)
	} else if m != nil && o.TargetFile == "" {
		if labels := idxFiles(filepath.Dir(file), "labels")[m[1]]; labels != "" {
			y, err = loadIDX(labels)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(x.Shape) == 3 {
		x.Shape = append(x.Shape, 1)
	}
	return readArrays(x, y, o)
}
