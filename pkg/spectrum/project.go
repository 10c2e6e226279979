package spectrum

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
)

// Limits of a projection.
const (
	maxGridPoints = 1 << 21 // calls of the function
	maxBasisTable = 1 << 22 // values of one pixel's basis on its grid
	maxProjected  = 512     // the degree
	checkPoints   = 1024    // random points that measure what it misses
	maxUnresolved = 0.25    // the share of the function's variance that it may miss
)

// An expansion is a function of a few pixels, in products of one basis function a pixel.
type expansion struct {
	pixels       []int
	basis        basis
	degree       int
	coefficients []complex128 // the last pixel's function varies fastest
	products     [][]int      // set instead of coefficients for a sum of products of coordinates: those of each term

	outside    float64       // the power that has no coefficient
	unresolved float64       // the mean square of the function less its projection
	negligible float64       // a power that rounding could account for
	beyond     []multi.Index // the lowest frequencies above the degree, if any power is unresolved
}

// project expands f, on an input of so many pixels, by a product rule. The degree grows until the
// expansion is exact or the grid reaches its limit. Aliasing does not show on the grid itself, so the
// residual is measured at random points.
func project(ctx context.Context, f *lowered.Target, inputPixels int, b basis) (p expansion, err error) {
	p = expansion{pixels: f.Reads, basis: b}
	if f.Terms != nil && !b.waves {
		p.products = f.Terms
		return p, nil
	}
	if p.pixels == nil || inputPixels == 1 {
		p.pixels = Degrees(0, inputPixels-1)
	}
	n := float64(len(p.pixels))
	fits := func(degree int) bool {
		points, functions := b.size(degree)
		return degree <= b.highest() && math.Pow(points, n) <= b.maxPoints && points*functions <= maxBasisTable
	}
	if !fits(1) {
		return p, fmt.Errorf("spectrum: %w: a function of %d pixels of %d values is too wide to be projected; list the few pixels that it reads",
			ErrTooCostly, len(p.pixels), b.channels)
	}
	input := make([]float64, inputPixels*b.channels)
	at := func(pixel func(i int) []float64) float64 {
		for i, position := range p.pixels {
			copy(input[position*b.channels:], pixel(i))
		}
		return f.Value(input)
	}
	rng, probes, want := rand.New(rand.NewPCG(1, 1)), make([]*mat.Dense, len(p.pixels)), make([]float64, checkPoints)
	for i := range probes {
		probes[i] = b.sample(rng, checkPoints)
	}
	for z := range want {
		want[z] = at(func(i int) []float64 { return probes[i].RawRowView(z) })
	}

	var coefficients []float64
	var power float64
	for more := true; more; more = fits(p.degree+1) && p.unresolved > 1e-20*power {
		for goal := max(2, 2*p.degree); p.degree < goal && fits(p.degree+1); {
			p.degree++
		}
		if coefficients, power, err = p.transform(ctx, at); err != nil {
			return p, err
		}
		got, err := p.evaluate(ctx, coefficients, probes)
		if err != nil {
			return p, err
		}
		if p.unresolved = math.Pow(floats.Distance(got, want, 2), 2) / checkPoints; finite.Index([]float64{p.unresolved, power}) >= 0 {
			return p, fmt.Errorf("spectrum: %v has a value that is not finite, or whose square is not", f.Text)
		}
	}
	p.negligible = 1e-24 * power
	if p.unresolved <= 1e-20*power {
		p.unresolved = 0
	} else if variance := power - coefficients[0]*coefficients[0]; p.unresolved > maxUnresolved*variance {
		return p, fmt.Errorf("%w for %v: on %d pixels it can be projected up to degree %d, which leaves a mean square of %.2g unresolved, beside a variance of %.2g",
			ErrUnknown, f.Text, len(p.pixels), p.degree, p.unresolved, max(0, variance))
	} else {
		p.outside = max(0, power-floats.Dot(coefficients, coefficients))
		for _, pixel := range p.pixels { // some kernels have no odd degrees, or no even ones
			p.beyond = append(p.beyond, multi.New([]int{pixel}, []int{p.degree + 1}), multi.New([]int{pixel}, []int{p.degree + 2}))
		}
	}
	p.coefficients = make([]complex128, len(coefficients))
	for i, c := range coefficients {
		p.coefficients[i] = complex(c, 0)
	}
	if b.waves {
		toPlaneWaves(p.coefficients, 2*p.degree+1)
	}
	return p, nil
}

