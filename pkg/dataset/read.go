package dataset

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Read reads examples from path, which is one of these:
//
//   - a text table: CSV, TSV, or columns set off by semicolons, bars or spaces;
//   - an .npy array, whose first axis runs over the examples;
//   - an .npz file, or one array in it, written "file.npz:name";
//   - a batch of CIFAR-10 (.bin), a folder of batches, or the official archive;
//   - the word "digits", for [Digits], unless a file has that name.
//
// Any file may be compressed with gzip. The format is told by the content,
// except that a CIFAR-10 batch needs its extension. The error is a [*ReadError].
func Read(path string, o Options) (*Set, error) {
	if err := o.check(); err != nil {
		return nil, inFile(path, err)
	}
	s, err := read(path, o)
	if err == nil {
		err = s.finish(o)
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	return s, nil
}

func read(path string, o Options) (*Set, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && path == "digits":
		return readDigits(o)
	case err == nil && info.IsDir():
		return readCIFARFolder(path, o)
	}
	file, member := splitMember(path)
	data, err := load(file)
	if err != nil {
		return nil, err
	}
	switch name := strings.TrimSuffix(strings.ToLower(file), ".gz"); {
	case isNPY(data):
		a, err := parseNPY(data)
		if err != nil {
			return nil, err
		}
		return readArrays(a, nil, o)
	case isZip(data):
		return readNPZ(data, member, o)
	case isTar(data):
		return readCIFARArchive(data, o)
	case strings.HasSuffix(name, ".bin"):
		return readCIFAR([]batch{{path, data}}, o)
	case strings.HasSuffix(name, ".npy"), strings.HasSuffix(name, ".npz"):
		return nil, faultf("it does not start as NumPy's files do")
	}
	return readTable(data, o)
}

// splitMember takes "file.npz:name" apart.
func splitMember(path string) (file, member string) {
	i := strings.LastIndexByte(path, ':')
	if _, err := os.Stat(path); err != nil && i >= 4 && strings.EqualFold(path[i-4:i], ".npz") {
		return path[:i], path[i+1:]
	}
	return path, ""
}

// load returns the content of a file, decompressed.
func load(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = info.Size()
	}
	return inflate(f, size)
}

// inflate reads r, which holds about size bytes, through gzip if it is compressed.
func inflate(r io.Reader, size int64) ([]byte, error) {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(3); string(magic) != "\x1f\x8b\x08" {
		return readAll(buffered, size)
	}
	z, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, damaged(err)
	}
	return readAll(z, size)
}

// readAll is io.ReadAll, but it stops before the memory runs out.
func readAll(r io.Reader, size int64) ([]byte, error) {
	var data []byte
	for room := size + bytes.MinRead; ; room = int64(len(data)) {
		if err := memory.Check("reading the file", float64(room)+float64(len(data))); err != nil {
			return nil, err
		}
		data = slices.Grow(data, int(room))
		for len(data) < cap(data) {
			n, err := r.Read(data[len(data):cap(data)])
			data = data[:len(data)+n]
			if errors.Is(err, io.EOF) {
				return data, nil
			} else if err != nil {
				return nil, damaged(err)
			}
		}
	}
}

func damaged(err error) error { return faultf("the file is damaged or cut short: %w", err) }

// checkMemory refuses a matrix of inputs that would not fit.
func checkMemory(rows, columns int) error {
	if err := memory.Check("holding "+count(rows, "example"), 8*float64(rows)*float64(columns)); err != nil {
		return &ReadError{Err: err}
	}
	return nil
}

// narrow keeps the examples of s that o picks.
func (s *Set) narrow(o Options) (*Set, error) {
	rows, err := o.pick(s.Len(), s.Labels)
	switch {
	case err != nil:
		return nil, err
	case len(rows) == s.Len():
		return s, nil
	}
	return s.Subset(rows), nil
}

// finish makes the checks that do not depend on the format.
func (s *Set) finish(o Options) error {
	labelled := s.Y != nil || s.Labels != nil
	switch {
	case !labelled && !o.Unlabelled && o.Like == nil:
		return faultf("it holds inputs, and no targets").settledBy("TargetFile")
	case labelled && o.Classify && s.Labels == nil:
		return faultf("class labels fill one column, and the targets fill %d", s.Y.RawMatrix().Cols)
	case o.Classify:
		s.noteDoubtfulLabels()
	}
	if o.Like == nil {
		return nil
	}
	if have, want := s.X.RawMatrix().Cols, o.Like.X.RawMatrix().Cols; have != want {
		return faultf("it has %s, and the training set has %d", count(have, "input"), want)
	}
	if known := (kernel.Shape{}); s.Shape != known && o.Like.Shape != known && s.Shape != o.Like.Shape {
		return faultf("its examples have the shape %v, and those of the training set %v", s.Shape, o.Like.Shape)
	}
	if s.Y != nil && o.Like.Y != nil {
		if have, want := s.Y.RawMatrix().Cols, o.Like.Y.RawMatrix().Cols; have != want {
			return faultf("it has %s, and the training set has %d", count(have, "target"), want)
		}
	}
	return nil
}
