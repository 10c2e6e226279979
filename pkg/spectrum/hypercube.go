package spectrum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/units"
)

// On the hypercube a pixel is a sign, and so is the product tᵢ = xᵢyᵢ. The eigenfunctions of a
// kernel K(t) are the products of x over a subset S of the pixels, and the eigenvalue of S is the
// mean of K(t)·∏ tᵢ, with i in S. These are finite sums, so their only error is rounding.

// maxWalshPixels is the largest receptive field on which a kernel is evaluated at all 2ⁿ signs.
const maxWalshPixels = 25

func (p problem) onHypercube() bool { return p.zeta == 1 }

// A signSum is a constituent on the hypercube: a constant, and terms that each read some of its pixels.
type signSum struct {
	constant float64
	terms    []signTerm
	byPixel  map[int][]signTerm // the terms that read each pixel
}

type signTerm struct {
	*signFunction
	pixels []int // increasing
}

// A signFunction is a function of some products tᵢ, with the eigenvalues that are known so far.
type signFunction struct {
	size         int
	at           func(t []float64) float64
	work         float64    // of one call
	net          *units.Net // the same function, if it is a network's
	roundings    float64    // the error of a value, in units of epsilon times the function's size
	exchangeable bool

	byDegree map[int]estimate // if it is exchangeable
	bySubset []float64        // otherwise; bit i stands for pixel i
	bound    float64          // on the rounding error of bySubset
}

