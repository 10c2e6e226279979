package study

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/result"
)

// A GramRequest asks for a kernel's matrix on the examples X, or between them and Y. Every column of
// a table is an input, unless Reading names it.
type GramRequest struct {
	Kernel  string  `json:"kernel"`
	X       Source  `json:"x"`
	Y       Source  `json:"y,omitzero"`
	Shape   string  `json:"shape,omitzero"` // D, DxC or HxWxC; by default the examples' own
	Reading Reading `json:"reading,omitzero"`
}

// Gram computes a kernel's matrix. The table has no names for its columns. It chooses no σ and no scaling, so that
// two calls agree.
func Gram(ctx context.Context, q GramRequest, o Options) (*Result, error) {
	r, err := start(o, q.Shape, q.Reading)
	if err != nil {
		return nil, err
	}
	if q.Kernel == precomputed {
		return nil, errOnlyOnData
	}
	if err := r.checkSpecs("kernel", q.Kernel); err != nil {
		return nil, err
	}
	read := func(s Source, like *dataset.Set) (*dataset.Set, error) {
		from := r.input(s, "targets", len(q.Reading.Target) == 1) // a column set aside may hold words
		from.options.Unlabelled, from.options.Like = true, like
		return r.read(from)
	}
	x, err := read(q.X, nil)
	if err != nil {
		return nil, err
	}
	var y *dataset.Set
	if q.Y.given() {
		if y, err = read(q.Y, x); err != nil {
			return nil, err
		}
		x.Shape = cmp.Or(x.Shape, y.Shape)
	}
	spec, lacksSigma := model.Complete(q.Kernel)
	k, err := r.kernelOn(x, spec)
	if err == nil && lacksSigma {
		err = checkUnitWidth(ctx, k, x.X, cmp.Or(y, x).X)
	}
	if err != nil {
		return nil, withName(q.X.name(), err)
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	var m mat.Matrix
	if y == nil {
		m, err = kernel.Gram(ctx, k, x.X, r.stage("kernel matrix")...)
	} else {
		m, err = kernel.Cross(ctx, k, x.X, y.X, r.stage("kernel matrix")...)
	}
	if err != nil {
		return nil, withName(q.X.name(), err)
	}
	rows, columns := m.Dims()
	q.Kernel = model.Spec(k)
	r.summaryf("done", "%d×%d matrix of %s on %d inputs", rows, columns, q.Kernel, x.X.RawMatrix().Cols)
	return r.finish(Result{Table: &result.Table{Matrix: m}, Request: q}), nil
}

// checkUnitWidth refuses the σ = 1 of a spec that leaves σ out, if it makes the matrix between x and y useless.
// It looks at a few rows.
func checkUnitWidth(ctx context.Context, k kernel.Kernel, x, y *mat.Dense) error {
	const remedy = "with sigma left out, which here means 1, the matrix would be %s: give sigma=auto for the median distance, or a number"
	some := subsample.Pick(x, subsample.Rows(x.RawMatrix().Rows, 8))
	rows, err := kernel.Cross(ctx, k, some, y)
	if err != nil {
		return err
	}
	own, err := kernel.Diagonal(ctx, k, some)
	if err != nil {
		return err
	}
	var narrow, flat, judged int
	for i := range own {
		others := slices.DeleteFunc(rows.RawRowView(i), func(v float64) bool { return math.Abs(v-own[i]) <= 1e-15*own[i] }) // itself, and its copies
		if len(others) == 0 {
			continue
		}
		if judged++; slices.Max(others) < 1e-3*own[i] {
			narrow++
		} else if slices.Min(others) > (1-1e-4)*own[i] {
			flat++
		}
	}
	switch {
	case 2*narrow > judged:
		return fmt.Errorf(remedy, "nearly the identity")
	case 2*flat > judged:
		return fmt.Errorf(remedy, "nearly all ones")
	}
	return nil
}
