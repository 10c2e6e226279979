package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// writeNPY writes r as a two-dimensional float64 array in version 1.0 of
// NumPy's format, a row at a time. The header is left out, and an empty cell
// is NaN.
func writeNPY(w io.Writer, r result) error {
	rows, columns := r.dims()
	const prefix = "\x93NUMPY\x01\x00"
	header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", rows, columns)
	// The data start at a multiple of 64 bytes.
	header += strings.Repeat(" ", 63-(len(prefix)+2+len(header))%64) + "\n"
	buf := binary.LittleEndian.AppendUint16([]byte(prefix), uint16(len(header)))
	if _, err := w.Write(append(buf, header...)); err != nil {
		return err
	}
	for i := range rows {
		buf = buf[:0]
		for j := range columns {
			v, err := r.number(i, j)
			if err != nil {
				return err
			}
			buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(v))
		}
		if _, err := w.Write(buf); err != nil {
			return err
		}
	}
	return nil
}

func (r result) number(i, j int) (float64, error) {
	if r.matrix != nil {
		return r.matrix.At(i, j), nil
	}
	if r.rows[i][j] == nil {
		return math.NaN(), nil
	}
	text := fmt.Sprint(r.rows[i][j])
	v, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrRange) {
		return 0, usagef("an .npy file holds float64, and the result has a number of %d digits: write a .csv or .tsv file", len(text))
	} else if err != nil {
		return 0, notNumber(text)
	}
	return v, nil
}

func isWord(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err != nil
}

func notNumber(text string) error {
	return usagef("an .npy file holds numbers, and the result has %q: write a .csv or .tsv file", text)
}
