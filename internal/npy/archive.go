package npy

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
)

// IsArchive reports whether data starts as an .npz file, or any zip archive, does.
func IsArchive(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("PK\x05\x06"))
}

// An Archive is the arrays of an .npz file.
type Archive struct {
	Names []string
	files []*zip.File
}

// OpenArchive lists the arrays of an .npz file, which must have some.
func OpenArchive(data []byte) (*Archive, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, datafile.Damaged(err)
	}
	z := new(Archive)
	for _, f := range archive.File {
		if name, ok := strings.CutSuffix(f.Name, ".npy"); ok {
			z.Names, z.files = append(z.Names, name), append(z.files, f)
		} else if f.Name == "[Content_Types].xml" || f.Name == "mimetype" {
			return nil, datafile.Errorf("it is a spreadsheet or an office document; save the sheet as CSV")
		}
	}
	if z.Names == nil {
		return nil, datafile.Errorf("it is a zip archive with no NumPy array in it; unpack it first")
	}
	return z, nil
}

// Array unpacks the array with the given name.
func (z *Archive) Array(name string) (*Array, error) {
	i := slices.Index(z.Names, name)
	if i < 0 {
		return nil, datafile.Errorf("it has no array %s; its arrays are %s", datafile.Quote(name), datafile.List(z.Names))
	}
	r, err := z.files[i].Open()
	if err != nil {
		return nil, datafile.Damaged(err)
	}
	defer r.Close()
	// The size that the archive claims is not trusted: the buffer grows as bytes come.
	data, err := datafile.ReadAll(r, 0)
	if err != nil {
		return nil, err
	}
	a, err := Parse(data)
	if err != nil {
		return nil, datafile.Errorf("array %s: %s", datafile.Quote(name), err.Error())
	}
	return a, nil
}
