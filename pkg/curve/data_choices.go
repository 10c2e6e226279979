package curve

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/regress"
)

// choices say what each fit takes from its own training rows, as the fields of [Data] do.
type choices struct {
	center      bool
	leaveOneOut bool
	sharedRidge bool // with leaveOneOut, all outputs have one ridge
}

func (d Data) choices() choices {
	return choices{center: d.Center, leaveOneOut: d.LeaveOneOut, sharedRidge: d.LeaveOneOut && (d.OneHot || d.ErrorRate)}
}

// check refuses the options that contradict the choices.
func (c choices) check(o Options, times []float64) error {
	switch {
	case c.leaveOneOut && (o.Ridge != Ridge{} || len(o.Ridges) > 0):
		return errors.New("curve: give a ridge or have it chosen by leave-one-out, not both")
	case c.leaveOneOut && slices.ContainsFunc(times, stops):
		return errors.New("curve: leave-one-out chooses the ridge of a fit trained to the end, so it cannot go with a time")
	}
	return nil
}

// define adds the choices that are made to a curve's definition in a store.
func (c choices) define(definition map[string]string) {
	if c.center {
		definition["center"] = "true"
	}
	if c.sharedRidge {
		definition["leave-one-out"] = "all outputs"
	} else if c.leaveOneOut {
		definition["leave-one-out"] = "each output"
	}
}

// centered returns the targets to fit, and the means that were taken off their columns.
// Without centering those are y itself and nil.
func (c choices) centered(y *mat.Dense) (_ *mat.Dense, means []float64) {
	if !c.center {
		return y, nil
	}
	rows, outputs := y.Dims()
	y, means = mat.DenseCopyOf(y), make([]float64, outputs)
	for i := range rows {
		floats.AddScaled(means, 1/float64(rows), y.RawRowView(i))
	}
	for i := range rows {
		floats.Sub(y.RawRowView(i), means)
	}
	return y, means
}

// chooseRidges returns the ridges of least leave-one-out error: one for each column of y, or one for
// them all. A single point gets no ridge.
func (c choices) chooseRidges(gram mat.Symmetric, y *mat.Dense) ([]float64, error) {
	if rowsOf(y) == 1 {
		return []float64{0}, nil
	}
	a, err := regress.Assess(gram, y, regress.Settings{LeaveOneOut: true, SharedRidge: c.sharedRidge})
	if err != nil {
		return nil, err
	}
	if c.sharedRidge {
		return a.Ridges[:1], nil
	}
	return a.Ridges, nil
}

// fitLeaveOneOut returns the weights for y under the chosen ridges, and whether any needed the pseudo-inverse.
func (c choices) fitLeaveOneOut(gram mat.Symmetric, y *mat.Dense) (weights *mat.Dense, singular bool, err error) {
	ridges, err := c.chooseRidges(gram, y)
	if err != nil {
		return nil, false, err
	}
	rows, outputs := y.Dims()
	weights = mat.NewDense(rows, outputs, nil)
	for i, ridge := range ridges {
		from, to := i*outputs/len(ridges), (i+1)*outputs/len(ridges)
		solution, err := regress.Solve(gram, y.Slice(0, rows, from, to), ridge)
		if err != nil {
			return nil, false, err
		}
		weights.Slice(0, rows, from, to).(*mat.Dense).Copy(solution.Weights)
		singular = singular || solution.Rank < rows
	}
	return weights, singular, nil
}
