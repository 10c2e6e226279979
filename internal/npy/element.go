package npy

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/x448/float16"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/finite"
)

// Matrix converts some elements of some rows of an array of numbers, and
// refuses those that are not finite.
func (a *Array) Matrix(rows, columns []int) (*mat.Dense, error) {
	if err := datafile.CheckMemory(len(rows), len(columns)); err != nil {
		return nil, err
	}
	m, at := mat.NewDense(len(rows), len(columns), nil), a.locator()
	for k, i := range rows {
		out := m.RawRowView(k)
		if a.kind == 'f' && a.size == 8 && a.order == binary.LittleEndian && !a.fortran { // as NumPy saves by default
			row := a.data[8*i*a.Width():]
			for l, j := range columns {
				out[l] = math.Float64frombits(binary.LittleEndian.Uint64(row[8*j:]))
			}
		} else {
			for l, j := range columns {
				out[l] = a.number(at(i, j))
			}
		}
		if l := finite.Index(out); l >= 0 {
			return nil, datafile.Errorf("the value is NaN or infinite").At(i+1, columns[l]+1)
		}
	}
	return m, nil
}

// Numbers returns a function that gives element j of row i of an array of numbers.
func (a *Array) Numbers() func(i, j int) float64 {
	at := a.locator()
	return func(i, j int) float64 { return a.number(at(i, j)) }
}

// Column returns element j of each row, as an array with one axis.
func (a *Array) Column(j int) *Array {
	column, at := &Array{Shape: []int{a.Shape[0]}, order: a.order, kind: a.kind, size: a.size}, a.locator()
	for i := range a.Shape[0] {
		column.data = append(column.data, at(i, j)...)
	}
	return column
}

// Strings returns element j of each row as text. A number loses no digit.
func (a *Array) Strings(j int) []string {
	column, at := make([]string, a.Shape[0]), a.locator()
	for i := range column {
		column[i] = a.format(at(i, j))
	}
	return column
}

func (a *Array) format(b []byte) string {
	switch a.kind {
	case 'i':
		return strconv.FormatInt(a.signed(b), 10)
	case 'b', 'u':
		return strconv.FormatUint(a.bits(b), 10)
	case 'f':
		return strconv.FormatFloat(a.number(b), 'g', -1, 64)
	case 'S':
		return string(b)
	}
	var text []rune
	for c := range slices.Chunk(b, 4) {
		text = append(text, rune(a.bits(c)))
	}
	return string(text)
}

// locator returns a function that gives the bytes of element j of row i,
// where j counts in C's order whatever the file's.
func (a *Array) locator() func(i, j int) []byte {
	width := a.Width()
	if !a.fortran {
		return func(i, j int) []byte { return a.data[(i*width+j)*a.size:][:a.size] }
	}
	offsets := make([]int, width)
	for j := range offsets {
		rest := j
		for _, n := range slices.Backward(a.Shape[1:]) {
			offsets[j], rest = offsets[j]*n+rest%n, rest/n
		}
	}
	return func(i, j int) []byte { return a.data[(offsets[j]*a.Shape[0]+i)*a.size:][:a.size] }
}

func (a *Array) bits(b []byte) uint64 {
	switch len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(a.order.Uint16(b))
	case 4:
		return uint64(a.order.Uint32(b))
	}
	return a.order.Uint64(b)
}

func (a *Array) signed(b []byte) int64 {
	shift := 64 - 8*len(b)
	return int64(a.bits(b)<<shift) >> shift
}

func (a *Array) number(b []byte) float64 {
	switch {
	case a.kind == 'i':
		return float64(a.signed(b))
	case a.kind != 'f':
		return float64(a.bits(b))
	case a.size == 2:
		return float64(float16.Frombits(uint16(a.bits(b))).Float32())
	case a.size == 4:
		return float64(math.Float32frombits(uint32(a.bits(b))))
	case a.size == 8:
		return math.Float64frombits(a.bits(b))
	}
	sign, exponent, mantissa := a.extended(b)
	return sign * math.Ldexp(float64(mantissa), exponent-16383-63) // infinite if the exponent's bits are all set
}

// extended takes apart the 80-bit float that NumPy calls longdouble on x86.
func (a *Array) extended(b []byte) (sign float64, exponent int, mantissa uint64) {
	low, high := b[:8], b[8:10]
	if n := len(b); a.order == binary.BigEndian {
		low, high = b[n-8:], b[n-10:n-8]
	}
	top := a.order.Uint16(high)
	return 1 - 2*float64(top>>15), int(top & 0x7fff), a.order.Uint64(low)
}

// checkExtended refuses the long doubles of processors other than x86, which have
// the same type in the header. Read in x86's format, they lack its explicit leading
// bit, or are all zero.
func (a *Array) checkExtended() error {
	if a.kind != 'f' || a.size <= 8 {
		return nil
	}
	valid, nonzero := true, false
	for b := range slices.Chunk(a.data, a.size) {
		_, exponent, mantissa := a.extended(b)
		valid = valid && (exponent != 0) == (mantissa>>63 == 1)
		nonzero = nonzero || exponent != 0
	}
	if !valid || !nonzero {
		return datafile.Errorf("its long floats may not be those of x86 processors; save it after astype(float)")
	}
	return nil
}
