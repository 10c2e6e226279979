package regress

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// NewModel puts a model together from a kernel, the training points, and a solution for
// them, such as that of [Solve]. It keeps a copy of x.
func NewModel(k kernel.Kernel, x mat.Matrix, s Solution) (*Model, error) {
	if x == nil || s.Weights == nil {
		return nil, errNoPoints
	}
	points, dim := x.Dims()
	if rows, _ := s.Weights.Dims(); rows != points || points == 0 || s.Rank < 0 || s.Rank > points {
		return nil, fmt.Errorf("regress: there are %d points, %d rows of weights, and the rank is %d", points, rows, s.Rank)
	}
	if _, outputs := s.Weights.Dims(); s.Ridges != nil && (len(s.Ridges) != outputs || slices.Min(s.Ridges) != s.Ridge) {
		return nil, fmt.Errorf("regress: the ridges %v must be one for each of %d outputs, and the least of them %v", s.Ridges, outputs, s.Ridge)
	}
	_, err := kernel.Resolve(k, dim)
	if err = cmp.Or(err, checkRidge(points, s.Ridge), finite.Check("regress: the points", x), finite.Check("regress: the weights", s.Weights)); err != nil {
		return nil, err
	}
	return &Model{Solution: s, kernel: k, x: mat.DenseCopyOf(x)}, nil
}

// Kernel returns the model's kernel.
func (m *Model) Kernel() kernel.Kernel { return m.kernel }

// Points returns the training points, which must not be changed.
func (m *Model) Points() *mat.Dense { return m.x }
