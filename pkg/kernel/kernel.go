package kernel

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"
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

// A Batch is a kernel that forms whole matrices faster than entry by entry, as a
// finite network does. [Gram] and [Cross] leave the work to it.
type Batch interface {
	Kernel

	// Cross returns a new matrix of the kernel between the rows of x and those
	// of y. For a Gram matrix, x and y are the same pointer.
	Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error)
}

// Resolve checks that k is valid and fits inputs of dim values. It returns k
// with its defaults and its shape filled in. A kernel from another package is
// returned as it is.
func Resolve(k Kernel, dim int) (Kernel, error) {
	if dim < 1 {
		return nil, errors.New("kernel: the inputs are empty")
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
	case Func:
		if k == nil {
			return nil, errors.New("the function is nil")
		}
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
	case GPK:
		return k, checkRange("depth", k.Depth, maxDepth)
	case NTK:
		return k, checkRange("depth", k.Depth, maxDepth)
	case CGPK:
		return k.resolve(dim)
	case CNTK:
		g, err := CGPK(k).resolve(dim)
		return CNTK(g), err
	case fitter:
		return k.(Kernel), k.fit(dim)
	}
	return k, nil
}

// A fitter is a kernel of this package that has no defaults to fill in, and no
// vector code. Its fit method reports whether it is valid on inputs of dim values.
type fitter interface {
	fit(dim int) error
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
