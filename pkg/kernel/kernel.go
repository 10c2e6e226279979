package kernel

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/parallel"
)

// A Kernel is a symmetric, positive semi-definite function of two inputs.
//
// Eval must be safe for concurrent use, and must not change or keep its
// arguments. The kernels of this package panic in Eval when their parameters are
// invalid or do not fit the inputs; [Resolve], [Gram], [Cross] and [Diagonal]
// return an error instead.
type Kernel interface {
	Eval(x, y []float64) float64
}

// Func makes a function a [Kernel], and so also a constituent of [Local] and [Conv].
type Func func(x, y []float64) float64

// Eval returns f(x, y).
func (f Func) Eval(x, y []float64) float64 { return f(x, y) }

func (f Func) check(int) error { return checkFunction(f != nil) }

func checkFunction(present bool) error {
	if !present {
		return errors.New("the function is nil")
	}
	return nil
}

// A Batch is a kernel that forms whole matrices faster than entry by entry, as a
// finite network does. [Gram], [Cross] and [Diagonal] leave the work to it.
type Batch interface {
	Kernel

	// Cross returns a new matrix of the kernel between the rows of x and those
	// of y. For a Gram matrix, x and y are the same pointer.
	Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error)
}

// A Validator is a kernel from another package that can check itself. [Resolve],
// and so every function that takes a kernel, asks it before any work.
type Validator interface {
	Kernel

	// Validate reports what is wrong with the kernel on inputs of dim values. If
	// dim is 0 the inputs are not yet known.
	Validate(dim int) error
}

// Resolve checks that k is valid and fits inputs of dim values. It returns k
// with its defaults and its shape filled in. A pointer, or a kernel from another
// package, is checked and returned as it is.
func Resolve(k Kernel, dim int) (Kernel, error) {
	if dim < 1 {
		return nil, errEmptyInputs
	}
	r, err := resolve(k, dim)
	if err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	return r, nil
}

// anyDim stands for inputs that are not yet known.
const anyDim = 0

func resolve(k Kernel, dim int) (Kernel, error) {
	switch k := k.(type) {
	case nil:
		return nil, errors.New("the kernel is nil")
	case Laplace:
		return k.resolve()
	case Chordal:
		l, err := Laplace(k).resolve()
		return Chordal(l), err
	case Periodic:
		l, err := Laplace{Sigma: k.Sigma}.resolve()
		return Periodic{Sigma: l.Sigma}, err
	case Local:
		return k.resolve(dim)
	case Conv:
		l, err := Local(k).resolve(dim)
		return Conv(l), err
	case CGPK:
		return k.resolve(dim)
	case CNTK:
		g, err := CGPK(k).resolve(dim)
		return CNTK(g), err
	case Network:
		return k.resolve(dim)
	case Harmonic:
		return k.resolve(dim)
	case Target:
		return k.resolve(dim)
	case Product:
		return k.resolve(dim)
	case Cyclic:
		return k.resolve(dim)
	case Validator:
		return k, validate(k, dim)
	}
	if v, ok := pointee(k); ok {
		_, err := resolve(v, dim)
		return k, err
	}
	if c, ok := declared[checker](k); ok {
		return k, c.check(dim)
	}
	return k, nil
}

func validate(k Validator, dim int) (err error) {
	defer parallel.Recover(&err, "Validate") // Validate may panic on a nil pointer.
	return k.Validate(dim)
}

// A checker is a kernel of this package that needs validation, but has no defaults to fill in. The method is not
// named Validate, because a struct that embeds the kernel would inherit that and become a [Validator].
type checker interface {
	check(dim int) error
}

// builtIn reports whether t is declared in this package.
func builtIn(t reflect.Type) bool { return t.PkgPath() == reflect.TypeFor[Func]().PkgPath() }

// pointee returns the kernel that k points to, which may be nil, if k is a pointer
// to an exported kernel of this package. Otherwise it returns k and false.
func pointee(k Kernel) (Kernel, bool) {
	v := reflect.ValueOf(k)
	if v.Kind() != reflect.Pointer || !builtIn(v.Type().Elem()) {
		return k, false
	}
	if v.IsNil() {
		return nil, true
	}
	if value, ok := v.Elem().Interface().(Kernel); ok {
		return value, true
	}
	return k, false
}

// concrete dereferences and resolves a valid pointer to a kernel of this package, so that a type switch need list
// only value types. It returns any other kernel as it is.
func concrete(k Kernel, dim int) Kernel {
	if v, ok := pointee(k); ok {
		k, _ = resolve(v, dim)
	}
	return k
}

// mustResolve is [Resolve] for Eval methods, which have no error to return.
func mustResolve[K Kernel](k K, x, y []float64) K {
	if len(x) != len(y) {
		panic(fmt.Errorf("kernel: the inputs have %d and %d values", len(x), len(y)))
	}
	r, err := Resolve(k, len(x))
	if err != nil {
		panic(err)
	}
	return r.(K)
}

func checkRange(name string, v, limit int) error {
	if v < 1 || v > limit {
		return fmt.Errorf("%s is %d, and must be from 1 to %d", name, v, limit)
	}
	return nil
}
