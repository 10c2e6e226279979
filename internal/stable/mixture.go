// Package stable computes the eigenvalues of exp(−(r/σ)^α) on a product of spheres.
// The kernel is a mixture of Gaussians, with a one-sided stable law for their
// widths, and a Gaussian is a product over the pixels. The chordal kernel on the
// torus is the case of circles.
package stable

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The exponents α that a [Mixture] takes, besides 2. The rule grows without bound toward 0 and 2.
const (
	MinAlpha = 0.001
	MaxAlpha = 1.9999
)

const (
	epsilon = 0x1p-52

	// Level 0 has roughStep, and each further level half the step of the last.
	roughStep = 1. / 4
	lastLevel = 6
	maxNodes  = 1 << 20 // of a level that is refined to
	maxCached = 1 << 23 // numbers in the rows of a level

	// tolerance is the relative error of a rule that needs no refining.
	tolerance = 1e-11
)

// A Mixture is the kernel on pixels whose dot products are tₐ, written as
//
//	exp(−(r/σ)^α) = Σᵢ weightᵢ Πₐ exp(−xᵢ(1 − tₐ)),   r² = Σₐ 2(1 − tₐ).
//
// An eigenvalue is the same sum of products of eigenvalues on one sphere. Every
// term is positive, so a small one is as accurate as a large one, and idle pixels
// cost nothing. It is not safe for concurrent use.
type Mixture struct {
	alpha, order float64 // the order is ζ/2 − 1
	pixels       int
	x0           float64 // x where the stable variable is 1
	margin       float64 // nodes past margin·(1+|k|²+x₀) do not matter
	radius       float64

	law    stableDensity
	levels [lastLevel + 1]*level
	terms  []float64
}

// A level is the mixture with one step.
type level struct {
	x, weights []float64
	// rows holds at k > 0 the Gaussians' eigenvalues of degree k, and at −n ≤ 0 the
	// weights times the factor of n idle pixels, at as many nodes as were needed.
	rows   map[int][]float64
	cached int
}

// New returns the mixture for pixels of zeta channels, and for multi-indices whose
// Euclidean length is at most radius.
func New(sigma, alpha float64, zeta, pixels int, radius float64) *Mixture {
	// Past its peak near x = |k|², the summand falls as x^−(pixels+α)/2 or faster.
	margin := math.Exp(1 + 72/(float64(pixels)+alpha))
	return &Mixture{
		alpha: alpha, order: float64(zeta)/2 - 1, pixels: pixels,
		x0: 2 / (sigma * sigma), margin: margin, radius: radius, law: newStableDensity(alpha / 2),
	}
}

func (m *Mixture) level(i int) *level {
	if m.levels[i] == nil {
		top := math.Log(m.margin * (1 + (1+m.radius*m.radius)/m.x0))
		x, weights := m.law.rule(math.Ldexp(roughStep, -i), top)
		for j, t := range x {
			x[j] = m.x0 * math.Exp(t/2) * math.Exp(t/2) // exp(t) alone may underflow
		}
		m.levels[i] = &level{x: x, weights: weights, rows: map[int][]float64{}}
	}
	return m.levels[i]
}

// nodes returns how many nodes of l matter for multi-indices of length r.
func (m *Mixture) nodes(l *level, r float64) int {
	n, _ := slices.BinarySearch(l.x, m.margin*(1+r*r+m.x0))
	return n
}

// RoughRule returns the increasing nodes x and the weights with which [Mixture.Rough]
// serves multi-indices of length r.
func (m *Mixture) RoughRule(r float64) (x, weights []float64) {
	l := m.level(0)
	n := m.nodes(l, r)
	return l.x[:n], l.weights[:n]
}

// Rough is [Mixture.Eigenvalue] with one coarse rule, which gives about seven digits on a few pixels.
func (m *Mixture) Rough(degrees []int) (value, bound float64) {
	value, bound = m.sum(m.level(0), degrees)
	return value, bound + m.rounding(value)
}

// Eigenvalue returns the eigenvalue for the given degrees, and a bound on its error.
// Their signs and order do not matter, and those that are zero may be left out.
func (m *Mixture) Eigenvalue(degrees []int) (value, bound float64) {
	value, bound, _ = m.refine(degrees)
	return value, bound + m.rounding(value)
}

