package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// useForecast ends the errors for kernels whose pooling leaves no known eigenfunctions.
const useForecast = "sampled data still give a spectrum and a forecast: " +
	"convspectra curve --data FILE --predict, or spectrum.Gram and curve.NewForecast"

// wiringOf returns the wiring of k on these pixels, or nil if k is no network on them.
func wiringOf(k kernel.Kernel, zeta, pixels int) (*units.Net, error) {
	source, ok := capability.Of[units.Source](k)
	if !ok {
		if source, ok = oneWindowOf(k, zeta, pixels).(units.Source); !ok {
			return nil, nil
		}
	}
	net, err := source.Wire(zeta)
	if errors.Is(err, units.ErrPooled) {
		return nil, fmt.Errorf("%w for a network that pools, unless by a gap head that shifts leave unchanged, "+
			"which takes circular padding or disjoint fields, no local, and only dense after it; %s", ErrUnknown, useForecast)
	}
	return net, err
}

// oneWindowOf returns the constituent of k, if k has these pixels and reads them through one window.
func oneWindowOf(k kernel.Kernel, zeta, pixels int) kernel.Kernel {
	channels := zeta
	if symmetryOf(k) == kernel.Isotropic { // it takes any
		channels = 1
	}
	w, err := kernel.WindowsOf(k, channels*pixels)
	if err != nil || w.Input.Channels != channels || w.Patch != w.Input || newGrid(w).Count() > 1 {
		return nil
	}
	return w.Constituent
}

// newPresetSolver is for a CGPK or CNTK, which it reads on pixels of zeta channels.
func newPresetSolver(ctx context.Context, k kernel.ArcCosine, zeta, pixels int) (windowSolver, error) {
	layers, symmetry := k.Architecture(), symmetryOf(k)
	if layers.Head == kernel.GAP {
		return windowSolver{}, fmt.Errorf("%w for the gap head with zero padding, which no shift leaves unchanged; %s", ErrUnknown, useForecast)
	}
	call := func(field int) float64 { return 45 * float64(layers.Depth) * float64(field+1) / 2 }
	// Wiring a large network takes a second, so its cheapest integral is weighed first.
	if symmetry != kernel.Exchangeable && (layers.Pad == kernel.Circular || layers.Head == kernel.Trace) {
		job := fmt.Sprintf("integrating %d layers over a receptive field of %d pixels", layers.Depth, pixels)
		least := latticeWork(pixels, latticeSizes[0]) + call(pixels)*latticeShifts*latticeSizes[0]
		if err := refusal.CheckWork(ctx, least, job, "use fewer layers or pixels"); err != nil {
			return windowSolver{}, err
		}
	}
	multi, err := kernel.AsMultiDot(k, pixels)
	if err != nil {
		return windowSolver{}, err
	}
	net, err := wiringOf(multi, zeta, pixels)
	if err != nil || net == nil {
		return newWindowSolver(multi, zeta, pixels)
	}
	n := newNetwork(net, zeta)
	return n.solver(symmetry, call(len(n.field))), nil
}

// A network is a wiring on pixels of zeta channels.
type network struct {
	*units.Net
	zeta  int
	field []int
	doubt float64
}

func newNetwork(net *units.Net, zeta int) network {
	n := network{Net: net, zeta: zeta, doubt: net.Doubt()}
	for pixel, paths := range net.Paths() {
		if paths > 0 {
			n.field = append(n.field, pixel)
		}
	}
	return n
}

// symmetry returns what the wiring proves about the pixels of the field.
func (n network) symmetry() kernel.Symmetry {
	// next moves each of some pixels to the following one, and the last to the first.
	next := func(cycle []int) func(int) int {
		return func(p int) int {
			if i, ok := slices.BinarySearch(cycle, p); ok {
				return cycle[(i+1)%len(cycle)]
			}
			return p
		}
	}
	switch {
	case len(n.field) != len(n.Seen):
	case len(n.field) == 1, n.IsStar(), n.Ignores(next(n.field[:2])) && n.Ignores(next(n.field)):
		return kernel.Exchangeable
	case n.Ignores(func(p int) int { return mirror(n.field, p) }):
		return kernel.Reversible
	}
	return kernel.Asymmetric
}

