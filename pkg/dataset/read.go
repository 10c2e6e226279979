package dataset

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/npy"
	"github.com/convspectra/convspectra/internal/table"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Read reads examples from path, which is one of these:
//
//   - a text table: CSV, TSV, or columns separated by semicolons, bars or spaces;
//   - an .npy array, whose first axis runs over the examples;
//   - an .npz file, or one array in it, written "file.npz:name";
//   - a batch of CIFAR-10 (.bin), a folder of batches, or the official archive;
//   - a folder of IDX files with MNIST's names, or one of them, whose images or labels are read from the file beside it;
//   - the word "digits", for [Digits], unless a file has that name.
//
// Any file may be compressed with gzip. The format is detected from the content,
// except that a CIFAR-10 batch needs its extension. The error is a [*ReadError].
func Read(path string, o Options) (*Set, error) {
	return checked(path, o, func() (*Set, error) { return read(path, o) })
}

// Decode is like [Read], but takes the content of one file from r. The name is treated as
// that file's path: it appears in messages, gives the extension, and locates the other file of an IDX pair.
func Decode(name string, r io.Reader, o Options) (*Set, error) {
	return checked(name, o, func() (*Set, error) {
		data, err := datafile.Inflate(r, 0)
		if err != nil {
			return nil, err
		}
		return decode(name, "", data, o)
	})
}

// checked validates the options, calls read, and validates the set that it returns.
func checked(path string, o Options, read func() (*Set, error)) (*Set, error) {
	if err := o.check(); err != nil {
		return nil, readError(path, err)
	}
	s, err := read()
	if err == nil {
		err = s.check(o)
	}
	if err != nil {
		return nil, readError(path, err)
	}
	return s, nil
}

func read(path string, o Options) (*Set, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && path == "digits":
		return readDigits(o)
	case err == nil && info.IsDir():
		if images := idxFiles(path, "images"); len(images) > 0 {
			return readIDXFolder(images, o)
		}
		return readCIFARFolder(path, o)
	}
	file, member := splitMember(path)
	data, err := datafile.Load(file)
	if err != nil {
		return nil, err
	}
	return decode(file, member, data, o)
}

func decode(file, member string, data []byte, o Options) (*Set, error) {
	switch name := strings.TrimSuffix(strings.ToLower(file), ".gz"); {
	case npy.IsArray(data):
		a, err := npy.Parse(data)
		if err != nil {
			return nil, err
		}
		return readArrays(a, nil, o)
	case npy.IsArchive(data):
		return readNPZ(data, member, o)
	case isTar(data):
		return readCIFARArchive(data, o)
	case strings.HasSuffix(name, ".bin"):
		return readCIFAR([]batch{{file, data}}, o)
	case npy.IsIDX(data):
		a, err := npy.ParseIDX(data)
		if err != nil {
			return nil, err
		}
		return readIDX(file, a, o)
	case strings.HasSuffix(name, ".npy"), strings.HasSuffix(name, ".npz"):
		return nil, datafile.Errorf("it does not start as NumPy's files do")
	}
	return readTable(data, o)
}

// splitMember splits "file.npz:name" into the file and the name of an array in it.
func splitMember(path string) (file, member string) {
	i := strings.LastIndexByte(path, ':')
	if _, err := os.Stat(path); err != nil && i >= 4 && strings.EqualFold(path[i-4:i], ".npz") {
		return path[:i], path[i+1:]
	}
	return path, ""
}

// check makes the checks that do not depend on the format.
func (s *Set) check(o Options) error {
	labelled := s.Y != nil || s.Labels != nil
	switch {
	case !labelled && !o.Unlabelled && o.Like == nil:
		return datafile.Errorf("it holds inputs, and no targets").See("TargetFile")
	case o.Classify:
		s.Notes = append(s.Notes, table.LabelNotes(s.Labels, s.Classes())...)
	}
	if o.Like == nil {
		return nil
	}
	if have, want := s.width(), o.Like.width(); have != want {
		return datafile.Errorf("it has %s, and the training set has %d", datafile.Count(have, "input"), want)
	}
	if none := (kernel.Shape{}); s.Shape != none && o.Like.Shape != none && s.Shape != o.Like.Shape {
		return datafile.Errorf("its examples have the shape %v, and those of the training set %v", s.Shape, o.Like.Shape)
	}
	if s.Y != nil && o.Like.Y != nil && !o.Classify {
		return checkTargetWidth(s.Y.RawMatrix().Cols, o.Like.Y.RawMatrix().Cols)
	}
	return nil
}