// refine halves the step until it resolves the summand, which is a narrow peak if
// the pixels are many or the degrees high. It returns the level that did.
func (m *Mixture) refine(degrees []int) (value, bound float64, l *level) {
	for i := 1; ; i++ {
		l = m.level(i)
		value, bound = m.sum(l, degrees)
		if bound <= tolerance*value+m.rounding(value) || i == lastLevel || 2*len(l.x) > maxNodes {
			return value, bound, l
		}
	}
}

// Work estimates in nanoseconds the cost of the eigenvalues of the multi-indices,
// each taken so many times. It computes two of them, to learn how fine a rule they need.
func (m *Mixture) Work(indices iter.Seq2[[]int, float64]) float64 {
	var count, active, entries float64
	var longest []int
	distinct := map[int]bool{}
	for degrees, times := range indices {
		for _, k := range degrees {
			if k != 0 {
				active, entries, distinct[max(k, -k)] = active+times, entries+1, true
			}
		}
		if count += times; length(degrees) > length(longest) {
			longest = degrees
		}
	}
	const row = 150 // the cost of a node of a row
	rows, r := float64(len(distinct)), length(longest)
	nodes := float64(m.nodes(m.level(1), r))
	for _, degrees := range [][]int{nil, longest} {
		if row*nodes*rows < 1e9 {
			if _, _, l := m.refine(degrees); l != m.level(1) {
				nodes = max(nodes, 2*float64(m.nodes(l, r))) // the coarser levels come first
			}
		}
	}
	if rows*nodes > maxCached {
		rows = max(rows, entries/2)
	}
	return (nodes + 50) * (row*rows + 3*count + active)
}

func length(degrees []int) float64 {
	var sum float64
	for _, k := range degrees {
		sum += float64(k) * float64(k)
	}
	return math.Sqrt(sum)
}

// sum returns an eigenvalue by one rule, and the error of the rule.
func (m *Mixture) sum(l *level, degrees []int) (value, bound float64) {
	nodes, idle := m.nodes(l, length(degrees)), m.pixels
	for _, k := range degrees {
		if k != 0 {
			idle--
		}
	}
	m.terms = append(m.terms[:0], m.row(l, -idle, nodes)...)
	for _, k := range degrees {
		if k != 0 {
			floats.Mul(m.terms, m.row(l, max(k, -k), nodes))
		}
	}
	var parts [4]float64
	for i, term := range m.terms {
		parts[i%4] += term
	}
	if value = floats.Sum(parts[:]); value == 0 || len(l.x) == 1 {
		return value, 0
	}
	// The rule on every other node errs by far more than the whole, unless a peak
	// lies midway between two nodes. The rules on every fourth node show a peak
	// wherever it lies, and their relative error is the fourth root of the whole's.
	half := math.Abs(parts[0] - parts[1] + parts[2] - parts[3])
	quarter := math.Hypot(parts[0]-parts[2], parts[1]-parts[3]) / value
	return value, half + 4*quarter*quarter*quarter*value + 1024*m.terms[nodes-1]
}

// row returns l.rows[key] at the first nodes.
func (m *Mixture) row(l *level, key, nodes int) []float64 {
	row := l.rows[key]
	if len(row) >= nodes {
		return row[:nodes]
	}
	if l.cached > maxCached {
		clear(l.rows)
		l.cached = 0
	}
	l.cached += nodes - len(row) + 8
	row = slices.Grow(row, nodes-len(row))
	for i := len(row); i < nodes; i++ {
		if key > 0 {
			row = append(row, math.Exp(logGaussian(m.order, float64(key), l.x[i])))
		} else {
			row = append(row, l.weights[i]*math.Exp(float64(-key)*logGaussian(m.order, 0, l.x[i])))
		}
	}
	l.rows[key] = row
	return row
}

// rounding bounds the rounding error of an eigenvalue: that of each pixel's factor,
// and that of the nodes, which an exponential magnifies by its logarithm.
func (m *Mixture) rounding(value float64) float64 {
	const underflow = 1e-300
	factor := 1e-12 + 16*epsilon*m.order*math.Log(m.order+2)
	node := 4 * epsilon * (4 + math.Abs(math.Log(m.x0)) + 1/m.alpha)
	return (float64(m.pixels+1)*factor+node*math.Abs(math.Log(value+underflow)))*value + underflow
}
