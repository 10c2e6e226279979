// Package hermite expands an activation σ in Hermite polynomials, at any variance.
//
// With z standard normal, let dₙ(a) be the coefficient of σ′(√a·z) on the nth orthonormal
// polynomial, eₙ = dₙ/√(n+1), and m(a) the mean of σ(√a·z). For Gaussians with the variances
// a and b, the covariance c and the correlation ρ, Mehler's formula gives
//
//	E σ(u)σ(v) = m(a)·m(b) + c·P(ρ)    E σ′(u)σ′(v) = P(ρ) + ρ·P′(ρ)    P(ρ) = Σ eₙ(a)·eₙ(b)·ρⁿ.
//
// The even and the odd n are stored separately, since most activations have only one kind. If a series has not
// converged by its last term, that term is given all the remaining mean square of the slope. The second mean is
// then exact for equal inputs, and the kernel stays positive semi-definite.
package hermite

import (
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/layer"
)

const (
	// converged is the fraction of the slope's mean square that a series may leave out and stop.
	converged = 1e-13
	// maxTail is the fraction that may remain at the last term. A kink leaves 2% at degree 256.
	maxTail = 0.05
)

// A Table gives an activation's coefficients. It is safe for concurrent use.
//
// They are smooth in the logarithm of the variance. So the table integrates them at the
// Chebyshev points of each half octave that is asked for, and interpolates.
type Table struct {
	f layer.Activation
	// MaxTerms is the greatest number of even and of odd coefficients.
	MaxTerms [2]int
	pieces   *sync.Map // from a half octave's number to a func() (*piece, error)
}

// newTable returns a table that has computed no coefficient yet.
func newTable(f layer.Activation, degree int) *Table {
	t := &Table{f: f, MaxTerms: [2]int{1, 0}, pieces: new(sync.Map)}
	// The probes reach 2e5, past the end of the integrals at the largest variance. They only
	// suggest which terms can be left out: integrate makes sure of it.
	const probes = 190
	for i := range probes {
		z := 0.003 * math.Pow(1.1, float64(i))
		up, down, first := f.Slope(z), f.Slope(-z), f.Slope(0.003)+f.Slope(-0.003)
		for parity, part := range [2]float64{up + down - first, up - down} {
			if !(math.Abs(part) <= 1e-14*(math.Abs(up)+math.Abs(down)+math.Abs(first))) {
				t.MaxTerms[parity] = degree / 2
			}
		}
	}
	return t
}

// A Series is the expansion at one variance.
type Series struct {
	Mean float64
	// Terms are the eₙ of even and of odd n, as far as they matter.
	Terms [2][]float64
}

// Expect evaluates the formulas of the package comment at the correlation rho. It returns m(a)·m(b), P(ρ) and the
// mean of the slopes. The mean of the values is means + c·p.
func Expect(x, y *Series, rho float64) (means, p, slopes float64) {
	var value, derivative [2]float64 // of each kind's polynomial in ρ²
	for parity, a := range x.Terms {
		b := y.Terms[parity]
		for n := min(len(a), len(b)) - 1; n >= 0; n-- {
			derivative[parity] = derivative[parity]*rho*rho + value[parity]
			value[parity] = value[parity]*rho*rho + a[n]*b[n]
		}
	}
	p, slopes = Combine(rho, value[0], derivative[0], value[1], derivative[1])
	return x.Mean * y.Mean, p, slopes
}

// Combine returns P and P + ρP′, where P(ρ) = E(ρ²) + ρ·O(ρ²), from E, O and their derivatives.
func Combine(rho, even, evenSlope, odd, oddSlope float64) (p, slopes float64) {
	p = even + rho*odd
	return p, p + rho*(odd+2*rho*(evenSlope+rho*oddSlope))
}

const points = 12

// A piece holds the expansions at the Chebyshev points of a half octave, all of one length.
type piece [points]expansion

// chebyshev has the points in (0, 1), and their barycentric weights.
var chebyshev = func() (c struct{ at, weight [points]float64 }) {
	for i := range points {
		sin, cos := math.Sincos(math.Pi * (float64(i) + 0.5) / points)
		c.at[i], c.weight[i] = (1-cos)/2, sin*float64(1-i%2*2)
	}
	return c
}()

// At sets s to the expansion at a finite variance, reusing its storage. It fails if the
// activation is too steep there for the table's degree, or if its slope is not its derivative.
func (t *Table) At(s *Series, variance float64) error {
	s.Mean, s.Terms[0], s.Terms[1] = 0, s.Terms[0][:0], s.Terms[1][:0]
	if variance <= 0 {
		s.Mean, s.Terms[0] = t.f.At(0), append(s.Terms[0], t.f.Slope(0))
		return nil
	}
	position := 2 * math.Log2(variance)
	number := math.Floor(position)
	p, err := t.piece(number)
	if err != nil {
		return err
	}
	var weights [points]float64
	for i, at := range chebyshev.at {
		weights[i] = chebyshev.weight[i] / (position - number - at + 0x1p-200)
	}
	floats.Scale(1/floats.Sum(weights[:]), weights[:])
	for i := range p {
		s.Mean += weights[i] * p[i].mean
	}
	for parity := range s.Terms {
		s.Terms[parity] = append(s.Terms[parity], make([]float64, len(p[0].d[parity]))...)
		d := s.Terms[parity]
		var energy float64
		for i := range p {
			floats.AddScaled(d, weights[i], p[i].d[parity])
			energy += weights[i] * p[i].energy[parity]
		}
		if last := len(d) - 1; last > 0 && len(d) == t.MaxTerms[parity] {
			d[last] = math.Sqrt(max(0, energy-floats.Dot(d[:last], d[:last])))
		}
		floats.Mul(d, inverseRoots()[parity][:len(d)])
	}
	return nil
}

// maxDegree is the greatest degree of a table.
const maxDegree = 2048

// inverseRoots are 1/√(n+1), for even and for odd n.
var inverseRoots = sync.OnceValue(func() (r [2][]float64) {
	for n := range maxDegree {
		r[n%2] = append(r[n%2], 1/math.Sqrt(float64(n+1)))
	}
	return r
})

func (t *Table) piece(number float64) (*piece, error) {
	get, ok := t.pieces.Load(number)
	if !ok {
		get, _ = t.pieces.LoadOrStore(number, sync.OnceValues(func() (*piece, error) { return t.integrate(number) }))
	}
	return get.(func() (*piece, error))()
}

func (t *Table) integrate(number float64) (*piece, error) {
	var p piece
	var longest [2]int
	for i, at := range chebyshev.at {
		variance := math.Exp2((number + at) / 2)
		r, err := newRule(t.f, math.Sqrt(variance), 2*max(t.MaxTerms[0], t.MaxTerms[1]))
		if err != nil {
			return nil, err
		}
		p[i] = r.expand(t.MaxTerms)
		for parity, d := range p[i].d {
			longest[parity] = max(longest[parity], len(d))
		}
		if p[i].hasUnexpectedTerms(t.MaxTerms) {
			return nil, fmt.Errorf("at a variance of %.2g its slope has a feature too narrow for its Hermite series; give it the method Expect of layer.ClosedForm", variance)
		}
		if tail := p[i].tail(); tail > maxTail {
			return nil, fmt.Errorf("at a variance of %.2g it is too steep for its Hermite series, which misses %.0f%% of its slope; "+
				"scale the inputs down, lower w, or put norm before it", variance, 100*tail)
		}
	}
	for i := range p {
		for parity, d := range p[i].d {
			p[i].d[parity] = append(d, make([]float64, longest[parity]-len(d))...)
		}
	}
	return &p, nil
}
