package sphere

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/memory"
)

// Grid returns a quadrature rule on the multisphere itself:
//
//	E[f(x)] ≈ Σ_i weight[i]·f(row i of points)
//
// It is exact when f is a polynomial of at most the given degree in each
// pixel, so the products of two harmonics of degree k need degree 2k. The
// weights have sum 1.
//
// A pixel takes degree+1 equal steps in longitude, and a [GaussRule] of
// degree/2+1 nodes in each of its ζ−2 latitudes. The number of points is the
// product over all these axes, so a grid suits low dimensions. Grid returns an
// error for one that would not fit in memory.
func Grid(zeta, pixels, degree int) (points *mat.Dense, weight []float64, err error) {
	if err := checkDegrees(zeta, degree); err != nil {
		return nil, nil, err
	}
	if pixels < 1 {
		return nil, nil, fmt.Errorf("sphere: a grid needs at least 1 pixel, not %d", pixels)
	}
	latitudes := degree/2 + 1
	size := math.Pow((float64(degree)+1)*math.Pow(float64(latitudes), float64(zeta-2)), float64(pixels))
	// The rules of lower dimension, from which it is built, take as much again.
	bytes := 2 * 8 * size * (float64(zeta)*float64(pixels) + 1)
	if err := memory.Check(fmt.Sprintf("a grid of %.6g points", size), bytes); err != nil {
		return nil, nil, err
	}

	one, oneWeight := circleGrid(degree + 1)
	for n := 3; n <= zeta; n++ {
		if err := checkRule(n, latitudes); err != nil {
			return nil, nil, err
		}
		one, oneWeight = addLatitude(one, oneWeight, GaussRule(n, latitudes))
	}
	points, weight = one, oneWeight
	for range pixels - 1 {
		points, weight = cartesian(points, weight, one, oneWeight)
	}
	return points, weight, nil
}

// circleGrid returns n equally spaced points of the circle and their weights.
func circleGrid(n int) (*mat.Dense, []float64) {
	points, weight := mat.NewDense(n, 2, nil), make([]float64, n)
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		points.SetRow(i, []float64{cos, sin})
		weight[i] = 1 / float64(n)
	}
	return points, weight
}

// addLatitude carries a rule to the sphere of one more dimension, by placing a
// copy of it at each height of r.
func addLatitude(equator *mat.Dense, equatorWeight []float64, r Rule) (*mat.Dense, []float64) {
	points, weight := cartesian(equator, equatorWeight, mat.NewDense(len(r.Dot), 1, r.Dot), r.Weight)
	_, last := equator.Dims()
	for i := range weight {
		row := points.RawRowView(i)
		floats.Scale(math.Sqrt((1-row[last])*(1+row[last])), row[:last])
	}
	return points, weight
}

// cartesian returns the product of two rules: each row of a followed by each
// row of b.
func cartesian(a *mat.Dense, aWeight []float64, b *mat.Dense, bWeight []float64) (*mat.Dense, []float64) {
	_, aCols := a.Dims()
	_, bCols := b.Dims()
	size := len(aWeight) * len(bWeight)
	data, weight := make([]float64, 0, size*(aCols+bCols)), make([]float64, 0, size)
	for i, u := range aWeight {
		for j, v := range bWeight {
			data = append(append(data, a.RawRowView(i)...), b.RawRowView(j)...)
			weight = append(weight, u*v)
		}
	}
	return mat.NewDense(size, aCols+bCols, data), weight
}
