package spectrum

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func symmetryOf(k kernel.Kernel) kernel.Symmetry {
	if s, ok := capability.Of[kernel.Symmetric](k); ok {
		return s.Symmetry()
	}
	return kernel.Asymmetric
}

// profileOf returns k as a function of the angle, if a formula for it is known.
func profileOf(k kernel.Kernel) (profile, bool) {
	if net, ok := capability.Of[kernel.ArcCosine](k); ok {
		l := net.Architecture()
		return relu{depth: l.Depth, tangent: l.Tangent, bias: l.Bias}, l.Reach == 0
	}
	return laplaceOf(k)
}

func laplaceOf(k kernel.Kernel) (laplace, bool) {
	e, ok := capability.Of[kernel.Exponential](k)
	if !ok {
		return laplace{}, false
	}
	sigma, alpha, distance := e.Decay()
	return laplace{sigma, alpha}, distance == kernel.Euclidean
}

// dotFunction returns k as a function of the dot products of its pixels, for use
// by one goroutine, with a rough cost of a call. A kernel that does not offer that form is
// evaluated on vectors, after a test that nothing else matters to it.
func dotFunction(k kernel.Kernel, zeta, pixels int) (f func(t []float64) float64, work float64, err error) {
	dot, isDot := capability.Of[kernel.DotProduct](k)
	if isDot && pixels == 1 {
		return func(t []float64) float64 { return dot.At(t[0]) }, 50, nil
	}
	if multi, ok := k.(kernel.MultiDotProduct); ok {
		if multi, err = kernel.AsMultiDot(multi, pixels); err != nil {
			return nil, 0, err
		}
		return multi.At, 50 * float64(pixels), nil
	}
	if _, ok := capability.Of[kernel.Exponential](k); ok {
		if _, euclidean := laplaceOf(k); !euclidean {
			return nil, 0, fmt.Errorf("%w: a periodic kernel changes when a pixel of both inputs is rotated, "+
				"so spherical harmonics are not its eigenfunctions; its domain is the torus", ErrUnknown)
		}
	}
	// These formulae hold in any dimension, so two channels will do.
	p, known := profileOf(k)
	if net, ok := p.(relu); ok {
		work = 50 * float64(net.depth)
	}
	if known = (known || isDot) && symmetryOf(k) == kernel.Isotropic; known {
		zeta = 2
	}
	if err := memory.Check("a pair of points", 32*float64(zeta)*float64(pixels)); err != nil {
		return nil, 0, err
	}
	x, y := make([]float64, zeta*pixels), make([]float64, zeta*pixels)
	f = func(t []float64) float64 {
		for i, dot := range t {
			x[i*zeta], y[i*zeta], y[i*zeta+1] = 1, dot, math.Sqrt((1-dot)*(1+dot))
		}
		return k.Eval(x, y)
	}
	if !known {
		err = checkInvariance(k, f, zeta, pixels)
	}
	return f, work + 100 + 5*float64(len(x)), err
}

// checkInvariance compares k with f on fixed pairs of points in general
// position, from far apart to so near that a narrow kernel tells them from zero.
func checkInvariance(k kernel.Kernel, f func([]float64) float64, zeta, pixels int) error {
	rng := rand.New(rand.NewPCG(1, 1))
	x, y, t := make([]float64, zeta*pixels), make([]float64, zeta*pixels), make([]float64, pixels)
	for _, spread := range []float64{100, 2, 1, 0.3, 0.1, 0.01} {
		for i := range x {
			x[i] = rng.NormFloat64()
			y[i] = x[i] + spread*rng.NormFloat64()
		}
		for i := range t {
			a, b := x[i*zeta:(i+1)*zeta], y[i*zeta:(i+1)*zeta]
			floats.Scale(1/floats.Norm(a, 2), a)
			floats.Scale(1/floats.Norm(b, 2), b)
			t[i] = min(1, floats.Dot(a, b))
		}
		general, aligned := k.Eval(x, y), f(t)
		if err := firstError(checkValue(general, t), checkValue(aligned, t)); err != nil {
			return err
		}
		if math.Abs(general-aligned) > 1e-7*(math.Abs(k.Eval(x, x))+math.Abs(general)) {
			if pixels == 1 && hasPixels(k) {
				return fmt.Errorf("%w on a single sphere: %s", ErrUnknown, useMultisphere)
			}
			return fmt.Errorf("%w: the kernel changes when a pixel of both inputs is rotated (from %.6g to %.6g), "+
				"so spherical harmonics are not its eigenfunctions", ErrUnknown, general, aligned)
		}
	}
	return nil
}

// useMultisphere ends the errors for a kernel with pixels that is given a single sphere.
const useMultisphere = "this kernel divides its input into pixels, so its spectrum is on a product of spheres, one for each pixel: " +
	"use spectrum.Multisphere, the domain dataset.Multisphere, or --domain multisphere"

// hasPixels reports whether k divides its input into several pixels.
func hasPixels(k kernel.Kernel) bool {
	if multi, ok := k.(kernel.MultiDotProduct); ok {
		return multi.Pixels() > 1
	}
	_, windowed := capability.Of[kernel.Windowed](k)
	return windowed && symmetryOf(k) != kernel.Isotropic
}

func checkValue(value float64, t []float64) error {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return fmt.Errorf("spectrum: the kernel is %v at the dot products %v", value, t)
	}
	return nil
}
