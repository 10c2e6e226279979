package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Target makes a teacher of one fixed function f of a few pixels. It is the kernel
// f(x)·f(y), so the error that package curve averages over its Gaussian field is the
// error on f itself.
//
// With the zero Shape each value is a pixel, unless [OnPixels] says otherwise.
type Target struct {
	// Func is given the values of Pixels, one pixel after another. It must not keep
	// them, and may be called concurrently.
	Func func(x []float64) float64
	// Pixels are counted from 0, row by row in an image. Nil means all.
	Pixels []int
	Shape  Shape
	// Name identifies Func in stored trials, and must change whenever Func does.
	Name string
}

// coordinates returns the places in an input of the values that Func reads, or nil for all.
func (k Target) coordinates() []int {
	if k.Pixels == nil {
		return nil
	}
	all := []int{}
	for _, pixel := range k.Pixels {
		for c := range k.Shape.Channels {
			all = append(all, pixel*k.Shape.Channels+c)
		}
	}
	return all
}

// Value returns f at a whole input.
func (k Target) Value(x []float64) float64 {
	if k.Pixels == nil {
		return k.Func(slices.Clone(x))
	}
	channels := cmp.Or(k.Shape.Channels, 1)
	values := make([]float64, 0, len(k.Pixels)*channels)
	for _, p := range k.Pixels {
		values = append(values, x[p*channels:(p+1)*channels]...)
	}
	return k.Func(values)
}

// Eval returns f(x)·f(y).
func (k Target) Eval(x, y []float64) float64 {
	k = mustResolve(k, x, y)
	return k.Value(x) * k.Value(y)
}

// Cross returns the kernel between the rows of x and y, and calls Func once for each.
func (k Target) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	k, err := resolveFor(k, x, y)
	if err != nil {
		return nil, err
	}
	right := make([]float64, y.RawMatrix().Rows)
	for j := range right {
		right[j] = k.Value(y.RawRowView(j))
	}
	m := mat.NewDense(x.RawMatrix().Rows, len(right), nil)
	for i := range x.RawMatrix().Rows {
		floats.ScaleTo(m.RawRowView(i), k.Value(x.RawRowView(i)), right)
	}
	return m, ctx.Err()
}

// String describes the target. It is not a spec.
func (k Target) String() string {
	if k.Pixels == nil {
		return fmt.Sprintf("target %q", k.Name)
	}
	return fmt.Sprintf("target %q of the pixels %v", k.Name, k.Pixels)
}

func (k Target) name() (string, error) {
	if k.Name == "" {
		return "", errors.New("kernel: a store cannot tell one Target from another: give it a Name")
	}
	return fmt.Sprintf("%v on %v", k, k.Shape), nil
}

func (k Target) resolve(dim int) (_ Target, err error) {
	if k.Shape, err = k.Shape.resolve(dim); err != nil {
		return k, err
	}
	sorted := slices.Sorted(slices.Values(k.Pixels))
	for i, p := range sorted {
		switch {
		case p < 0:
			return k, fmt.Errorf("the target reads pixel %d, and pixels are counted from 0", p)
		case k.Shape.Width > 0 && p >= k.Shape.pixels():
			return k, fmt.Errorf("the target reads pixel %d, and the input has the pixels 0 to %d", p, k.Shape.pixels()-1)
		case i > 0 && p == sorted[i-1]:
			return k, fmt.Errorf("the target lists pixel %d twice", p)
		}
	}
	return k, checkFunction(k.Func != nil)
}
