// Package npy reads NumPy's .npy and .npz files and the arrays of IDX files, and writes .npy files.
//
// It takes the place of npyio, which does not read version 3 of the format,
// allocates what a header claims, and panics on a broken one.
package npy

import (
	"bytes"
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
)

// An Array is the content of an .npy file, still in its bytes. Its rows are the
// slices along the first axis.
type Array struct {
	Shape []int // at least one axis, and none of length 0

	fortran bool
	order   binary.ByteOrder
	kind    byte // NumPy's letter: b, i, u, f, or S and U for text
	size    int  // of an element, in bytes
	data    []byte
}

const magic = "\x93NUMPY"

// IsArray reports whether data starts as an .npy file does.
func IsArray(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

var (
	typeField  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([<>|=]?)([a-zA-Z])(\d*)[^'"]*['"]|\[)`)
	orderField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\sL,]*)\)`)
)

// Parse reads the header of an .npy file, and checks it against the bytes that follow.
func Parse(data []byte) (*Array, error) {
	const fixed = len(magic) + 2
	if !IsArray(data) || len(data) < fixed+4 {
		return nil, datafile.Errorf("it does not start as NumPy's files do")
	}
	var length uint64
	switch version := data[len(magic)]; version {
	case 1:
		length, data = uint64(binary.LittleEndian.Uint16(data[fixed:])), data[fixed+2:]
	case 2, 3:
		length, data = uint64(binary.LittleEndian.Uint32(data[fixed:])), data[fixed+4:]
	default:
		return nil, datafile.Errorf("it has version %d of NumPy's format; versions 1 to 3 can be read", version)
	}
	if length > uint64(len(data)) {
		return nil, datafile.Errorf("the file ends inside its header")
	}
	header := string(data[:length])
	dtype, order, axes := typeField.FindStringSubmatch(header), orderField.FindStringSubmatch(header), shapeField.FindStringSubmatch(header)
	if dtype == nil || order == nil || axes == nil {
		return nil, datafile.Errorf("its header is damaged: %s", datafile.Quote(header))
	}
	a := &Array{fortran: order[1] == "True", order: binary.LittleEndian, data: data[length:]}
	if dtype[1] == ">" {
		a.order = binary.BigEndian
	}
	if err := a.setType(dtype[2], dtype[3]); err != nil {
		return nil, err
	}

	for _, axis := range strings.FieldsFunc(axes[1], func(r rune) bool { return r < '0' || r > '9' }) {
		n, err := strconv.Atoi(axis)
		if err != nil {
			return nil, datafile.Errorf("its header claims an axis of length %s", datafile.Quote(axis))
		}
		a.Shape = append(a.Shape, n)
	}
	if err := a.checkSize(); err != nil {
		return nil, err
	}
	return a, a.checkExtended()
}

// checkSize compares the shape with the number of bytes of data.
func (a *Array) checkSize() error {
	claimed := float64(a.size) // a float, unlike an int, does not wrap on overflow
	for _, n := range a.Shape {
		claimed *= float64(n)
	}
	switch {
	case len(a.Shape) == 0:
		return datafile.Errorf("it holds a single value, not an array")
	case slices.Contains(a.Shape, 0):
		return datafile.Errorf("its array, of shape %v, is empty", a.Shape)
	case claimed != float64(len(a.data)):
		return datafile.Errorf("its header claims an array of shape %v, or %.0f bytes, and the file holds %d", a.Shape, claimed, len(a.data))
	}
	return nil
}

func (a *Array) setType(kind, size string) error {
	a.size, _ = strconv.Atoi(size)
	sizes := map[string][]int{"b": {1}, "i": {1, 2, 4, 8}, "u": {1, 2, 4, 8}, "f": {2, 4, 8, 12, 16}}
	switch {
	case kind == "":
		return datafile.Errorf("it holds a structured array; save a plain array of numbers")
	case kind == "O":
		return datafile.Errorf("it holds pickled Python objects; save it after astype(float), or astype(str) for labels")
	case kind == "c":
		return datafile.Errorf("it holds complex numbers; save their real and imaginary parts")
	case kind == "U" && a.size > 0 && a.size < 1<<20:
		a.size *= 4
	case kind == "S" && a.size > 0, slices.Contains(sizes[kind], a.size):
	default:
		return datafile.Errorf("its type, %s, is not a float, an integer, a boolean or text", datafile.Quote(kind+size))
	}
	a.kind = kind[0]
	return nil
}

// IsText reports whether the elements are strings.
func (a *Array) IsText() bool { return a.kind == 'U' || a.kind == 'S' }

// Width returns the number of elements in a row.
func (a *Array) Width() int { return len(a.data) / a.size / a.Shape[0] }
