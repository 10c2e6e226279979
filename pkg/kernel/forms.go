package kernel

import "cmp"

// The interfaces in this file tell package spectrum of a formula that gives a
// kernel's eigenvalues better than its values do.

// A SphereSpectrum is a kernel that knows its eigenvalues on a sphere.
type SphereSpectrum interface {
	Kernel
	// SphereEigenvalue returns the eigenvalue of that degree, for the uniform probability
	// measure on the unit sphere in zeta dimensions, and a bound on its error.
	SphereEigenvalue(zeta, degree int) (value, bound float64)
}

// A FourierSeries is a periodic kernel that knows its Fourier coefficients, as [Fourier] does.
type FourierSeries interface {
	Kernel
	// Dims returns the number of values in an input, and the wave number beyond which
	// every coefficient vanishes: math.MaxInt if there is none.
	Dims() (dim, cutoff int)
	// Coefficient returns the coefficient of exp(2πi n·(x−y)), right to rounding error.
	Coefficient(n []int) float64
}

// A Product is a multi-dot-product kernel with a factor for each pixel, as [Factorizable] is.
type Product interface {
	MultiDotProduct
	// Factors returns them in order. A nil factor is 1.
	Factors() []DotProduct
}

// A OneFrequency kernel is a product of Gegenbauer polynomials, as [Harmonic] is.
type OneFrequency interface {
	Shaped
	// Frequency returns the degrees of the first pixels of a resolved kernel. The rest have degree 0.
	Frequency() []int
}

// A OneFunction kernel is f(x)·f(y), as [Target] is.
type OneFunction interface {
	Shaped
	// Value returns f at an input that the kernel fits.
	Value(x []float64) float64
	// Reads returns the pixels on which f depends, or nil for all.
	Reads() []int
}

// A MaybeHierarchical kernel can say whether it equals a [Hierarchical] kernel of its first pixels.
// Package spectrum solves such a kernel as a tree, if its stride is its filter.
type MaybeHierarchical interface {
	MultiDotProduct
	// Hierarchy returns the equal Hierarchical kernel, and whether there is one.
	Hierarchy() (h Hierarchical, ok bool)
}

// An Exponential kernel is exp(−(r/σ)^α) of a distance r.
type Exponential interface {
	Kernel
	// Decay returns σ and α, with no zero for a default, and how r is measured.
	Decay() (sigma, alpha float64, r Distance)
}

// A Distance is the way in which an [Exponential] kernel measures r.
type Distance int

// The distances of [Laplace], [Chordal] and [Periodic].
const (
	Euclidean Distance = iota
	Chords
	AllImages // the kernel is summed over the periodic images, and α is 1
)

// Decay returns σ, α and [Euclidean].
func (k Laplace) Decay() (sigma, alpha float64, r Distance) {
	return cmp.Or(k.Sigma, 1), cmp.Or(k.Alpha, 1), Euclidean
}

// Decay returns σ, α and [Chords].
func (k Chordal) Decay() (sigma, alpha float64, r Distance) {
	return cmp.Or(k.Sigma, 1), cmp.Or(k.Alpha, 1), Chords
}

// Decay returns σ, 1 and [AllImages].
func (k Periodic) Decay() (sigma, alpha float64, r Distance) { return cmp.Or(k.Sigma, 1), 1, AllImages }

// An ArcCosine kernel is that of an infinitely wide ReLU network with the form of [GPK], [NTK],
// [CGPK], [CNTK] or [BiasNTK]. A [Network] is not one, whatever its layers.
type ArcCosine interface {
	Kernel
	// Architecture returns the depth and the form of the network.
	Architecture() Architecture
}

// An Architecture sums up the network of an [ArcCosine] kernel.
type Architecture struct {
	Depth   int
	Tangent bool // the kernel is the NTK, and not the covariance
	Bias    bool // the input has a constant added, as in [BiasNTK]

	// The rest are zero for a fully connected network.
	Reach int // the side of one output's receptive field, before it wraps or is cut off
	Head  Head
	Pad   Padding
}

// Architecture sums up the network.
func (BiasNTK) Architecture() Architecture { return Architecture{Depth: 1, Tangent: true, Bias: true} }

// Architecture sums up the network.
func (k GPK) Architecture() Architecture { return Architecture{Depth: k.Depth} }

// Architecture sums up the network.
func (k NTK) Architecture() Architecture { return Architecture{Depth: k.Depth, Tangent: true} }

// Architecture sums up the network.
func (k CGPK) Architecture() Architecture { return k.architecture(false) }

// Architecture sums up the network.
func (k CNTK) Architecture() Architecture { return CGPK(k).architecture(true) }

func (k CGPK) architecture(tangent bool) Architecture {
	k, _ = k.resolve(anyDim)
	return Architecture{Depth: k.Depth, Tangent: tangent, Reach: k.reach(), Head: k.Head, Pad: k.Pad}
}
