package curve

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/regress"
)

// choices say what each fit estimates from its own training rows: the mean, the ridge, or both. See [Data].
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
	case c.leaveOneOut && slices.ContainsFunc(times, stopsEarly):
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

// solveLeaveOneOut fits y under the ridges of least leave-one-out error. A single point gets no ridge.
func (c choices) solveLeaveOneOut(gram mat.Symmetric, y *mat.Dense) (*regress.Solution, error) {
	if rowsOf(y) == 1 {
		return regress.Solve(gram, y, 0)
	}
	a, err := regress.Assess(gram, y, regress.Settings{LeaveOneOut: true, SharedRidge: c.sharedRidge})
	if err != nil {
		return nil, err
	}
	return regress.SolveEach(gram, y, a.Ridges)
}
