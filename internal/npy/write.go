package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// Write writes a matrix as float64, in version 1.0 of NumPy's format, a few rows at a time.
func Write(w io.Writer, m mat.Matrix) error {
	const band = 16
	rows, columns := m.Dims()
	if _, err := w.Write(header("<f8", fmt.Sprintf("%d, %d", rows, columns))); err != nil {
		return err
	}
	values := make([]float64, min(band, rows)*columns)
	buf := make([]byte, 8*len(values))
	for top := 0; top < rows; top += band {
		part := values[:min(band, rows-top)*columns]
		copyRows(part, m, top, min(top+band, rows))
		for k, v := range part {
			binary.LittleEndian.PutUint64(buf[8*k:], math.Float64bits(v))
		}
		if _, err := w.Write(buf[:8*len(part)]); err != nil {
			return err
		}
	}
	return nil
}

// copyRows copies the rows of m from top up to end. A SymDense stores only its upper
// triangle, so the start of each row lies in a column. Those columns are read together, for the cache.
func copyRows(dst []float64, m mat.Matrix, top, end int) {
	_, n := m.Dims()
	sym, ok := m.(*mat.SymDense)
	if !ok {
		for i := top; i < end; i++ {
			mat.Row(dst[(i-top)*n:][:n], i, m)
		}
		return
	}
	upper := sym.RawSymmetric()
	for j := range end {
		row := upper.Data[j*upper.Stride:][:n]
		if j >= top {
			copy(dst[(j-top)*n+j:], row[j:])
		}
		for i := max(top, j+1); i < end; i++ {
			dst[(i-top)*n+j] = row[i]
		}
	}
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
