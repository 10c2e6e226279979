package spectrum

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/sphere"
)

// Rules that agree with each other may all have missed a peak. A positive
// semi-definite kernel is nowhere higher or sharper than on its diagonal, where
// every t is 1, so the checks in this file look there.

// sectionCalls is a typical number of calls with which a section is integrated.
const sectionCalls = 3000

// A section is the kernel as a function of one pixel's dot product, with the
// others at 1. Adaptive quadrature finds its eigenvalues whatever its width.
type section struct{ pixel, degree int }

// sectionErrors returns for each member of b a bound on the error of the rules of a level, and the
// uncertainty of that bound. It is found from the errors that those rules make on the sections.
func (c *cubature) sectionErrors(ctx context.Context, b *batch, level int) ([]estimate, error) {
	bounds := make([]estimate, len(b.members))
	if c.rectified && b.sampled() {
		return bounds, nil
	}
	sizes, idleSize := b.nodes(level)
	var idle estimate
	pixels, copies := b.idle, 1.0
	if c.exchangeable && len(pixels) > 0 {
		pixels, copies = pixels[:1], float64(len(pixels))
	}
	for _, pixel := range pixels {
		miss, err := c.sectionRuleErrors(ctx, pixel, []int{0}, idleSize)
		if err != nil {
			return nil, err
		}
		idle = idle.plus(miss[0].scaled(copies))
	}
	active := make([][]estimate, len(b.active))
	for axis, pixel := range b.active {
		var err error
		if active[axis], err = c.sectionRuleErrors(ctx, pixel, b.degrees[axis], sizes[axis]); err != nil {
			return nil, err
		}
	}
	for j, cell := range b.cells {
		// On each other pixel, Q_k scales an error by its root mean square at most.
		sum, others := idle, 1.0
		for axis, degrees := range slices.Backward(b.degrees) {
			i := cell % len(degrees)
			norm := rootMeanSquare(c.zeta, degrees[i])
			sum, others, cell = sum.scaled(norm).plus(active[axis][i].scaled(others)), others*norm, cell/len(degrees)
		}
		bounds[j] = sum.scaled(2)
	}
	return bounds, nil
}

// rootMeanSquare returns the root mean square of the product of Q_k over the degrees k.
func rootMeanSquare(zeta int, degrees ...int) float64 {
	return math.Exp(-sphere.LogCount(zeta, degrees...) / 2)
}

// sectionRuleErrors returns the errors of a rule of that size on the eigenvalues of a section.
func (c *cubature) sectionRuleErrors(ctx context.Context, pixel int, degrees []int, size int) ([]estimate, error) {
	if c.exchangeable {
		pixel = c.field[0]
	}
	t := slices.Repeat([]float64{1}, len(c.t))
	if slices.ContainsFunc(degrees, func(k int) bool { _, ok := c.sections[section{pixel, k}]; return !ok }) {
		found, err := alongPixel(ctx, c.f, t, pixel, c.zeta, degrees)
		if err != nil {
			return nil, err
		}
		for i, k := range degrees {
			c.sections[section{pixel, k}] = found[i]
		}
	}
	rule, values := c.rule(size), make([]float64, size)
	for i := range values {
		t[pixel] = rule.Dot[i]
		values[i] = c.f(t)
	}
	weights, err := projectors(ctx, rule, c.zeta, degrees)
	misses := make([]estimate, len(weights))
	for i, weight := range weights {
		want := c.sections[section{pixel, degrees[i]}]
		misses[i] = estimate{max(0, math.Abs(floats.Dot(weight, values)-want.value)-2*want.err), want.err}
		if c.rectified { // a network has no second, fainter peak that could hide in the error of the reference
			misses[i].err = 0
		}
	}
	return misses, err
}

// beyondLattice estimates, for each member of b, how much of its eigenvalue lies in a region near the
// diagonal that is too small for the lattice to have sampled. A kernel of moderate width on many pixels
// has most of its mass there. What the given values already imply for a region of that measure is not
// counted.
//
// The estimate is by importance sampling. Ever stronger conformal maps, which multiply tan(θ/2) by a
// factor on each idle pixel, move the points toward the diagonal, and the Jacobian gives their weights.
func (c *cubature) beyondLattice(ctx context.Context, b *batch, points [][]float64, values []float64) ([]float64, error) {
	const maxMaps = 10
	size, dim := float64(len(points)), float64(len(b.idle)*(c.zeta-1))
	rare := 8 / (latticeShifts * size)
	excess := make([]float64, len(b.members))
	for step := 1.0; step <= maxMaps; step++ {
		factor := math.Exp(-2 * step / math.Sqrt(dim))
		var moved [][]float64
		var weights []float64
		for _, point := range points {
			image, logWeight := make([]float64, len(point)), 0.0
			for i, t := range point {
				near, far := 1+t, factor*factor*(1-t)
				image[i] = (near - far) / (near + far)
				logWeight += float64(c.zeta-1) * math.Log(2*factor/(near+far))
			}
			if weight := math.Exp(logWeight); weight < rare {
				moved, weights = append(moved, image), append(weights, weight/size)
			}
		}
		if len(moved) == 0 {
			continue
		}
		found, err := c.project(ctx, b, firstAnswer, func() (float64, float64) { return c.overIdle(b, moved, weights) })
		if err != nil {
			return nil, err
		}
		mass, rising := floats.Sum(weights), false
		for j, value := range found.values {
			part := math.Abs(value) - found.rounding[j] - 4*mass*math.Abs(values[j])
			excess[j] = max(excess[j], part)
			rising = rising || part > max(excess[j]/10, 1e-4*math.Abs(values[j]))
		}
		if !rising && 2*len(moved) > len(points) {
			break
		}
	}
	return excess, nil
}
