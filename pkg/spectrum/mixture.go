package spectrum

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
)

// A mixture is the EqNet kernel of depth 2, whose top layer sees the mean u of
// g = κ1(t_i) over its pixels. The arc-cosine kernels are mixtures of exponentials,
//
//	κ0(u) = 1/2       + 2/π² ∫ K0(s) sinh(su)/s ds
//	κ1(u) = 1/π + u/2 + 2/π² ∫ K0(s) (cosh(su) − 1)/s² ds
//
// over s > 0, and exp(su) is a product over the pixels. So an eigenvalue is one
// integral over s of products of eigenvalues on one sphere, however many pixels
// there are, and Rodrigues' formula gives those without cancellation.
type mixture struct {
	zeta, pixels int
	tangent      bool
}

func byExponentials(p problem) (method, error) {
	top := mixture{zeta: p.zeta, pixels: len(p.Field), tangent: p.Net.Tangent}
	return method{solve: p.addModelError(p.onField(func(ctx context.Context, frequencies []multi.Index, _ float64) ([]estimate, error) {
		found, err := top.solve(ctx, frequencies)
		return p.timesVariance(found), err
	}))}, nil
}

// An exponential is exp(x·g − |x|), with x = ±s/pixels, at a node of the integral over s.
type exponential struct {
	x, s, weight float64
	odd          bool // the node is not in the rule of twice the step
	last         bool

	plain    []estimate // eigenvalues by degree
	weighted []estimate // the same, after multiplying by the first layer's NTK
	excess   estimate   // for |x| < 1, the mean of exp(x·g) − 1
}

func (m mixture) solve(ctx context.Context, frequencies []multi.Index) ([]estimate, error) {
	top, active := 0, 0
	for _, f := range frequencies {
		for _, degree := range f.Degrees {
			top, active = max(top, degree), active+1
		}
	}
	work := func(nodes []exponential) float64 {
		n := float64(top + 1)
		return float64(len(nodes)) * ((300+12*n)*(60+25*n+n*n/2) + 30*float64(active+3*len(frequencies)))
	}
	job := fmt.Sprintf("a spectrum of depth 2 up to degree %d on a pixel", top)
	if err := refusal.CheckWork(ctx, work(m.nodes(top, 1.0/8)), job, "ask for fewer or lower degrees"); err != nil {
		return nil, err
	}
	var layer [2][]estimate // the first layer's covariance and NTK
	for i := range layer {
		var err error
		if layer[i], err = fromProfile(ctx, relu{depth: 1, tangent: i == 1}, m.zeta, Degrees(0, top)); err != nil {
			return nil, err
		}
	}
	found := slices.Repeat([]estimate{unknown}, len(frequencies))
	// The integrand narrows as the total degree grows.
	for step, settled := 1.0/8, false; !settled && step > 1.0/100; step /= 2 {
		nodes := m.nodes(top, step)
		if work(nodes) > refusal.Budget(ctx) {
			break
		}
		if err := m.tabulate(ctx, nodes, top); err != nil {
			return nil, err
		}
		settled = true
		for i, f := range frequencies {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			e, stepError := m.integral(nodes, f.Degrees)
			e = e.plus(m.linear(layer, f.Degrees))
			settled = settled && stepError <= 1e-8*e.value+e.err
			found[i] = found[i].better(estimate{e.value, e.err + stepError})
		}
	}
	return found, nil
}

// nodes returns the trapezoidal rule in v, where s = exp(v − exp(−v)). The weights
// include 2/π² and the factor eˢ that the exponentials leave out.
func (m mixture) nodes(top int, step float64) (nodes []exponential) {
	// Past the onset every exponential is a narrow peak at t = 1, and the
	// integrand falls like a power of s.
	q := float64(m.pixels)
	onset := math.Log(q * float64(top*top+m.zeta+8))
	end := onset + 1 + 30/(0.5+q*float64(m.zeta-1)/2)
	for i, v := 0, -3.75; v < end; i, v = i+1, v+step {
		s := math.Exp(v - math.Exp(-v))
		e := exponential{x: s / q, s: s, odd: i%2 == 1, last: v+step >= end}
		e.weight = 2 / (math.Pi * math.Pi) * scaledBesselK0(s) * s * (1 + math.Exp(-v)) * step
		nodes = append(nodes, e)
		if s < 200 { // exp(−su − s) is negligible beyond
			e.x = -e.x
			nodes = append(nodes, e)
		}
	}
	return nodes
}

// scaledBesselK0 returns eˢ·K0(s), the integral of exp(−s(cosh u − 1)) over u > 0.
func scaledBesselK0(s float64) float64 {
	step, sum := 0.6/math.Sqrt(s+9), 0.5
	for i, term := 1.0, 1.0; term > epsilon/100; i++ {
		sinh := math.Sinh(i * step / 2)
		term = math.Exp(-2 * s * sinh * sinh)
		sum += term
	}
	return step * sum
}

