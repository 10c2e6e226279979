package study

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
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

// Gram computes a kernel's matrix. The table has no names for its columns.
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
	k, err := r.kernelOn(x, x.X, q.Kernel)
	if err != nil {
		return nil, in(q.X.name(), err)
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
		return nil, in(q.X.name(), err)
	}
	rows, columns := m.Dims()
	r.sayf("done", "%d×%d matrix of %v on %d inputs", rows, columns, k, x.X.RawMatrix().Cols)
	q.Kernel = fmt.Sprint(k)
	return r.finish(Result{Table: &result.Table{Matrix: m}, Request: q}), nil
}
