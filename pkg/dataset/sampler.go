package dataset

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/memory"
)

// A Sampler is a distribution of points. To be used with a store of trials it
// also needs a String method that names everything that defines it.
type Sampler interface {
	// Dims returns the number of values in a point.
	Dims() int
	// Draw fills x, of length Dims, with one point. It takes all its
	// randomness from rng, and may be called from several goroutines, each
	// with its own rng.
	Draw(rng *rand.Rand, x []float64)
}

// Sample returns n independent points of s as the rows of a matrix. They are
// drawn in order, so a larger sample from the same state of rng begins with the
// smaller one.
func Sample(rng *rand.Rand, s Sampler, n int) (*mat.Dense, error) {
	switch {
	case s == nil || rng == nil:
		return nil, errors.New("dataset: sampling needs a sampler and a source of randomness")
	case s.Dims() < 1:
		return nil, fmt.Errorf("dataset: the points of %v need at least one dimension", s)
	case n < 1:
		return nil, fmt.Errorf("dataset: cannot sample %d points", n)
	}
	what := fmt.Sprintf("a sample of %d points in %d dimensions", n, s.Dims())
	if err := memory.Check(what, 8*float64(n)*float64(s.Dims())); err != nil {
		return nil, err
	}
	x := mat.NewDense(n, s.Dims(), nil)
	for i := range n {
		s.Draw(rng, x.RawRowView(i))
	}
	if err := finite.Check("the sample", x); err != nil {
		return nil, err
	}
	return x, nil
}

// Cube is the uniform distribution on [0,1)^Dim.
type Cube struct{ Dim int }

// Dims returns Dim.
func (c Cube) Dims() int { return c.Dim }

// Draw fills x with a point of the cube.
func (Cube) Draw(rng *rand.Rand, x []float64) {
	for i := range x {
		x[i] = rng.Float64()
	}
}

func (c Cube) String() string { return fmt.Sprintf("cube:dim=%d", c.Dim) }

// Torus is the uniform distribution on the torus of period 1 in Dim dimensions.
// Its points are those of the [Cube]: opposite faces are joined only by
// using a periodic kernel, and the type records that intent.
type Torus struct{ Dim int }

// Dims returns Dim.
func (t Torus) Dims() int { return t.Dim }

// Draw fills x with a point of the torus.
func (t Torus) Draw(rng *rand.Rand, x []float64) { Cube(t).Draw(rng, x) }

func (t Torus) String() string { return fmt.Sprintf("torus:dim=%d", t.Dim) }

// Gaussian is the distribution of Dim independent standard normal values.
type Gaussian struct{ Dim int }

// Dims returns Dim.
func (g Gaussian) Dims() int { return g.Dim }

// Draw fills x with standard normal values.
func (Gaussian) Draw(rng *rand.Rand, x []float64) {
	for i := range x {
		x[i] = rng.NormFloat64()
	}
}

func (g Gaussian) String() string { return fmt.Sprintf("gaussian:dim=%d", g.Dim) }

// Sphere is the uniform distribution on the unit vectors with Dim coordinates:
// Dim = 2 is the circle.
type Sphere struct{ Dim int }

// Dims returns Dim.
func (s Sphere) Dims() int { return s.Dim }

// Draw fills x with a unit vector.
func (Sphere) Draw(rng *rand.Rand, x []float64) {
	for len(x) > 0 {
		for i := range x {
			x[i] = rng.NormFloat64()
		}
		if norm := floats.Norm(x, 2); norm > 0 {
			for i := range x {
				x[i] /= norm
			}
			return
		}
	}
}

func (s Sphere) String() string { return fmt.Sprintf("sphere:dim=%d", s.Dim) }

// Multisphere is the distribution of signals whose pixels are independent,
// uniform unit vectors of Zeta channels. A point lists the pixels in turn.
type Multisphere struct{ Pixels, Zeta int }

// Hypercube returns the uniform distribution on {−1, 1}^dim. It is the multisphere whose pixels have one channel.
func Hypercube(dim int) Multisphere { return Multisphere{Pixels: dim, Zeta: 1} }

// Dims returns Pixels·Zeta, or 0 if that is not a valid size.
func (m Multisphere) Dims() int {
	n := m.Pixels * m.Zeta
	if m.Pixels < 1 || m.Zeta < 1 || n/m.Zeta != m.Pixels {
		return 0
	}
	return n
}

// Draw fills x with a point of the multisphere.
func (m Multisphere) Draw(rng *rand.Rand, x []float64) {
	for i := range m.Pixels {
		Sphere{m.Zeta}.Draw(rng, x[i*m.Zeta:(i+1)*m.Zeta])
	}
}

func (m Multisphere) String() string {
	return fmt.Sprintf("multisphere:pixels=%d,zeta=%d", m.Pixels, m.Zeta)
}
