package torus

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/stable"
)

// coefficients gives the Fourier coefficients λ(n) of a periodic constituent.
// It is not safe for concurrent use.
type coefficients struct {
	// at returns λ(n) and a bound on its error, for every |nₐ| ≤ reach.
	at    func(n []int) (value, bound float64)
	reach int

	// rough, if not nil, is a cheaper form of at with about 7 digits, for whole spectra.
	rough func(n []int) (value, bound float64)

	// work, if not nil, estimates in nanoseconds what at spends on the wave
	// vectors, each taken so many times, besides a pass over each.
	work func(waves iter.Seq2[[]int, float64]) float64

	// λ(n) vanishes if any |nₐ| exceeds cutoff.
	cutoff int

	// unresolved marks coefficients whose errors are as large as the largest of them.
	unresolved bool

	// origin returns C(x, x), the sum of all the coefficients.
	origin func() float64

	// far is nil unless λ(n) ignores the order and the signs of n's entries.
	// It returns the mean of λ over the wave vectors of a large length r that
	// have j non-zero entries.
	far func(r float64, j int) float64

	// analytic marks coefficients that fall faster than any power, and so
	// depend on the direction of n too strongly for far to stand for them.
	analytic bool
}

// A Method fills in the coefficients of a constituent on patches of dim values.
type Method func(ctx context.Context, out *coefficients, c *lowered.Constituent, dim int) error

func (k Kernel) expand(ctx context.Context) (expanded, error) {
	out, zero := coefficients{reach: math.MaxInt, cutoff: math.MaxInt}, make([]float64, k.Size())
	out.origin = func() float64 { return k.Constituent.Eval(zero, zero) }
	err := k.Method(ctx, &out, k.Constituent, k.Size())
	return expanded{k, out}, err
}

// FromSeries is the [Method] of a constituent that knows its coefficients.
func FromSeries(_ context.Context, out *coefficients, c *lowered.Constituent, dim int) error {
	var own int
	if own, out.cutoff = c.Fourier.Dims(); own != dim {
		return fmt.Errorf("spectrum: the constituent's Fourier series has %d variables, and a patch has %d values", own, dim)
	}
	out.at = func(n []int) (value, bound float64) {
		value = c.Fourier.Coefficient(n)
		return value, float64(dim) * 0x1p-52 * math.Abs(value)
	}
	return nil
}

// FromImages is the [Method] of the periodised Laplacian.
func FromImages(_ context.Context, out *coefficients, c *lowered.Constituent, dim int) error {
	out.far = func(r float64, _ int) float64 {
		value, _ := periodicCoefficient(c.Decay.Sigma, dim, r)
		return value
	}
	out.at = func(n []int) (value, bound float64) { return periodicCoefficient(c.Decay.Sigma, dim, waveLength(n)) }
	return nil
}

// FromChords is the [Method] of the chordal kernel.
func FromChords(_ context.Context, out *coefficients, c *lowered.Constituent, dim int) error {
	sigma, alpha := c.Decay.Sigma, c.Decay.Alpha
	if alpha != 2 && !(alpha >= 0.02 && alpha <= 1.999) {
		return fmt.Errorf("spectrum: the chordal kernel's coefficients need alpha from 0.02 to 1.999, or 2, not %g", alpha)
	}
	if !(sigma >= 1e-12 && sigma <= 1e12) {
		return fmt.Errorf("spectrum: the chordal kernel's coefficients need sigma from 1e-12 to 1e12, not %g", sigma)
	}
	m := stable.New(2*math.Pi*sigma, alpha, 2, dim, maxRadius) // on circles of radius 1
	out.at, out.rough, out.work, out.analytic = m.Eigenvalue, m.Rough, m.Work, alpha == 2
	out.far = func(r float64, j int) float64 { return farChordal(m, dim, r, j) }
	return nil
}

// BySampling is the [Method] of a constituent that is known only by its values.
func BySampling(ctx context.Context, out *coefficients, c *lowered.Constituent, dim int) error {
	s, err := sampleCoefficients(ctx, c, dim)
	if err == nil {
		out.at, out.reach = s.at, s.side/4-1
		out.unresolved = s.floor > floats.Norm(s.dft, math.Inf(1))/2
	}
	return err
}

// waveLength returns |n|.
func waveLength(n []int) float64 {
	var sum float64
	for _, v := range n {
		sum += float64(v) * float64(v)
	}
	return math.Sqrt(sum)
}

// periodicCoefficient returns the Fourier transform of exp(−|z|/σ) in s
// dimensions at a frequency of length r,
//
//	2^s π^((s−1)/2) Γ((s+1)/2) σ^s (1 + (2πσr)²)^−(s+1)/2,
//
// which by Poisson's formula is a coefficient of its periodisation, and a bound on its error.
func periodicCoefficient(sigma float64, s int, r float64) (value, bound float64) {
	h, d := math.Hypot(1, 2*math.Pi*sigma*r), float64(s)
	base := 2 * math.SqrtPi * sigma / h
	value, roundings := math.Gamma((d+1)/2)*math.Pow(base, d)/(math.SqrtPi*h), 4*(d+4)
	if power := d * math.Log(base); s > 300 || math.Abs(power) > 700 { // a factor may be out of range
		logGamma, _ := math.Lgamma((d + 1) / 2)
		value = math.Exp(logGamma + power - math.Log(math.SqrtPi*h))
		roundings += 4 * (math.Abs(logGamma) + math.Abs(power) + math.Log(h))
	}
	return value, 0x1p-52*roundings*value + math.SmallestNonzeroFloat64
}

// farChordal replaces each factor exp(−x) Iₙ(x) of the mixture by its Gaussian limit
// with the first Edgeworth correction, averaged over directions: on the unit sphere of j
// dimensions the mean of Σnₐ⁴ is 3/(j+2). The relative error is O(r⁻⁴).
func farChordal(m *stable.Mixture, dim int, r float64, j int) float64 {
	s := float64(dim)
	var sum float64
	nodes, weights := m.RoughRule(r)
	first, _ := slices.BinarySearch(nodes, r*r/1400)
	for i := first; i < len(nodes); i++ {
		x := nodes[i]
		y := r * r / x
		correction := 1 + (3*y*y/float64(j+2)-6*y+3*s)/(24*x)
		sum += weights[i] * math.Exp(-y/2-s/2*math.Log(2*math.Pi*x)) * max(correction, 0)
	}
	return sum
}
