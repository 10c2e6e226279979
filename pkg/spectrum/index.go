package spectrum

import (
	"fmt"
	"strconv"

	"github.com/convspectra/convspectra/internal/multi"
)

// An Index names a frequency: a degree on the sphere, a degree for each pixel on a
// multisphere, or a wave vector on the torus. It is written as on the command line,
// "1:0:2", with an image's pixels row by row and no zeros at the end. The constant
// is "0", and the empty Index names nothing.
//
// It is text so that it can be compared, and be the key of a map.
type Index string

// IndexOf returns the Index that has these entries.
func IndexOf(entries ...int) Index {
	end := len(entries)
	for end > 0 && entries[end-1] == 0 {
		end--
	}
	if end == 0 {
		return "0"
	}
	var text []byte
	for _, entry := range entries[:end] {
		text = strconv.AppendInt(append(text, ':'), int64(entry), 10)
	}
	return Index(text[1:])
}

// Entries returns the entries of i for an input of n pixels, or of n coordinates on the
// torus, as [Multisphere] and [Torus] take them.
func (i Index) Entries(n int) ([]int, error) {
	entries, err := i.parse(n)
	if err != nil {
		return nil, err
	}
	return append(entries, make([]int, n-len(entries))...), nil
}

// parse returns the entries that i writes out, if they are at most n.
func (i Index) parse(n int) ([]int, error) {
	rows, err := multi.ParseRows(string(i))
	switch {
	case err != nil || len(rows) > 1:
		return nil, fmt.Errorf("spectrum: the index %q is not whole numbers with colons between them, such as 1:0:2", i)
	case len(rows[0]) > n:
		return nil, fmt.Errorf("spectrum: the index %s has %d entries, and the input has room for %d", i, len(rows[0]), n)
	}
	return rows[0], nil
}

func indexOf(f multi.Index) Index { return IndexOf(f.Entries(0)...) }