// solver picks the method for a network, of which one evaluation takes that work.
func (n network) solver(symmetry kernel.Symmetry, work float64) windowSolver {
	s := windowSolver{symmetry: symmetry, field: n.field, diagonal: n.Diagonal}
	switch {
	case len(n.field) == 1:
		s.solve = n.onField(n.onOnePixel)
	case n.IsStar():
		top := mixture{zeta: n.zeta, pixels: len(n.field), tangent: n.Tangent}
		s.solve = n.allowing(n.onField(func(ctx context.Context, frequencies []frequency, spare float64) ([]estimate, error) {
			found, err := top.solve(ctx, frequencies, spare)
			return n.timesVariance(found), err
		}))
	default:
		c := newCubature(n.At, n.zeta, n.Pixels, n.field, work)
		c.network = n.Rectified()
		s = c.windowSolver(symmetry)
		s.solve = n.allowing(s.solve)
	}
	return s
}

// onField gives solve only the frequencies within the field. The others' eigenvalues are 0.
func (n network) onField(solve solveFunc) solveFunc {
	return func(ctx context.Context, frequencies []frequency, spare float64) ([]estimate, error) {
		all := make([]estimate, len(frequencies))
		inside := slices.DeleteFunc(slices.Clone(frequencies), func(f frequency) bool { return !f.within(n.field) })
		if len(inside) == 0 {
			return all, nil
		}
		found, err := solve(ctx, inside, spare)
		for i, f := range frequencies {
			if err == nil && f.within(n.field) {
				all[i], found = found[0], found[1:]
			}
		}
		return all, err
	}
}

func (n network) onOnePixel(ctx context.Context, frequencies []frequency, _ float64) ([]estimate, error) {
	degrees := make([]int, len(frequencies))
	for i, f := range frequencies {
		degrees[i] = total(f.degrees)
	}
	return inAnyOrder(degrees, func(distinct []int) ([]estimate, error) { return n.onSphere(ctx, distinct) })
}

// onSphere returns the eigenvalues of a network that reads one pixel, for increasing degrees.
func (n network) onSphere(ctx context.Context, degrees []int) (found []estimate, err error) {
	if _, tooDeep := kernel.Resolve(kernel.GPK{Depth: n.Depth}, n.zeta); n.IsChain() && tooDeep == nil {
		found, err = fromProfile(ctx, relu{depth: n.Depth, tangent: n.Tangent}, n.zeta, degrees)
		found = n.timesVariance(found)
	} else if err = checkQuadrature(degrees); err == nil {
		found, err = alongPixel(ctx, n.At, make([]float64, n.Pixels), n.field[0], n.zeta, degrees)
	}
	for i := range found {
		found[i] = n.allow(found[i], degrees[i])
	}
	return found, err
}

func (n network) timesVariance(found []estimate) []estimate {
	for i := 0; i < len(found) && n.Variance != 1; i++ {
		found[i] = found[i].times(estimate{n.Variance, underflow})
	}
	return found
}

// allowing adds the wiring's own errors to those of solve.
func (n network) allowing(solve solveFunc) solveFunc {
	return func(ctx context.Context, frequencies []frequency, spare float64) ([]estimate, error) {
		found, err := solve(ctx, frequencies, spare)
		for i := range found {
			found[i] = n.allow(found[i], frequencies[i].degrees...)
		}
		return found, err
	}
}

// allow adds to e's error the rounding of the variances, and the doubt about Hermite series.
// The eigenvalues of a monomial, with their multiplicities, sum to 1. So an error in its
// coefficient moves one of them by no more than that over its multiplicity.
func (n network) allow(e estimate, degrees ...int) estimate {
	if e == (estimate{}) || e.isUnknown() {
		return e
	}
	if n.Variance != 1 {
		e.err += 4 * epsilon * float64(n.Depth+1) * math.Abs(e.value)
	}
	if n.doubt > 0 {
		e.err += n.doubt * math.Exp(-sphere.LogCount(n.zeta, degrees...))
	}
	return e
}
