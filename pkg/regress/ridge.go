package regress

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/subsample"
)

// ridgeSample is the most points whose Gram matrix is diagonalised to choose a ridge.
const ridgeSample = 2048

// An Assessment says how well a kernel suits its targets, judged from the training points alone.
type Assessment struct {
	// Ridges has the λ of each output.
	Ridges []float64
	// Error is the mean over the points of the squared leave-one-out residual, summed over the outputs.
	// StdErr is its standard error, with the points taken as independent.
	Error, StdErr float64
	// Evidence is the log marginal likelihood of the targets under a Gaussian process with the covariance a·K and
	// noise, at the a and the noise that make it largest. Outputs that share a ridge share those two.
	Evidence float64
}

// Assess scores the ridge of the settings or, if they ask for leave-one-out, finds the one with the least error.
// It then tries eight values a decade from 1e-12 to 100 times the mean of the Gram matrix's diagonal, and 0 if the
// matrix has full rank. If it has a clearly negative eigenvalue, it tries only the ridges that add more than twice that
// size to the diagonal. One eigendecomposition serves them all, and the evidence too.
//
// Points that the kernel cannot tell apart, such as repeated rows, are left out together.
// Each would otherwise be predicted by its copy, and a ridge of 0 would seem best.
//
// Of more than 2048 points it takes that many, the same in every run. The scores are then the sample's. A chosen
// ridge adds as much to the whole diagonal as it did to the sample's, since Pλ stands for the noise of a target.
func Assess(gram mat.Symmetric, y mat.Matrix, s Settings) (*Assessment, error) {
	if gram == nil {
		return nil, errNoPoints
	}
	all := gram.SymmetricDim()
	if err := checkTargets(all, y, s.Ridge); err != nil {
		return nil, err
	}
	if all < 2 {
		return nil, errors.New("regress: leave-one-out needs at least two points")
	}
	if all > ridgeSample {
		rows, block := subsample.Rows(all, ridgeSample), new(mat.SymDense)
		block.SubsetSym(gram, rows)
		gram, y = block, subsample.Pick(y, rows)
	}
	points, outputs := y.Dims()
	gram, y, sets, scatter := mergeRepeats(gram, y)
	r, shifts, err := shiftsToTry(gram)
	if err != nil {
		return nil, fmt.Errorf("regress: %w", err)
	}
	path := newRidgePath(r, y)
	a := &Assessment{Ridges: slices.Repeat([]float64{s.Ridge}, outputs)}
	groups := outputGroups(outputs, s.SharedRidge)
	for _, group := range groups {
		a.Evidence += path.likelihood(group, points, scatter).largest(shifts[0], shifts[len(shifts)-1])
	}
	least := slices.Min(append(r.Values[:len(r.Values):len(r.Values)], 0))
	switch {
	case !s.LeaveOneOut && least < 0 && least+float64(points)*s.Ridge <= 0:
		return nil, fmt.Errorf("regress: the matrix is not positive definite with the ridge %g: it has the eigenvalue %.3g", s.Ridge, least)
	case !s.LeaveOneOut:
		shifts = []float64{float64(points) * s.Ridge}
	case len(r.Values) == all && least == 0:
		shifts = slices.Insert(shifts, 0, 0)
	}

	// losses gathers a group's squared residuals, for each set of repeated points and each shift.
	losses, chosen := mat.NewDense(len(sets), len(shifts), nil), make([]float64, len(sets))
	for j, residuals := range path.residuals(shifts) {
		losses.Apply(func(i, k int, sum float64) float64 {
			return sum + residuals.At(i, k)*residuals.At(i, k) + scatter.At(i, j)
		}, losses)
		if s.SharedRidge && j < outputs-1 {
			continue
		}
		best := leastColumn(losses)
		floats.Add(chosen, mat.Col(nil, best, losses))
		for _, output := range groups[min(j, len(groups)-1)] {
			if s.LeaveOneOut {
				a.Ridges[output] = shifts[best] / float64(all)
			}
		}
		losses.Zero()
	}
	if a.Error = floats.Sum(chosen) / float64(points); !(a.Error <= math.MaxFloat64) {
		return nil, errors.New("regress: the targets are too large: their squares overflow")
	}
	for i, set := range sets {
		chosen[i] -= float64(len(set)) * a.Error
	}
	a.StdErr = floats.Norm(chosen, 2) / float64(points) * math.Sqrt(float64(len(sets))/float64(len(sets)-1))
	return a, nil
}

// ChooseRidge returns the ridge that [Assess] finds for all the outputs together, which suits one-hot
// classes, and the mean of their squared leave-one-out residuals.
func ChooseRidge(gram mat.Symmetric, y mat.Matrix) (ridge, meanSquare float64, err error) {
	a, err := Assess(gram, y, Settings{LeaveOneOut: true, SharedRidge: true})
	if err != nil {
		return 0, 0, err
	}
	return a.Ridges[0], a.Error / float64(len(a.Ridges)), nil
}

// outputGroups lists the outputs that share each ridge.
func outputGroups(outputs int, shared bool) [][]int {
	all := subsample.All(outputs)
	if shared {
		return [][]int{all}
	}
	return slices.Collect(slices.Chunk(all, 1))
}

// shiftsToTry diagonalises gram, and returns the positive values of Pλ to try on it, in increasing order.
func shiftsToTry(gram mat.Symmetric) (r linalg.Range, shifts []float64, err error) {
	r, err = linalg.NewRange(gram)
	floor := 0.0
	if indefinite, ok := errors.AsType[*linalg.IndefiniteError](err); ok {
		r, floor = linalg.Range(*indefinite), -2*indefinite.Least()
	} else if err != nil {
		return r, nil, err
	}
	trace := cmp.Or(floats.Sum(r.Values), 1) // any ridge suits the zero matrix
	for step := -12 * 8; step <= 2*8; step++ {
		if shift := trace * math.Pow(10, float64(step)/8); shift > floor {
			shifts = append(shifts, shift)
		}
	}
	if shifts == nil {
		return r, nil, err
	}
	return r, shifts, nil
}

// leastColumn returns the column with the least sum. Of sums that differ only by rounding
// it takes the first, so that back ends agree.
func leastColumn(m *mat.Dense) (best int) {
	sums := make([]float64, m.RawMatrix().Cols)
	for i := range m.RawMatrix().Rows {
		floats.Add(sums, m.RawRowView(i))
	}
	for k, sum := range sums {
		if sum < sums[best]*(1-1e-9) {
			best = k
		}
	}
	return best
}
