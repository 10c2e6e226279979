package dataset

import (
	"bytes"
	"encoding/binary"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An array is the content of an .npy file, still in its bytes.
//
// The format is read here because npyio allocates what a header claims, panics
// on a broken one, and takes a file that is cut short for zeros.
type array struct {
	shape   []int
	fortran bool
	order   binary.ByteOrder
	kind    byte // NumPy's letter: b, i, u, f, or S and U for text
	size    int  // of an element, in bytes
	data    []byte
}

const npyMagic = "\x93NUMPY"

func isNPY(data []byte) bool { return bytes.HasPrefix(data, []byte(npyMagic)) }

var (
	npyType  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([<>|=]?)([a-zA-Z])(\d*)[^'"]*['"]|\[)`)
	npyOrder = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\sL,]*)\)`)
)

// parseNPY reads the header, and checks it against the bytes that follow.
func parseNPY(data []byte) (*array, error) {
	const fixed = len(npyMagic) + 2
	if !isNPY(data) || len(data) < fixed+4 {
		return nil, faultf("it does not start as NumPy's files do")
	}
	var length uint64
	switch version := data[len(npyMagic)]; version {
	case 1:
		length, data = uint64(binary.LittleEndian.Uint16(data[fixed:])), data[fixed+2:]
	case 2, 3:
		length, data = uint64(binary.LittleEndian.Uint32(data[fixed:])), data[fixed+4:]
	default:
		return nil, faultf("it has version %d of NumPy's format; versions 1 to 3 can be read", version)
	}
	if length > uint64(len(data)) {
		return nil, faultf("the file ends inside its header")
	}
	header := string(data[:length])
	dtype, order, axes := npyType.FindStringSubmatch(header), npyOrder.FindStringSubmatch(header), npyShape.FindStringSubmatch(header)
	if dtype == nil || order == nil || axes == nil {
		return nil, faultf("its header is damaged: %s", quote(header))
	}
	a := &array{fortran: order[1] == "True", order: binary.LittleEndian, data: data[length:]}
	if dtype[1] == ">" {
		a.order = binary.BigEndian
	}
	if err := a.setType(dtype[2], dtype[3]); err != nil {
		return nil, err
	}

	claimed := float64(a.size) // a float cannot wrap round
	for _, axis := range strings.FieldsFunc(axes[1], func(r rune) bool { return r < '0' || r > '9' }) {
		n, err := strconv.Atoi(axis)
		if err != nil {
			return nil, faultf("its header claims an axis of length %s", quote(axis))
		}
		a.shape = append(a.shape, n)
		claimed *= float64(n)
	}
	switch {
	case len(a.shape) == 0:
		return nil, faultf("it holds a single value, not an array")
	case slices.Contains(a.shape, 0):
		return nil, faultf("its array, of shape %v, is empty", a.shape)
	case claimed != float64(len(a.data)):
		return nil, faultf("its header claims an array of shape %v, or %.0f bytes, and the file holds %d", a.shape, claimed, len(a.data))
	}
	return a, a.checkExtended()
}

func (a *array) setType(kind, size string) error {
	a.size, _ = strconv.Atoi(size)
	sizes := map[string][]int{"b": {1}, "i": {1, 2, 4, 8}, "u": {1, 2, 4, 8}, "f": {2, 4, 8, 12, 16}}
	switch {
	case kind == "":
		return faultf("it holds a structured array; save a plain array of numbers")
	case kind == "O":
		return faultf("it holds pickled Python objects; save it after astype(float), or astype(str) for labels")
	case kind == "c":
		return faultf("it holds complex numbers; save their real and imaginary parts")
	case kind == "U" && a.size > 0 && a.size < 1<<20:
		a.size *= 4
	case kind == "S" && a.size > 0, slices.Contains(sizes[kind], a.size):
	default:
		return faultf("its type, %s, is not a float, an integer, a boolean or text", quote(kind+size))
	}
	a.kind = kind[0]
	return nil
}

func (a *array) isText() bool { return a.kind == 'U' || a.kind == 'S' }

// width is the number of elements in an example.
func (a *array) width() int { return len(a.data) / a.size / a.shape[0] }

// locator returns a function that gives the bytes of element j of example i,
// where j counts in C's order whatever the file's.
func (a *array) locator() func(i, j int) []byte {
	width := a.width()
	if !a.fortran {
		return func(i, j int) []byte { return a.data[(i*width+j)*a.size:][:a.size] }
	}
	offsets := make([]int, width)
	for j := range offsets {
		rest := j
		for _, n := range slices.Backward(a.shape[1:]) {
			offsets[j], rest = offsets[j]*n+rest%n, rest/n
		}
	}
	return func(i, j int) []byte { return a.data[(offsets[j]*a.shape[0]+i)*a.size:][:a.size] }
}

func (a *array) bits(b []byte) uint64 {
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

func (a *array) signed(b []byte) int64 {
	shift := 64 - 8*len(b)
	return int64(a.bits(b)<<shift) >> shift
}

func (a *array) number(b []byte) float64 {
	switch {
	case a.kind == 'i':
		return float64(a.signed(b))
	case a.kind != 'f':
		return float64(a.bits(b))
	case a.size == 2:
		h := a.bits(b)
		exponent, fraction := int(h>>10&31), h&1023
		if exponent > 0 {
			fraction += 1024
		}
		return assemble(h>>15 == 1, fraction, max(exponent, 1)-25, exponent == 31)
	case a.size == 4:
		return float64(math.Float32frombits(uint32(a.bits(b))))
	case a.size == 8:
		return math.Float64frombits(a.bits(b))
	}
	negative, exponent, mantissa := a.extended(b)
	return assemble(negative, mantissa, exponent-16383-63, exponent == 0x7fff)
}

// assemble returns ±mantissa·2^exponent, or NaN for a value that is not finite.
func assemble(negative bool, mantissa uint64, exponent int, special bool) float64 {
	v := math.Ldexp(float64(mantissa), exponent)
	switch {
	case special:
		return math.NaN()
	case negative:
		return -v
	}
	return v
}

// extended takes apart the 80-bit float that NumPy calls longdouble on x86.
func (a *array) extended(b []byte) (negative bool, exponent int, mantissa uint64) {
	low, high := b[:8], b[8:10]
	if n := len(b); a.order == binary.BigEndian {
		low, high = b[n-8:], b[n-10:n-8]
	}
	top := a.order.Uint16(high)
	return top>>15 == 1, int(top & 0x7fff), a.order.Uint64(low)
}

// checkExtended refuses the long floats of other processors, which have the
// same type in the header. Read as x86's, they lack its explicit leading bit,
// or are all zero.
func (a *array) checkExtended() error {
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
		return faultf("its long floats may not be those of x86 processors; save it after astype(float)")
	}
	return nil
}

// label returns an element as a class label.
func (a *array) label(b []byte) string {
	switch a.kind {
	case 'i':
		return strconv.FormatInt(a.signed(b), 10)
	case 'u':
		return strconv.FormatUint(a.bits(b), 10)
	case 'S':
		return labelOf(trim(strings.ToValidUTF8(string(b), "\ufffd")), '.')
	case 'U':
		var text []rune
		for c := range slices.Chunk(b, 4) {
			text = append(text, rune(a.bits(c)))
		}
		return labelOf(trim(string(text)), '.')
	}
	return formatLabel(a.number(b))
}
