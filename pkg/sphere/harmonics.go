package sphere

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/memory"
)

const (
	// maxHarmonicDegree keeps the power sin^m θ that starts each recurrence
	// from underflowing where the harmonic is not negligible. There
	// sin θ ≳ m/k, and (m/k)^m ≥ exp(−k/e).
	maxHarmonicDegree = 1500

	// unitTolerance admits pixels that were normalised in float32.
	unitTolerance = 1e-6
)

// Harmonics evaluates a real orthonormal basis of the spherical harmonics of
// degree k. The result has a row for each row of x, and a column for each of
// the [Count] harmonics.
//
// Given several degrees, x has that many pixels in a row, and the columns are
// all products of one harmonic for each pixel, with the last pixel's varying
// fastest.
//
// On the circle the basis is √2·cos kφ, √2·sin kφ, or the constant 1. In higher
// dimension it is the Gelfand–Tsetlin basis with the last channel as its pole:
// the first column is the zonal harmonic √N·Q_k(x_ζ), and the rest follow in
// order of their degree m in the other channels. For ζ = 3 these are the usual
// real harmonics m = 0, 1, −1, 2, −2, … times √(4π), without the
// Condon–Shortley sign.
//
// It returns an error if a pixel's length differs from 1 by more than 1e-6, a
// degree is outside 0 to 1500, or the result would not fit in memory.
func Harmonics(zeta int, x mat.Matrix, k ...int) (*mat.Dense, error) {
	if err := checkHarmonics(zeta, x, k); err != nil {
		return nil, err
	}
	rows, cols := x.Dims()
	basis := mat.NewDense(rows, int(Count(zeta, k...)), nil)
	point := make([]float64, cols)
	var e evaluator
	for i := range rows {
		mat.Row(point, i, x)
		products := basis.RawRowView(i)[:1]
		products[0] = 1
		for p, degree := range k {
			pixel := point[p*zeta : (p+1)*zeta]
			if length := floats.Norm(pixel, 2); math.Abs(length-1) > unitTolerance {
				return nil, fmt.Errorf("sphere: pixel %d of row %d has length %g, not 1", p+1, i+1, length)
			}
			products = kronecker(products, e.evaluate(pixel, degree))
		}
	}
	return basis, nil
}

func checkHarmonics(zeta int, x mat.Matrix, k []int) error {
	if err := checkDegrees(zeta, k...); err != nil {
		return err
	}
	rows, cols := x.Dims()
	switch {
	case len(k) == 0:
		return errors.New("sphere: harmonics need a degree for each pixel")
	case slices.Max(k) > maxHarmonicDegree:
		return fmt.Errorf("sphere: harmonics go up to degree %d, not %d", maxHarmonicDegree, slices.Max(k))
	case rows == 0:
		return errors.New("sphere: no points")
	case cols%zeta != 0 || cols/zeta != len(k):
		return fmt.Errorf("sphere: rows of %d values are not %d pixels of %d channels", cols, len(k), zeta)
	}
	count := Count(zeta, k...)
	what := fmt.Sprintf("a table of %.6g harmonics at %d points", count, rows)
	if err := memory.Check(what, 8*count*float64(rows+1)); err != nil {
		return err
	}
	return finite.Check("sphere: x", x)
}

// kronecker replaces a by the Kronecker product of a and b, within a's capacity.
func kronecker(a, b []float64) []float64 {
	product := a[:len(a)*len(b)]
	for i, v := range slices.Backward(a) {
		floats.ScaleTo(product[i*len(b):(i+1)*len(b)], v, b)
	}
	return product
}

// An evaluator holds the working space for the harmonics of one pixel.
type evaluator struct {
	pixel  []float64
	radius []float64 // radius[n] is the length of pixel[:n]
	values []float64
}

// evaluate returns the harmonics of degree k, valid until the next call.
func (e *evaluator) evaluate(pixel []float64, k int) []float64 {
	e.pixel, e.radius, e.values = pixel, append(e.radius[:0], 0), e.values[:0]
	for n, v := range pixel {
		e.radius = append(e.radius, math.Hypot(e.radius[n], v))
	}
	e.descend(len(pixel), k, 1)
	return e.values
}

// descend appends scale times the harmonics of degree k at the direction of
// pixel[:n].
//
// Write that direction as (y·sin θ, cos θ). Each harmonic Y of degree m ≤ k in
// y gives one of degree k: Y(y)·sin^m θ·p(cos θ), where p is the Gegenbauer
// polynomial of degree k−m for dimension n+2m. The factor sin^(2m) θ turns the
// density of dimension n into that of n+2m, so with p orthonormal the product
// has the squared norm E[sin^(2m) θ] = Π_(i<m) (n−1+2i)/(n+2i).
func (e *evaluator) descend(n, k int, scale float64) {
	if k == 0 {
		e.values = append(e.values, scale)
		return
	}
	if n == 2 {
		sin, cos := math.Sincos(float64(k) * math.Atan2(e.pixel[1], e.pixel[0]))
		e.values = append(e.values, scale*math.Sqrt2*cos, scale*math.Sqrt2*sin)
		return
	}
	cos, sin := 1.0, 0.0 // where the direction is undefined, scale is 0
	if r := e.radius[n]; r > 0 {
		cos, sin = e.pixel[n-1]/r, e.radius[n-1]/r
	}
	power := 1.0 // sin^m θ, over its root mean square
	for m := 0; m <= k; m++ {
		e.descend(n-1, m, scale*orthonormal(n+2*m, k-m, cos, power))
		power *= sin * math.Sqrt(float64(n+2*m)/float64(n-1+2*m))
	}
}

// orthonormal returns scale·√N(ζ,k)·Q_k(t). Starting the recurrence from a
// small scale avoids the overflow of the polynomial by itself.
func orthonormal(zeta, k int, t, scale float64) float64 {
	previous, current, b := 0.0, scale, 0.0
	for j := 1; j <= k; j++ {
		next := coupling(zeta, j)
		previous, current, b = current, (t*current-b*previous)/next, next
	}
	return current
}
