package spectrum

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Sphere returns the eigenvalues of k for the uniform probability measure on the
// unit sphere in zeta dimensions, one for each of the degrees. The eigenfunctions
// are the spherical harmonics. Degrees share their work, so ask for all at once.
//
// The kernels kernel.GPK, NTK, BiasNTK, Laplace and PowerLaw have methods that
// keep the relative error small at any degree, and so has a kernel.Network that is a
// multiple of a GPK or NTK. A [kernel.SphereSpectrum] of your own supplies its eigenvalues.
// Any other kernel must depend on the dot product alone, and is integrated numerically
// up to degree 4096, with an absolute error near rounding. For one that does not, the
// error wraps [ErrUnknown]. A convolutional kernel has its spectrum on the [Multisphere].
func Sphere(ctx context.Context, k kernel.Kernel, zeta int, degrees []int) ([]Eigenvalue, error) {
	return onSpheres(ctx, k, zeta, 0, slices.Collect(slices.Chunk(degrees, 1)))
}

// profile returns the constituent as a function of the angle, or nil if no formula for it is known.
func (p problem) profile() profile {
	const deepest = 1000 // of a kernel.GPK
	switch {
	case p.isNetwork() && p.Net.IsChain() && p.Net.Depth <= deepest:
		return relu{depth: p.Net.Depth, tangent: p.Net.Tangent}
	case p.ReLU != nil:
		return relu{depth: p.ReLU.Depth, tangent: p.ReLU.Tangent, bias: p.ReLU.Bias}
	case p.Decay != nil && p.Decay.Distance == lowered.Euclidean:
		return laplace{p.Decay.Sigma, p.Decay.Alpha}
	}
	return nil
}

func byProfile(p problem) (method, error) {
	return p.byDegree(func(ctx context.Context, degrees []int) ([]estimate, error) {
		found, err := fromProfile(ctx, p.profile(), p.zeta, degrees)
		return p.timesVariance(found), err
	}), nil
}

// A profile is a function of the dot product whose power series is nonnegative
// and whose expansions are known.
type profile interface {
	at(a angle) float64
	// coefficients sets dst to the c_k of Rodrigues' formula.
	coefficients(dst []float64, a angle)
	cusps() ([]cusp, error)
	// vanishes reports whether an eigenvalue is exactly zero.
	vanishes(k int) bool

	scale() float64         // the angle over which the kernel changes near t = 1
	roundings() float64     // the relative error of a value, in units of epsilon
	work(order int) float64 // the cost of coefficients
}

// fromProfile returns the eigenvalues of increasing degrees. It tries the
// endpoint series, which is cheapest, then Rodrigues' formula as far as that is
// affordable, and plain quadrature on whatever gap a deep or narrow kernel
// leaves between the two.
func fromProfile(ctx context.Context, p profile, zeta int, degrees []int) ([]estimate, error) {
	const (
		rodriguesNodes = 500 // a typical count
		rodriguesWork  = 1e9
		rodriguesOrder = 1024
	)
	found := slices.Repeat([]estimate{unknown}, len(degrees))
	if degrees[len(degrees)-1] >= minEndpointDegree {
		cusps, err := p.cusps()
		if err != nil {
			return nil, err
		}
		found = endpointSeries(cusps, zeta, degrees, p.roundings())
	}
	// unsettled returns the degrees up to limit whose relative error exceeds tol.
	unsettled := func(limit int, tol float64) (open []int) {
		for i, k := range degrees {
			if p.vanishes(k) {
				found[i] = estimate{}
			}
			if k <= limit && !found[i].within(tol) {
				open = append(open, k)
			}
		}
		return open
	}
	improve := func(k int, e estimate) {
		i, _ := slices.BinarySearch(degrees, k)
		found[i] = found[i].better(e)
	}

	order := rodriguesOrder
	for order > 8 && rodriguesNodes*p.work(order) > rodriguesWork {
		order--
	}
	// The eigenvalues of each parity decrease, which bounds those out of reach.
	ceiling := [2]float64{p.at(newAngle(0)), p.at(newAngle(0))}
	if open := unsettled(maxDegree, 5e-13); len(open) > 0 {
		size := min(order, open[len(open)-1]) + 1
		v := averager{zeta: zeta, size: size, functions: p.coefficients, finest: p.scale(), tolerance: 5e-14}
		low, err := rodrigues(ctx, v, size, p.roundings())
		if err != nil {
			return nil, err
		}
		for k, e := range low {
			ceiling[k%2] = e.value + e.err
			if _, ok := slices.BinarySearch(open, k); ok {
				improve(k, e)
			}
		}
	}
	for _, k := range unsettled(maxDegree, 1) {
		improve(k, estimate{0, ceiling[k%2]})
	}

	open := slices.DeleteFunc(unsettled(maxQuadratureDegree, 1e-9), func(k int) bool {
		i, _ := slices.BinarySearch(degrees, k)
		return found[i].err < epsilon*rootMeanSquare(zeta, k)*ceiling[k%2]
	})
	if len(open) > 0 {
		direct, err := byQuadrature(ctx, p.at, zeta, open, [2]float64{p.scale()}, p.roundings())
		if err != nil {
			return nil, err
		}
		for i, k := range open {
			improve(k, direct[i])
		}
	}
	return found, nil
}

func byClosedForm(p problem) (method, error) { return p.byDegree(p.fromClosedForm), nil }

// fromClosedForm asks the kernel for its eigenvalues. The budget assumes that each costs as much as one of
// a kernel.PowerLaw.
func (p problem) fromClosedForm(ctx context.Context, degrees []int) ([]estimate, error) {
	work := float64(len(degrees)) * (2e5 + 2e4*math.Sqrt(float64(min(p.zeta, 2e4))))
	if err := refusal.CheckWork(ctx, work, fmt.Sprintf("summing %d series", len(degrees)), "ask for fewer degrees"); err != nil {
		return nil, err
	}
	found := make([]estimate, len(degrees))
	for i, k := range degrees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		value, bound := p.Eigenvalue(p.zeta, k)
		if !(math.Abs(value) <= math.MaxFloat64 && bound >= 0) {
			return nil, fmt.Errorf("spectrum: the kernel gives the eigenvalue %v ± %v at degree %d", value, bound, k)
		}
		found[i] = estimate{value, bound}
	}
	return found, nil
}
