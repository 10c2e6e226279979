package torus

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Steps of the rule behind the chordal coefficients: the fine one gives about
// 12 digits, and the coarse one, for whole spectra, about 7.
const (
	fineStep   = 1. / 8
	coarseStep = 1. / 4
)

// coefficients gives the Fourier coefficients λ(n) of a periodic constituent.
// It is not safe for concurrent use.
type coefficients struct {
	// at returns λ(n) and a bound on its error, for every |nₐ| ≤ reach.
	at    func(n []int) (value, bound float64)
	reach int

	// λ(n) vanishes if any |nₐ| exceeds cutoff.
	cutoff int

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

// newCoefficients returns the coefficients of the resolved constituent c on
// patches of dim values.
func newCoefficients(ctx context.Context, c kernel.Kernel, dim int, step float64) (coefficients, error) {
	out := coefficients{reach: math.MaxInt, cutoff: math.MaxInt}
	out.origin = func() float64 { return c.Eval(make([]float64, dim), make([]float64, dim)) }
	if series, ok := capability.Of[kernel.FourierSeries](c); ok {
		var own int
		if own, out.cutoff = series.Dims(); own != dim {
			return out, fmt.Errorf("spectrum: the constituent's Fourier series has %d variables, and a patch has %d values", own, dim)
		}
		out.at = func(n []int) (value, bound float64) {
			value = series.Coefficient(n)
			return value, float64(dim) * 0x1p-52 * math.Abs(value)
		}
		return out, nil
	}
	sigma, alpha, distance := 0.0, 0.0, kernel.Euclidean
	if e, ok := capability.Of[kernel.Exponential](c); ok {
		sigma, alpha, distance = e.Decay()
	}
	switch {
	case distance == kernel.AllImages && alpha == 1:
		out.far = func(r float64, _ int) float64 { return periodicCoefficient(sigma, dim, r) }
		out.at = func(n []int) (value, bound float64) {
			value = periodicCoefficient(sigma, dim, waveLength(n))
			return value, float64(dim+4)*0x1p-50*value + math.SmallestNonzeroFloat64
		}
	case distance == kernel.Chords:
		if alpha != 2 && !(alpha >= 0.02 && alpha <= 1.999) {
			return out, fmt.Errorf("spectrum: the chordal kernel's coefficients need alpha from 0.02 to 1.999, or 2, not %g", alpha)
		}
		if !(sigma >= 1e-12 && sigma <= 1e12) {
			return out, fmt.Errorf("spectrum: the chordal kernel's coefficients need sigma from 1e-12 to 1e12, not %g", sigma)
		}
		m := newChordalMixture(sigma, alpha, dim, step)
		out.at, out.far, out.analytic = m.at, m.far, alpha == 2
	default:
		s, err := sampleCoefficients(ctx, c, dim)
		if err != nil {
			return out, err
		}
		out.at, out.reach = s.at, s.side/4-1
	}
	return out, nil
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
// which by Poisson's formula is a coefficient of its periodisation.
func periodicCoefficient(sigma float64, s int, r float64) float64 {
	h := math.Hypot(1, 2*math.Pi*sigma*r)
	return math.Gamma(float64(s+1)/2) * math.Pow(2*math.SqrtPi*sigma/h, float64(s)) / (math.SqrtPi * h)
}

// chordalMixture writes the chordal kernel as a mixture of product kernels,
//
//	exp(−(r/σ)^α) = Σᵢ weightᵢ Πₐ exp(−xᵢ(1 − cos 2πzₐ)),
//
// so that λ(n) = Σᵢ weightᵢ Πₐ exp(−xᵢ) I_nₐ(xᵢ). Every term is positive, so
// a small coefficient is as accurate as a large one, and the cost is linear in
// the size of a patch, where that of a Fourier transform is exponential.
type chordalMixture struct {
	dim        int
	x, weights []float64
	margin     float64           // nodes past margin·(|n|²+x₀) do not matter
	x0         float64           // x where the stable variable is 1
	bessel     map[int][]float64 // by order, at as many nodes as were needed
	terms      []float64
}

func newChordalMixture(sigma, alpha float64, dim int, step float64) *chordalMixture {
	m := &chordalMixture{dim: dim, x0: 1 / (2 * math.Pi * math.Pi * sigma * sigma), bessel: map[int][]float64{}}
	// Past its peak near x = |n|², the summand falls as x^−(dim+α)/2.
	m.margin = math.Exp(1 + 72/(float64(dim)+alpha))
	m.x, m.weights = stableRule(alpha/2, step, math.Log(m.margin*(1+maxRadius*maxRadius/m.x0)))
	for i, t := range m.x {
		m.x[i] = m.x0 * math.Exp(t)
	}
	return m
}

// nodes returns how many nodes matter for wave vectors of length r.
func (m *chordalMixture) nodes(r float64) int {
	n, _ := slices.BinarySearch(m.x, m.margin*(1+r*r+m.x0))
	return n
}

// at returns λ(n). The bound is the distance from the rule on every other
// node, whose error is far the larger, plus the error of the Bessel functions.
func (m *chordalMixture) at(n []int) (value, bound float64) {
	m.terms = append(m.terms[:0], m.weights[:m.nodes(waveLength(n))]...)
	for _, v := range n {
		v = max(v, -v)
		row := m.bessel[v]
		if len(row) < len(m.terms) {
			if len(m.bessel) > 4096 {
				clear(m.bessel)
			}
			for _, x := range m.x[len(row):len(m.terms)] {
				row = append(row, scaledBessel(float64(v), x))
			}
			m.bessel[v] = row
		}
		floats.Mul(m.terms, row[:len(m.terms)])
	}
	var halves [2]float64
	for i, term := range m.terms {
		halves[i%2] += term
	}
	value = halves[0] + halves[1]
	bound = float64(m.dim+1)*1e-12*value + 0x1p-1022
	if len(m.x) > 1 {
		bound += math.Abs(halves[0] - halves[1])
	}
	return value, bound
}

// far replaces each exp(−x) Iₙ(x) by its Gaussian limit with the first
// Edgeworth correction, averaged over directions: on the unit sphere of j
// dimensions the mean of Σnₐ⁴ is 3/(j+2). The relative error is O(r⁻⁴).
func (m *chordalMixture) far(r float64, j int) float64 {
	s := float64(m.dim)
	var sum float64
	first, _ := slices.BinarySearch(m.x, r*r/1400)
	for i, end := first, m.nodes(r); i < end; i++ {
		x := m.x[i]
		y := r * r / x
		correction := 1 + (3*y*y/float64(j+2)-6*y+3*s)/(24*x)
		sum += m.weights[i] * math.Exp(-y/2-s/2*math.Log(2*math.Pi*x)) * max(correction, 0)
	}
	return sum
}