// tabulate fills in the eigenvalues of the exponentials, up to degree top.
func (m mixture) tabulate(ctx context.Context, nodes []exponential, top int) error {
	size, rows := top+1, 2 // the excess takes a whole row, since rodrigues needs rows of one size
	if m.tangent {
		rows++
	}
	layer := relu{depth: 1, tangent: m.tangent}
	functions := func(dst []float64, a angle) {
		clear(dst)
		step, ratio := a.steps()
		g, tangent := layer.expand(a, step, top)
		gap, slopes, reversed := a.gapAfterReLU(), reversedSlopes(g.Coefficients()), tangent.Coefficients()
		slices.Reverse(reversed)
		for i, e := range nodes {
			row := dst[i*rows*size:]
			constant := -e.x * gap
			if e.x < 0 {
				constant = e.x * (2 - gap)
			}
			if constant < -800-4*float64(top) {
				continue
			}
			if math.Abs(e.x) < 1 {
				row[size] = math.Expm1(e.x * (1 - gap))
			}
			plain := row[:size]
			expSeries(plain, constant, e.x, slopes)
			if m.tangent {
				weighted := row[2*size : 3*size]
				for k := range weighted {
					weighted[k] = floats.Dot(plain[:k+1], reversed[top-k:])
				}
				rescale(weighted, ratio)
			}
			rescale(plain, ratio)
		}
	}
	v := averager{
		zeta: m.zeta, size: len(nodes) * rows * size, functions: functions,
		finest: min(1, 4/math.Sqrt(math.Abs(nodes[len(nodes)-1].x))), tolerance: 1e-10,
	}
	table, err := rodrigues(ctx, v, size, layer.roundings())
	if err != nil {
		return err
	}
	for i := range nodes {
		row := table[i*rows*size : (i+1)*rows*size]
		nodes[i].plain, nodes[i].excess, nodes[i].weighted = row[:size], row[size], row[2*size:]
	}
	return nil
}

// linear returns the part of an eigenvalue that comes from outside the integrals.
func (m mixture) linear(layer [2][]estimate, degrees []int) (e estimate) {
	if len(degrees) > 1 {
		return e
	}
	degree, weight := 0, 0.5
	if len(degrees) == 1 {
		degree, weight = degrees[0], 0.5/float64(m.pixels)
	} else {
		e.value = 1 / math.Pi
	}
	e = e.plus(layer[0][degree].scaled(weight))
	if m.tangent {
		e = e.plus(layer[1][degree].scaled(weight))
	}
	return e
}

// integral returns the part of an eigenvalue that comes from the integrals. It returns the error of the
// trapezoidal rule separately, estimated from the rule of twice the step.
func (m mixture) integral(nodes []exponential, degrees []int) (sum estimate, stepError float64) {
	var alternating float64
	q := float64(m.pixels)
	for _, e := range nodes {
		product, withTangent := m.products(e, degrees)
		if len(degrees) == 0 { // subtract the 1 in cosh − 1
			if math.Abs(e.x) < 1 && e.s < 1 {
				d := math.Expm1(q * math.Log1p(e.excess.value))
				product = estimate{d, 3*q*e.excess.err + 4*epsilon*math.Abs(d)}.scaled(math.Exp(-e.s))
			} else if e.x > 0 {
				product.value -= 2 * math.Exp(-e.s)
			}
		}
		term := product.scaled(e.weight / (2 * e.s * e.s)).
			plus(withTangent.scaled(math.Copysign(e.weight/(2*e.s*q), e.x)))
		sum = sum.plus(term)
		if e.odd {
			alternating -= term.value
		} else {
			alternating += term.value
		}
		if e.last {
			sum.err += 64 * math.Abs(term.value)
		}
	}
	// Halving the step squares the relative error, at least. This assumes less.
	coarse := math.Abs(alternating)
	return sum, coarse * min(1, math.Sqrt(coarse/(math.Abs(sum.value)+underflow)))
}

// products returns the eigenvalue of the product of e over the pixels, and that of
// the product times the sum of the pixels' NTKs. The second is the derivative of the
// first when each factor f becomes f·(1 + εT), and follows Leibniz's rule.
func (m mixture) products(e exponential, degrees []int) (product, withTangent estimate) {
	product.value = 1
	if idle := float64(m.pixels - len(degrees)); idle > 0 {
		mean := e.plain[0]
		rest := math.Pow(mean.value, idle-1)
		product = estimate{rest, math.Pow(mean.value+mean.err, idle-1) - rest}
		if m.tangent {
			withTangent = product.times(e.weighted[0]).scaled(idle)
		}
		product = product.times(mean)
	}
	for _, degree := range degrees {
		if m.tangent {
			withTangent = withTangent.times(e.plain[degree]).plus(product.times(e.weighted[degree]))
		}
		product = product.times(e.plain[degree])
	}
	return product, withTangent
}
