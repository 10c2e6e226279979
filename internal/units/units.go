// Package units runs a network on unit pixels, with numbers or with power series.
//
// Where every pixel has length 1, a unit has the same variance for every input. So the
// variances go into the weights, and a unit carries only its covariance and its tangent, both
// over its variance. An activation is then a function of one correlation: a [Response].
// The tangent is the t of package graph, which at the output is the tangent kernel.
package units

import "slices"

// A Net is the units that a network's output depends on. It is safe for concurrent use.
type Net struct {
	// Units read only earlier ones, and the last is the output. The first len(Seen) have no
	// inputs: their covariance and tangent are the dot product of the pixel Seen[i].
	Units  []Unit
	Seen   []int
	Pixels int

	Tangent bool // the kernel is the output's tangent, and not its covariance
	// Variance is the output's variance, by which the units' normalised result is multiplied.
	Variance float64
	Diagonal float64 // the kernel on equal inputs
	Depth    int     // the most responses between a pixel and the output
	// Slots is the number of units that are held at once.
	Slots int
}

// A Unit takes the mean of its inputs and of a 1 that has the weight Bias. Its response,
// if it has one, turns that covariance ρ and tangent τ into κ(ρ) and κ′(ρ)·τ + κ(ρ).
// Then the tangent gains Carry times the covariance.
type Unit struct {
	Inputs   []Input // repeated where a window wraps onto itself
	Bias     float64
	Total    float64 // of the weights and the bias
	Response *Response
	Carry    float64

	slot int32
}

// An Input is an earlier unit with its weight, which is 1 if all are equal and there is no bias.
type Input struct {
	Unit, slot int32
	Weight     float64
}

// Paths returns for each pixel the number of paths from it to the output.
func (n *Net) Paths() []float64 {
	counts := make([]float64, len(n.Units))
	counts[len(counts)-1] = 1
	for i, u := range slices.Backward(n.Units) {
		for _, in := range u.Inputs {
			counts[in.Unit] += counts[i]
		}
	}
	byPixel := make([]float64, n.Pixels)
	for i, pixel := range n.Seen {
		byPixel[pixel] = counts[i]
	}
	return byPixel
}

// Work estimates the nanoseconds of [Net.At].
func (n *Net) Work() (work float64) {
	for _, u := range n.Units {
		if work += 2 * float64(len(u.Inputs)+1); u.Response != nil {
			work += u.Response.Work()
		}
	}
	return work
}

// TruncationBound estimates the error that truncated Hermite series make in the kernel, as the sum of the
// absolute errors of its Taylor coefficients. It is 0 if every response has a closed form.
//
// Let K₀ be the kernel whose series lack their lumped tails. No coefficient is negative, and those of K₀
// are at most those of the true kernel and of the computed one. So both differ from K₀ by no more than K₀
// falls short at t = 1.
func (n *Net) TruncationBound() float64 {
	cut, expanded := *n, false
	cut.Units = slices.Clone(n.Units)
	for i, u := range cut.Units {
		if u.Response != nil && u.Response.expanded() {
			cut.Units[i].Response, expanded = u.Response.withoutTail(), true
		}
	}
	if !expanded {
		return 0
	}
	shortfall := func(tangent bool) float64 { return max(0, float64(n.onDiagonal(tangent)-cut.onDiagonal(tangent))) }
	// Noise, and the shift that a tail makes in later variances, are magnified by the
	// gains from their layer to the output. The tangent is the sum of those.
	gains := 1 + float64(n.onDiagonal(true))
	return n.Variance * (shortfall(n.Tangent) + gains*(hermiteNoise*float64(n.Depth)+shortfall(false)))
}
