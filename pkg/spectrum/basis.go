package spectrum

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// A basis is the real orthonormal functions of one pixel. On a sphere they are the spherical harmonics, on
// the hypercube 1 and x, and on the torus the sines and cosines of one coordinate.
type basis struct {
	channels  int
	waves     bool
	maxPoints float64 // in a grid on all the pixels
}

func harmonicBasis(zeta int) basis { return basis{channels: zeta, maxPoints: maxGridPoints} }

// waveBasis has a smaller grid, since each of its coefficients needs an eigenvalue.
var waveBasis = basis{channels: 1, waves: true, maxPoints: 1 << 15}

func (b basis) zeta() int {
	if b.waves {
		return 2
	}
	return b.channels
}

// highest returns the highest degree on which a function is projected.
func (b basis) highest() int {
	if b.zeta() == 1 {
		return 1
	}
	return maxProjected
}

// A level is the basis functions of one degree, or the plane wave of one wave number.
type level struct{ degree, first, count int }

func (b basis) levels(degree int) []level {
	levels := []level{{count: 1}}
	for k, first := 1, 1; k <= degree; k++ {
		count := int(sphere.Count(b.zeta(), k))
		if b.waves {
			levels = append(levels, level{k, first, 1}, level{-k, first + 1, 1})
		} else {
			levels = append(levels, level{k, first, count})
		}
		first += count
	}
	return levels
}

// size returns the number of points in the grid of a degree, and of functions up to that degree.
func (b basis) size(degree int) (points, functions float64) {
	if b.zeta() == 1 {
		return 2, 2
	}
	return float64(2*degree+1) * math.Pow(float64(degree+1), float64(b.zeta()-2)), sphere.Count(b.zeta()+1, degree)
}

// grid returns a rule under which the functions up to a degree are orthonormal.
func (b basis) grid(degree int) (points *mat.Dense, weights []float64, err error) {
	if b.zeta() == 1 {
		return mat.NewDense(2, 1, []float64{1, -1}), []float64{0.5, 0.5}, nil
	} else if !b.waves {
		return sphere.Grid(b.channels, 1, 2*degree)
	}
	// Midpoints avoid the jump of a function that is not periodic.
	n := 2*degree + 1
	nodes := floats.Span(make([]float64, n), 0.5/float64(n), 1-0.5/float64(n))
	return mat.NewDense(n, 1, nodes), slices.Repeat([]float64{1 / float64(n)}, n), nil
}

// sample returns n uniform pixels.
func (b basis) sample(rng *rand.Rand, n int) *mat.Dense {
	points := mat.NewDense(n, b.channels, nil)
	for i := range n {
		pixel := points.RawRowView(i)
		if b.waves {
			pixel[0] = rng.Float64()
			continue
		}
		dataset.Sphere{Dim: b.channels}.Draw(rng, pixel)
	}
	return points
}

// table returns the functions up to a degree, with a row for each point.
func (b basis) table(points *mat.Dense, degree int) (*mat.Dense, error) {
	n, _ := points.Dims()
	if b.zeta() == 1 {
		table := mat.NewDense(n, 2, slices.Repeat([]float64{1}, 2*n))
		table.SetCol(1, mat.Col(nil, 0, points))
		return table, nil
	} else if b.waves {
		circle := mat.NewDense(n, 2, nil)
		for i := range n {
			sin, cos := math.Sincos(2 * math.Pi * points.At(i, 0))
			circle.SetRow(i, []float64{cos, sin})
		}
		points = circle
	}
	_, functions := b.size(degree)
	table := mat.NewDense(n, int(functions), nil)
	for _, l := range harmonicBasis(b.zeta()).levels(degree) {
		values, err := sphere.Harmonics(b.zeta(), points, l.degree)
		if err != nil {
			return nil, err
		}
		table.Slice(0, n, l.first, l.first+l.count).(*mat.Dense).Copy(values)
	}
	return table, nil
}

// toPlaneWaves turns the coefficients of √2·cos 2πkx and √2·sin 2πkx into those of exp(2πikx) and
// exp(−2πikx). The coefficients form a tensor with side entries along each axis.
func toPlaneWaves(coefficients []complex128, side int) {
	for stride := 1; stride < len(coefficients); stride *= side {
		for i, cos := range coefficients {
			if i/stride%side%2 == 1 {
				sin := coefficients[i+stride]
				coefficients[i], coefficients[i+stride] = (cos-1i*sin)/math.Sqrt2, (cos+1i*sin)/math.Sqrt2
			}
		}
	}
}
