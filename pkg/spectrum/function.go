package spectrum

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/memory"
)

// dotFunction returns the constituent as a function of the dot products of its pixels, for use
// by one goroutine, with a rough cost of a call. One that does not offer that form is
// evaluated on vectors, after a test that nothing else matters to it.
func (p problem) dotFunction() (f func(t []float64) float64, work float64, err error) {
	zeta, pixels := p.zeta, p.pixels
	switch {
	case p.Dot != nil && pixels == 1:
		return func(t []float64) float64 { return p.Dot(t[0]) }, 50, nil
	case p.Dots != nil:
		return p.Dots, 50 * float64(pixels), nil
	case p.Net != nil:
		return p.Net.At, p.Work, nil
	case p.Decay != nil && p.Decay.Distance != lowered.Euclidean:
		return nil, 0, fmt.Errorf("%w: a periodic kernel changes when a pixel of both inputs is rotated, "+
			"so spherical harmonics are not its eigenfunctions; its domain is the torus", ErrUnknown)
	case p.ReLU != nil:
		work = 50 * float64(p.ReLU.Depth)
	}
	// These formulae hold in any dimension, so two channels will do.
	known := (p.profile() != nil || p.Dot != nil) && p.Symmetry == lowered.Isotropic
	if known {
		zeta = min(zeta, 2)
	}
	if err := memory.Check("a pair of points", 32*float64(zeta)*float64(pixels)); err != nil {
		return nil, 0, err
	}
	x, y := make([]float64, zeta*pixels), make([]float64, zeta*pixels)
	f = func(t []float64) float64 {
		for i, dot := range t {
			if x[i*zeta], y[i*zeta] = 1, dot; zeta > 1 {
				y[i*zeta+1] = math.Sqrt((1 - dot) * (1 + dot))
			}
		}
		return p.Eval(x, y)
	}
	if !known {
		err = p.checkInvariance(f)
	}
	return f, work + 100 + 5*float64(len(x)), err
}

// checkInvariance compares the constituent with f on fixed pairs of points in general
// position, from far apart to so near that a narrow kernel tells them from zero.
func (p problem) checkInvariance(f func([]float64) float64) error {
	zeta, pixels := p.zeta, p.pixels
	rng := rand.New(rand.NewPCG(1, 1))
	x, y, t := make([]float64, zeta*pixels), make([]float64, zeta*pixels), make([]float64, pixels)
	spreads, change := []float64{100, 2, 1, 0.3, 0.1, 0.01}, "rotated"
	if p.onHypercube() { // one pair of signs may well agree by chance
		spreads, change = slices.Repeat(spreads, 16), "negated"
	}
	for _, spread := range spreads {
		for i := range x {
			x[i] = rng.NormFloat64()
			y[i] = x[i] + spread*rng.NormFloat64()
		}
		for i := range t {
			a, b := x[i*zeta:(i+1)*zeta], y[i*zeta:(i+1)*zeta]
			floats.Scale(1/floats.Norm(a, 2), a)
			floats.Scale(1/floats.Norm(b, 2), b)
			if t[i] = min(1, floats.Dot(a, b)); p.onHypercube() {
				a[0], b[0], t[i] = math.Round(a[0]), math.Round(b[0]), math.Round(t[i])
			}
		}
		general, aligned := p.Eval(x, y), f(t)
		if err := cmp.Or(checkValue(general, t), checkValue(aligned, t)); err != nil {
			return err
		}
		if math.Abs(general-aligned) > 1e-7*(math.Abs(p.Eval(x, x))+math.Abs(general)) {
			if p.Divides {
				return fmt.Errorf("%w on a single sphere: %s", ErrUnknown, lowered.UseMultisphere)
			}
			return fmt.Errorf("%w: the kernel changes when a pixel of both inputs is %s (from %.6g to %.6g), "+
				"so spherical harmonics are not its eigenfunctions", ErrUnknown, change, general, aligned)
		}
	}
	return nil
}

func checkValue(value float64, t []float64) error {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("spectrum: the kernel is %v at the dot products %v", value, t)
	}
	return nil
}
