package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
)

// Product is a teacher of one fixed function, as [Target] is: the product of some different
// coordinates, or the sum of that product over its cyclic shifts.
//
// Packages curve and spectrum scale the function to variance 1 on their domain. Elsewhere it has
// variance 1 if the inputs' values are independent, with mean 0 and variance 1.
type Product struct {
	// At lists the coordinates, counted from 0 with channels last.
	At []int
	// AllShifts sums over the shifts of the pixels of Shape, as [Cyclic] has them.
	AllShifts bool
	Shape     Shape

	variance float64 // of the sum of the terms; 0 means their number
}

// String returns the kernel's spec.
func (k Product) String() string {
	spec := "product:at=" + strings.ReplaceAll(strings.Trim(fmt.Sprint(k.At), "[]"), " ", ":")
	if k.AllShifts {
		return spec + ",shifts=all"
	}
	return spec
}

func (k Product) name() (string, error) {
	name := fmt.Sprintf("%v on %v", k, k.Shape)
	if k.variance != 0 {
		name += fmt.Sprintf(" over the root of %.10g", k.variance)
	}
	return name, nil
}

// product parses the keys at and shifts.
func (f *fields) product(shape Shape) Product {
	k := Product{AllShifts: oneOf(f, "shifts", "none", "all") == "all", Shape: shape}
	text, ok := f.values["at"]
	if rows, err := multi.ParseRows(text); !ok {
		f.fail(errors.New("at is missing; add at=0:1:2 for the product of the first three coordinates, for example"))
	} else if err != nil || len(rows) != 1 {
		f.fail(fmt.Errorf("at is %q, and must be coordinates with colons between them, such as 0:1:2", text))
	} else {
		k.At = rows[0]
	}
	return k
}

// maxFactors bounds the coordinates of a product times its terms.
const maxFactors = 1 << 22

func (k Product) resolve(dim int) (_ Product, err error) {
	if k.Shape, err = k.Shape.resolveForShifts(dim); err != nil {
		return k, err
	}
	if len(k.At) == 0 {
		return k, errors.New("a product needs a coordinate")
	}
	sorted := slices.Sorted(slices.Values(k.At))
	for i, c := range sorted {
		switch {
		case c < 0:
			return k, fmt.Errorf("the product has the coordinate %d, and coordinates are counted from 0", c)
		case dim != anyDim && c >= dim:
			return k, fmt.Errorf("the product has the coordinate %d, and the input has the coordinates 0 to %d", c, dim-1)
		case i > 0 && c == sorted[i-1]:
			return k, fmt.Errorf("the product names the coordinate %d twice; its coordinates must differ", c)
		}
	}
	if k.AllShifts && k.Shape.pixels() > maxFactors/len(k.At) {
		return k, fmt.Errorf("%d shifts of %d coordinates are more than %d factors", k.Shape.pixels(), len(k.At), maxFactors)
	}
	return k, nil
}

// terms returns the distinct products in a resolved kernel's sum, each as increasing coordinates.
func (k Product) terms() [][]int {
	if k.AllShifts {
		return lowered.Shape(k.Shape).Orbit(k.At)
	}
	return [][]int{slices.Sorted(slices.Values(k.At))}
}

// Standardized returns k for inputs of dim values, with variance 1 under a distribution that shifts
// leave unchanged. moment gives the mean of the product of some coordinates, which are in order and may come twice.
func (k Product) Standardized(dim int, moment func(coordinates []int) float64) (_ Product, err error) {
	if k, err = k.resolve(dim); err != nil {
		return k, fmt.Errorf("kernel: %w", err)
	}
	terms := k.terms()
	mean, sum := moment(terms[0]), 0.0
	for _, term := range terms {
		sum += moment(slices.Sorted(slices.Values(slices.Concat(terms[0], term)))) - mean*mean
	}
	if k.variance = float64(len(terms)) * sum; !(k.variance > 1e-280) {
		return k, fmt.Errorf("kernel: a product of %d of these coordinates is too small for float64", len(k.At))
	}
	return k, nil
}

// target returns the function of a resolved kernel.
func (k Product) target() Target {
	terms := k.terms()
	scale := 1 / math.Sqrt(cmp.Or(k.variance, float64(len(terms))))
	return Target{Func: func(x []float64) (sum float64) {
		for _, term := range terms {
			product := scale
			for _, c := range term {
				product *= x[c]
			}
			sum += product
		}
		return sum
	}}
}

// describe returns the function of a resolved kernel. It lists the pixels that the function reads, where a pixel
// has that many channels.
func (k Product) describe(channels int) *lowered.Target {
	t := &lowered.Target{Value: k.target().Func, Terms: k.terms(), Text: k.String()}
	for _, c := range slices.Sorted(slices.Values(slices.Concat(t.Terms...))) {
		t.Reads = append(t.Reads, c/channels)
	}
	t.Reads = slices.Compact(t.Reads)
	return t
}

// onPixels implements describeOnPixels for a Product.
func (k Product) onPixels(zeta, pixels int) (_ *lowered.Constituent, err error) {
	if pixels > 1 {
		k.Shape.adoptChannels(pixels, zeta)
	}
	if k, err = k.resolve(zeta * pixels); err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	target := k.describe(zeta)
	return &lowered.Constituent{Eval: k.Eval, Target: target, Field: target.Reads}, nil
}

// Eval returns f(x)·f(y).
func (k Product) Eval(x, y []float64) float64 { return mustResolve(k, x, y).target().Eval(x, y) }

// Cross returns the kernel between the rows of x and y, and evaluates the function once for each.
func (k Product) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	k, err := resolveFor(k, x, y)
	if err != nil {
		return nil, err
	}
	return k.target().Cross(ctx, x, y)
}
