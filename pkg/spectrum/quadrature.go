package spectrum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/pkg/sphere"
)

// byValues is for a function of one dot product that offers no formula.
func byValues(p problem) (method, error) {
	f, _, err := p.dotFunction()
	return p.byDegree(func(ctx context.Context, degrees []int) ([]estimate, error) {
		if top := degrees[len(degrees)-1]; top > maxQuadratureDegree {
			return nil, fmt.Errorf("spectrum: %w: a kernel known only by its values is integrated up to degree %d, not %d",
				ErrTooCostly, maxQuadratureDegree, top)
		}
		return alongPixel(ctx, f, make([]float64, p.pixels), slices.Concat(p.Field, []int{0})[0], p.zeta, degrees)
	}), err
}

// alongPixel returns the eigenvalues of f as a function of t[pixel], for increasing degrees.
func alongPixel(ctx context.Context, f func([]float64) float64, t []float64, pixel, zeta int, degrees []int) ([]estimate, error) {
	var bad error
	at := func(a angle) float64 {
		t[pixel] = a.cos
		value := f(t)
		if bad == nil {
			bad = checkValue(value, t)
		}
		return value
	}
	found, err := byQuadrature(ctx, at, zeta, degrees, [2]float64{1e-7, 1e-7}, 16)
	// Within √ε of either end, the rounded cosine hides the shape of a cusp.
	jump := func(end float64) float64 {
		return math.Abs(at(angle{cos: end}) - at(angle{cos: end * (1 - epsilon)}))
	}
	hidden := (jump(1) + jump(-1)) * math.Pow(4*math.Sqrt(epsilon), float64(zeta-1))
	for i := range found {
		found[i].err += hidden
	}
	return found, cmp.Or(bad, err)
}

// maxQuadratureDegree bounds byQuadrature, whose time and memory are quadratic.
const maxQuadratureDegree = 4096

// byQuadrature returns the means of f·Q_k for increasing degrees k. The narrowest
// features of f at the angles 0 and π have the widths finest.
func byQuadrature(ctx context.Context, f func(angle) float64, zeta int, degrees []int, finest [2]float64, roundings float64) ([]estimate, error) {
	top := degrees[len(degrees)-1]
	q := make([]float64, top+1)
	v := averager{
		zeta: zeta, size: len(degrees), finest: finest[0], finestAtPi: finest[1], widest: 16 / float64(top+8),
		tolerance: 4 * epsilon * (1 + math.Sqrt(float64(top))), maxSplits: 128,
		functions: func(dst []float64, a angle) {
			value := f(a)
			sphere.Gegenbauers(q, zeta, a.cos)
			for i, k := range degrees {
				dst[i] = value * q[k]
			}
		},
	}
	means, abs, err := v.means(ctx)
	for i := range means {
		// Rounding a node moves Q_k by k rounding errors of its own size.
		means[i].err *= 4
		means[i] = means[i].withRounding(epsilon*(roundings+float64(degrees[i]))*abs[i] + underflow)
	}
	return means, err
}
