package layer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// The limits of a description.
const (
	maxLayers  = 4096 // with the repeats written out
	maxNesting = 16
	maxFilter  = 1024 // and stride
	maxScale   = 1e50 // of w, b and a leak
)

var (
	errTooLong = fmt.Errorf("there are more than %d layers, with the repeats written out", maxLayers)
	errTooWide = fmt.Errorf("a sum has more than %d branches", maxLayers)
	errTooDeep = fmt.Errorf("brackets are nested more than %d deep", maxNesting)
)

// Validate reports a field that is out of range, a value that is no layer, or a stack past
// the limits: 4096 layers with the repeats written out, nested 16 deep, with filters and
// strides up to 1024. It does not check that the layers fit each other or an input: kernel.Resolve does.
func (s Stack) Validate() error {
	_, err := s.count(0)
	return err
}

// count validates s at a depth of nesting, and returns its number of layers.
func (s Stack) count(depth int) (total int, err error) {
	if depth > maxNesting {
		return 0, errTooDeep
	}
	for _, l := range s {
		n := 1
		switch l := l.(type) {
		case Stack:
			n, err = l.count(depth + 1)
		case Res:
			n, err = Sum{nil, Stack(l)}.count(depth)
		case Sum:
			n, err = l.count(depth)
		case Repeat:
			if n, err = l.Layers.count(depth + 1); err == nil && (l.N < 1 || n == 0) {
				err = fmt.Errorf("%v: a repeat needs a positive count and a layer", l)
			}
			n *= min(l.N, maxLayers+1)
		default:
			if err = checkFields(l); err != nil && l != nil {
				err = fmt.Errorf("%v: %w", l, err)
			}
		}
		if total += n; err != nil || total > maxLayers {
			return 0, cmp.Or(err, errTooLong)
		}
	}
	return total, nil
}

func (l Sum) count(depth int) (total int, err error) {
	if len(l) < 2 {
		return 0, errors.New("a sum needs two branches or more, with | between them")
	}
	if len(l) > maxLayers {
		return 0, errTooWide
	}
	for _, branch := range l {
		n, err := branch.count(depth + 1)
		if total += n; err != nil || total > maxLayers {
			return 0, cmp.Or(err, errTooLong)
		}
	}
	return total + 1, nil
}

func checkFields(l Layer) error {
	switch l := l.(type) {
	case nil:
		return errors.New("a layer is nil")
	case Dense:
		return checkScales(l.W, l.B)
	case Conv:
		return cmp.Or(checkWindows(l.Filter, l.Stride, l.Pad), checkScales(l.W, l.B))
	case Local:
		return checkFields(Conv(l))
	case Pool:
		return checkWindows(l.Filter, l.Stride, l.Pad)
	case Leaky:
		if !(math.Abs(l.A) <= maxScale) {
			return fmt.Errorf("a is %v, and must be within ±%g", l.A, maxScale)
		}
	case *function:
		if l.name == "" || l.value == nil || l.slope == nil {
			return errors.New("an activation needs a name, a function and its slope")
		}
	case Norm, Flatten, GAP, Pixel:
	default:
		t := reflect.TypeOf(l)
		if t.Kind() == reflect.Pointer && t.Elem().PkgPath() == reflect.TypeFor[Dense]().PkgPath() {
			return errors.New("give the layer as a value, and not as a pointer")
		}
		if _, ok := l.(Activation); !ok {
			return fmt.Errorf("a %T is no layer of package layer, and lacks the methods At and Slope of an activation", l)
		}
	}
	return nil
}

func checkWindows(filter, stride int, pad Padding) error {
	switch {
	case filter < 1 || filter > maxFilter:
		return fmt.Errorf("the filter size q is %d, and must be from 1 to %d", filter, maxFilter)
	case stride < 0 || stride > maxFilter:
		return fmt.Errorf("stride is %d, and must be from 1 to %d", stride, maxFilter)
	case pad < 0 || pad > NoPad:
		return fmt.Errorf("pad is %v, and must be zero, circular or none", pad)
	}
	return nil
}

func checkScales(w, b float64) error {
	if w != 0 && !(w >= 1/maxScale && w <= maxScale) {
		return fmt.Errorf("w is %v, and must be from %g to %g", w, 1/maxScale, maxScale)
	}
	if !(b >= 0 && b <= maxScale) {
		return fmt.Errorf("b is %v, and must be from 0 to %g", b, maxScale)
	}
	return nil
}
