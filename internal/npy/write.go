package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
)

// Write writes a matrix of float64 in version 1.0 of NumPy's format, a row at a
// time. It stops at the first error from at, which gives the elements.
func Write(w io.Writer, rows, columns int, at func(i, j int) (float64, error)) error {
	buf := header("<f8", fmt.Sprintf("%d, %d", rows, columns))
	if _, err := w.Write(buf); err != nil {
		return err
	}
	for i := range rows {
		buf = buf[:0]
		for j := range columns {
			v, err := at(i, j)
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

// WriteText writes an array of one string of bytes, which must not be empty.
func WriteText(w io.Writer, text []byte) error {
	_, err := w.Write(append(header(fmt.Sprintf("|S%d", len(text)), "1,"), text...))
	return err
}

// header returns all that comes before the data, which start at a multiple of 64 bytes.
func header(dtype, shape string) []byte {
	const prefix = magic + "\x01\x00"
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, shape)
	text += strings.Repeat(" ", 63-(len(prefix)+2+len(text))%64) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(prefix), uint16(len(text))), text...)
}