// newSignSum splits a network into terms that each read one receptive field. Zero padding makes the whole
// input one window, but this way it costs only one transform for each way in which the padding cuts a
// field. Any other constituent is a single term.
func newSignSum(p problem) (*signSum, error) {
	s := &signSum{byPixel: map[int][]signTerm{}}
	if p.Net == nil || p.Symmetry >= lowered.Exchangeable {
		f, work, err := p.dotFunction()
		if err != nil {
			return nil, err
		}
		all := slices.Repeat([]float64{1}, p.pixels)
		at := func(t []float64) float64 {
			for i, pixel := range p.Field {
				all[pixel] = t[i]
			}
			return f(all)
		}
		whole := &signFunction{size: len(p.Field), at: at, work: work, roundings: p.roundings(), exchangeable: p.Symmetry >= lowered.Exchangeable}
		return s, s.add(signTerm{whole, p.Field})
	}
	constant, terms := p.Net.Terms()
	s.constant = constant
	functions := map[*units.Net]*signFunction{}
	for term := range terms {
		if size := len(term.Pixels); functions[term.Net] == nil {
			functions[term.Net] = &signFunction{
				size: size, at: term.At, work: term.Work(), net: term.Net, roundings: p.roundings(), exchangeable: term.IgnoresOrder(Degrees(0, size-1)),
			}
		}
		if err := s.add(signTerm{functions[term.Net], term.Pixels}); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// roundings bounds the error of the constituent's values, which grows with the number of its layers.
func (p problem) roundings() float64 {
	switch {
	case p.Net != nil:
		return 16 + 8*float64(p.Net.Depth)
	case p.ReLU != nil:
		return 16 + 8*float64(p.ReLU.Depth)
	}
	return 32
}

func (s *signSum) add(term signTerm) error {
	if term.size > maxWalshPixels && !term.exchangeable {
		return fmt.Errorf("spectrum: %w: a receptive field has %d pixels, and on the hypercube the limit is %d, "+
			"unless the kernel ignores their order; use fewer layers or smaller filters", ErrTooCostly, term.size, maxWalshPixels)
	}
	s.terms = append(s.terms, term)
	for _, pixel := range term.pixels {
		s.byPixel[pixel] = append(s.byPixel[pixel], term)
	}
	return nil
}

// termsHolding returns the terms that read all of f's pixels.
func (s *signSum) termsHolding(f multi.Index) []signTerm {
	if len(f.Pixels) == 0 {
		return s.terms
	}
	return slices.DeleteFunc(slices.Clone(s.byPixel[f.Pixels[0]]), func(term signTerm) bool { return !f.Within(term.pixels) })
}

func bySigns(p problem) (method, error) {
	s, err := newSignSum(p)
	if err != nil {
		return method{}, err
	}
	return method{solve: p.addModelError(s.solve), signs: s}, nil
}

func (s *signSum) solve(ctx context.Context, frequencies []multi.Index, _ float64) ([]estimate, error) {
	if err := s.prepare(ctx, frequencies); err != nil {
		return nil, err
	}
	found := make([]estimate, len(frequencies))
	for i, f := range frequencies {
		if len(f.Pixels) == 0 {
			found[i].value = s.constant
		}
		for _, term := range s.termsHolding(f) {
			found[i] = found[i].plus(term.eigenvalue(f))
		}
	}
	return found, nil
}

// prepareAll computes all the eigenvalues of every term. It asks for a subset of half the term's pixels,
// because that needs the Krawtchouk polynomial of the highest degree.
func (s *signSum) prepareAll(ctx context.Context) error {
	var halves []multi.Index
	for _, term := range s.terms {
		halves = append(halves, subset(term.pixels[:(term.size+1)/2]))
	}
	return s.prepare(ctx, halves)
}

// prepare transforms the functions that the frequencies need, if all that is affordable.
func (s *signSum) prepare(ctx context.Context, frequencies []multi.Index) error {
	var needed []*signFunction
	highest := map[*signFunction]int{} // of the Krawtchouk polynomials
	for _, f := range frequencies {
		for _, term := range s.termsHolding(f) {
			if _, ok := term.byDegree[len(f.Pixels)]; ok || term.bySubset != nil {
				continue
			}
			degree, ok := highest[term.signFunction]
			if !ok {
				needed = append(needed, term.signFunction)
			}
			highest[term.signFunction] = max(degree, min(len(f.Pixels), term.size-len(f.Pixels)))
		}
	}
	var work, kept, scratch float64
	var widest int
	for _, f := range needed {
		w, k, b := f.cost(highest[f])
		work, kept, scratch, widest = work+w, kept+k, max(scratch, b), max(widest, f.size)
	}
	job := fmt.Sprintf("summing over the signs of %d different receptive fields, of up to %d pixels,", len(needed), widest)
	if err := checkCost(ctx, work, kept+scratch, job, "use fewer layers, smaller filters or circular padding"); err != nil {
		return err
	}
	for _, f := range needed {
		var err error
		if f.exchangeable {
			err = f.sumKrawtchouk(ctx, highest[f])
		} else {
			err = f.transform(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cost returns the work of f's eigenvalues, the bytes that store them, and the bytes of scratch space.
func (f *signFunction) cost(degree int) (work, kept, scratch float64) {
	if f.exchangeable {
		size := float64(f.size)
		return min(size+1, 40*math.Sqrt(size)+1) * (f.work + 5*float64(degree)), 0, 0
	}
	points := math.Ldexp(1, f.size)
	if work = points * f.work; f.net != nil {
		work, scratch = f.net.SignsCost()
	}
	return work + 2*points*float64(f.size), 8 * points, scratch
}

func (t signTerm) eigenvalue(f multi.Index) estimate {
	if t.exchangeable {
		return t.byDegree[len(f.Pixels)]
	}
	subset := 0
	for _, pixel := range f.Pixels {
		i, _ := slices.BinarySearch(t.pixels, pixel)
		subset |= 1 << i
	}
	return estimate{value: t.bySubset[subset]}.withRounding(t.bound)
}

// transform finds the eigenvalues of all subsets, by the fast Walsh–Hadamard transform.
func (f *signFunction) transform(ctx context.Context) error {
	values, err := f.values(ctx)
	if err != nil {
		return err
	}
	floats.Scale(1/float64(len(values)), values)
	bound := epsilon * (f.roundings + float64(f.size)) * floats.Norm(values, 1)
	for half := 1; half < len(values); half *= 2 {
		for block := range slices.Chunk(values, 2*half) {
			for i, plus := range block[:half] {
				minus := block[half+i]
				block[i], block[half+i] = plus+minus, plus-minus
			}
		}
	}
	f.bySubset, f.bound = values, bound
	return ctx.Err()
}

// values returns f at all the products. Bit i of an entry's number is set where tᵢ is −1.
func (f *signFunction) values(ctx context.Context) ([]float64, error) {
	if f.net != nil {
		return f.net.AtSigns(ctx)
	}
	values, t := make([]float64, 1<<f.size), make([]float64, f.size)
	for j := range values {
		for i := range t {
			t[i] = float64(1 - 2*(j>>i&1))
		}
		values[j] = f.at(t)
		if err := cmp.Or(checkValue(values[j], t), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// sumKrawtchouk finds the eigenvalues of the subsets that hold, or leave out, up to highest of the n pixels.
//
// The function depends only on the number j of its products that are −1, which is binomial. The mean
// of ∏ tᵢ over the subsets of k pixels is the Krawtchouk polynomial Q_k(j), with Q_k(0) = 1. Its recurrence is stable
// up to k = n/2, and Q_(n−k)(j) = (−1)ʲ·Q_k(j). The mean of Q_k² is 1/C(n,k), which scales the rounding.
func (f *signFunction) sumKrawtchouk(ctx context.Context, highest int) error {
	n := float64(f.size)
	sums, mirrored := make([]float64, highest+1), make([]float64, highest+1)
	t := slices.Repeat([]float64{1}, f.size)
	var norm float64
	for j, weight := range binomialWeights(f.size) {
		if j > 0 {
			t[j-1] = -1
		}
		if weight == 0 {
			continue
		}
		value := f.at(t)
		if err := cmp.Or(checkValue(value, t[:min(len(t), maxWalshPixels)]), ctx.Err()); err != nil {
			return err
		}
		norm = math.Hypot(norm, math.Sqrt(weight)*value)
		previous, term, sign := 0.0, weight*value, float64(1-j%2*2)
		for k := range sums {
			sums[k], mirrored[k] = sums[k]+term, mirrored[k]+sign*term
			previous, term = term, ((n-2*float64(j))*term-float64(k)*previous)/(n-float64(k))
		}
	}
	f.byDegree = map[int]estimate{}
	for k := range sums {
		bound := epsilon*(f.roundings+2*float64(k)+math.Sqrt(n))*norm*math.Exp(-logBinomial(f.size, k)/2) + underflow
		f.byDegree[f.size-k] = estimate{value: mirrored[k]}.withRounding(bound)
		f.byDegree[k] = estimate{value: sums[k]}.withRounding(bound)
	}
	return nil
}

// binomialWeights returns C(n,j)/2ⁿ for each j. It works outwards from the middle, so that only the negligible ones underflow.
func binomialWeights(n int) []float64 {
	weights := make([]float64, n+1)
	for j, weight := n/2, 1.0; j >= 0 && weight > underflow; j-- {
		weights[j], weights[n-j] = weight, weight
		weight *= float64(j) / float64(n-j+1)
	}
	floats.Scale(1/floats.SumCompensated(weights), weights)
	return weights
}
