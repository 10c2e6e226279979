package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// Sphere returns the eigenvalues of k for the uniform probability measure on the
// unit sphere in zeta dimensions, one for each of the degrees. The eigenfunctions
// are the spherical harmonics. Degrees share their work, so ask for all at once.
//
// The kernels kernel.GPK, NTK, BiasNTK, Laplace and PowerLaw have methods that
// keep the relative error small at any degree, and so has a kernel.Network that is a
// multiple of a GPK or NTK. A [kernel.SphereSpectrum] of your own is taken at its word.
// Any other kernel must depend on the dot product alone, and is integrated numerically
// up to degree 4096, with an absolute error near rounding. For one that does not, the
// error wraps [ErrUnknown]. A convolutional kernel has its spectrum on the [Multisphere].
func Sphere(ctx context.Context, k kernel.Kernel, zeta int, degrees []int) (_ []Eigenvalue, err error) {
	defer parallel.Recover(&err, aKernel)
	if err := firstError(checkZeta(zeta), checkDegrees(degrees), checkCounts(ctx, zeta, degrees)); err != nil {
		return nil, err
	}
	estimates, err := onSphere(ctx, k, zeta, degrees)
	if err != nil && hasPixels(k) && !errors.Is(err, ErrUnknown) && !errors.Is(err, ErrTooCostly) && ctx.Err() == nil {
		return nil, fmt.Errorf("%w; %s", err, useMultisphere) // its pixels do not fit in zeta values
	} else if err != nil {
		return nil, err
	}
	eigenvalues := make([]Eigenvalue, len(degrees))
	for i, e := range estimates {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		eigenvalues[i] = Eigenvalue{e.value, e.err, sphere.ExactCount(zeta, degrees[i])}
	}
	return eigenvalues, nil
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// onSphere is Sphere without the multiplicities, for a valid zeta and degrees.
func onSphere(ctx context.Context, k kernel.Kernel, zeta int, degrees []int) ([]estimate, error) {
	k, err := kernel.Resolve(k, zeta)
	if err != nil || len(degrees) == 0 {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return inAnyOrder(degrees, func(distinct []int) ([]estimate, error) {
		if closed, ok := capability.Of[kernel.SphereSpectrum](k); ok {
			return fromClosedForm(ctx, closed, zeta, distinct)
		} else if p, ok := profileOf(k); ok {
			return fromProfile(ctx, p, zeta, distinct)
		}
		return fromValues(ctx, k, zeta, distinct)
	})
}

// inAnyOrder returns an eigenvalue for each degree, from a method that needs them to increase.
func inAnyOrder(degrees []int, method func(distinct []int) ([]estimate, error)) ([]estimate, error) {
	distinct := slices.Compact(slices.Sorted(slices.Values(degrees)))
	found, err := method(distinct)
	if err != nil {
		return nil, err
	}
	estimates := make([]estimate, len(degrees))
	for i, degree := range degrees {
		j, _ := slices.BinarySearch(distinct, degree)
		estimates[i] = found[j]
	}
	return estimates, nil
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

// fromClosedForm allows for an eigenvalue as costly as that of a kernel.PowerLaw.
func fromClosedForm(ctx context.Context, g kernel.SphereSpectrum, zeta int, degrees []int) ([]estimate, error) {
	work := float64(len(degrees)) * (2e5 + 2e4*math.Sqrt(float64(min(zeta, 2e4))))
	if err := refusal.CheckWork(ctx, work, fmt.Sprintf("summing %d series", len(degrees)), "ask for fewer degrees"); err != nil {
		return nil, err
	}
	found := make([]estimate, len(degrees))
	for i, k := range degrees {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		value, bound := g.SphereEigenvalue(zeta, k)
		if !(math.Abs(value) <= math.MaxFloat64 && bound >= 0) {
			return nil, fmt.Errorf("spectrum: the kernel gives the eigenvalue %v ± %v at degree %d", value, bound, k)
		}
		found[i] = estimate{value, bound}
	}
	return found, nil
}

// fromValues is for a kernel that offers no formula, unless it is a network's.
func fromValues(ctx context.Context, k kernel.Kernel, zeta int, degrees []int) ([]estimate, error) {
	net, err := wiringOf(k, zeta, 1)
	if err != nil {
		return nil, err
	} else if net != nil && net.Pixels == 1 {
		return newNetwork(net, zeta).onSphere(ctx, degrees)
	}
	if err := checkQuadrature(degrees); err != nil {
		return nil, err
	}
	f, _, err := dotFunction(k, zeta, 1)
	if err != nil {
		return nil, err
	}
	return alongPixel(ctx, f, make([]float64, 1), 0, zeta, degrees)
}

func checkQuadrature(degrees []int) error {
	if top := degrees[len(degrees)-1]; top > maxQuadratureDegree {
		return fmt.Errorf("spectrum: %w: a kernel known only by its values is integrated up to degree %d, not %d",
			ErrTooCostly, maxQuadratureDegree, top)
	}
	return nil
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
	return found, firstError(bad, err)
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
