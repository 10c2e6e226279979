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
	const prefix = magic + "\x01\x00"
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