// transform returns the coefficients of a function, and its mean square, on the grid of p's degree.
func (p *expansion) transform(ctx context.Context, at func(pixel func(i int) []float64) float64) (coefficients []float64, power float64, err error) {
	points, weights, err := p.basis.grid(p.degree)
	if err != nil {
		return nil, 0, err
	}
	table, err := p.basis.table(points, p.degree)
	if err != nil {
		return nil, 0, err
	}
	for i, w := range weights {
		floats.Scale(w, table.RawRowView(i))
	}
	var values []float64
	for node := range odometer(slices.Repeat([]int{len(weights)}, len(p.pixels))) {
		if len(values)%1024 == 0 && ctx.Err() != nil {
			return nil, 0, ctx.Err()
		}
		value := at(func(i int) []float64 { return points.RawRowView(node[i]) })
		term := value * value
		for _, i := range node {
			term *= weights[i]
		}
		values, power = append(values, value), power+term
	}
	for range p.pixels { // each product sums over the first axis, and puts the new one last
		values = linalg.Product(mat.NewDense(len(weights), len(values)/len(weights), values).T(), table).RawMatrix().Data
	}
	return values, power, ctx.Err()
}

// evaluate sums the expansion at some points, given for each pixel as the rows of a matrix.
func (p *expansion) evaluate(ctx context.Context, coefficients []float64, probes []*mat.Dense) (values []float64, err error) {
	if len(probes) == 0 {
		return slices.Repeat(coefficients, checkPoints), nil
	}
	tables := make([]*mat.Dense, len(probes))
	for i := range tables {
		if tables[i], err = p.basis.table(probes[i], p.degree); err != nil {
			return nil, err
		}
	}
	const block = 16
	_, n := tables[0].Dims()
	all := mat.NewDense(n, len(coefficients)/n, coefficients)
	for top := 0; top < checkPoints && ctx.Err() == nil; top += block {
		partial := linalg.Product(tables[0].Slice(top, top+block, 0, n), all)
		for z := range block {
			rest := partial.RawRowView(z)
			for _, table := range slices.Backward(tables[1:]) {
				for j := range len(rest) / n {
					rest[j] = floats.Dot(rest[j*n:(j+1)*n], table.RawRowView(top+z))
				}
				rest = rest[:len(rest)/n]
			}
			values = append(values, rest[0])
		}
	}
	return values, ctx.Err()
}

// terms yields each frequency that has any power, with a sequence of its coefficients. Each coefficient
// comes with its labels, the number of the basis function on each active pixel. The slice of labels is
// reused.
func (p expansion) terms(yield func(multi.Index, iter.Seq2[[]int, complex128]) bool) {
	if p.products != nil {
		p.productTerms(yield)
		return
	}
	levels := p.basis.levels(p.degree)
	last := levels[len(levels)-1]
	functions := last.first + last.count
	for choice := range odometer(slices.Repeat([]int{len(levels)}, len(p.pixels))) {
		var f multi.Index
		var firsts, counts, strides []int
		stride := len(p.coefficients)
		for i, c := range choice {
			if stride /= functions; c > 0 {
				f.Pixels, f.Degrees = append(f.Pixels, p.pixels[i]), append(f.Degrees, levels[c].degree)
				firsts, counts, strides = append(firsts, levels[c].first), append(counts, levels[c].count), append(strides, stride)
			}
		}
		labels := make([]int, len(counts))
		members := func(yield func([]int, complex128) bool) {
			for member := range odometer(counts) {
				at := 0
				for i, j := range member {
					labels[i] = firsts[i] + j
					at += labels[i] * strides[i]
				}
				if c := p.coefficients[at]; square(c) > p.negligible && !yield(labels, c) {
					return
				}
			}
		}
		for range members {
			if !yield(f, members) {
				return
			}
			break
		}
	}
}

// productTerms is terms for a sum of products of different coordinates, with variance 1. Within a
// pixel such a product is a harmonic, and different ones are orthogonal, so nothing is projected.
func (p expansion) productTerms(yield func(multi.Index, iter.Seq2[[]int, complex128]) bool) {
	coefficient, numbers := complex(1/math.Sqrt(float64(len(p.products))), 0), map[string]int{}
	for _, coordinates := range p.products {
		var f multi.Index
		var channels [][]int // of each active pixel
		for _, c := range coordinates {
			if pixel := c / p.basis.channels; len(f.Pixels) == 0 || f.Pixels[len(f.Pixels)-1] != pixel {
				f.Pixels, channels = append(f.Pixels, pixel), append(channels, nil)
			}
			channels[len(channels)-1] = append(channels[len(channels)-1], c%p.basis.channels)
		}
		var labels []int
		for _, own := range channels {
			key := multi.New(own, own).Key()
			if numbers[key] == 0 {
				numbers[key] = len(numbers) + 1
			}
			f.Degrees, labels = append(f.Degrees, len(own)), append(labels, numbers[key])
		}
		if !yield(f, func(yield func([]int, complex128) bool) { yield(labels, coefficient) }) {
			return
		}
	}
}

// odometer yields every list of numbers below the limits, with the last varying fastest. The slice is reused.
func odometer(limits []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		digits := make([]int, len(limits))
		for yield(digits) {
			i := len(digits) - 1
			for ; i >= 0 && digits[i] == limits[i]-1; i-- {
				digits[i] = 0
			}
			if i < 0 {
				return
			}
			digits[i]++
		}
	}
}
