package study

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/repeats"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
)

// precomputed stands in place of a spec when the files hold a kernel's values, not inputs.
const precomputed = "precomputed"

var errOnlyOnData = badRequest("a precomputed kernel is for fit, curve `data` and spectrum `data`")

// A gramFile is K(train, train).
type gramFile struct {
	whole  *dataset.Set // as it was read, with the matrix as X
	kernel *kernel.Precomputed
}

func (r *run) precomputedExamples(from input, how model.Settings) (e examples, err error) {
	if how.Standardize != nil && *how.Standardize || r.shapeText != "" || r.reading.Target != nil {
		return e, badRequest("the file of a precomputed kernel holds its matrix alone, so `standardize`, `shape` and `target` do not apply")
	}
	g := new(gramFile)
	if g.whole, err = r.readMatrix(from); err != nil {
		return e, err
	}
	if g.whole.Y == nil && g.whole.Labels == nil {
		return e, badRequest("with a precomputed kernel the targets have a file of their own: name it with `%s`", from.targetsField)
	}
	if g.kernel, err = kernel.NewPrecomputed(g.whole.X); err != nil {
		return e, withName(from.name(), err)
	}
	if e.set, err = from.choose(numbered(*g.whole, g.kernel.Inputs())); err != nil {
		return e, err
	}
	e.gram, how.Kernel = g, g.kernel
	e.Training, err = model.Prepare(e.set, how)
	return e, withName(from.name(), err)
}

// readCross reads K(test, train), whose named columns may come in any order, and k(x, x) for the
// test examples if that is given. It returns the kernel on both kinds of example.
func (r *run) readCross(train examples, from input, diagonalSource Source) (*testSet, kernel.Kernel, error) {
	whole := train.gram.whole
	from.options.Like = whole
	cross, err := r.readMatrix(from)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (the inputs are K(test, train), with a column for each row of the training matrix)", err)
	}
	var diagonal []float64
	names := from.name()
	if diagonalSource.given() {
		d, err := r.readMatrix(input{Source: diagonalSource})
		if err != nil {
			return nil, nil, err
		}
		if rows, columns := d.X.Dims(); columns != 1 || rows != cross.Len() {
			return nil, nil, fmt.Errorf("%s: it is %d×%d, and must be one column with a value for each of the %d test examples", diagonalSource.name(), rows, columns, cross.Len())
		}
		diagonal, names = mat.Col(nil, 0, d.X), names+", "+diagonalSource.name()
	}
	if err := r.begin(); err != nil {
		return nil, nil, err
	}
	k, numbers, err := train.gram.kernel.Extend(cross.X, diagonal)
	if err != nil {
		return nil, nil, withName(names, err)
	}
	from.options.Like = train.set
	s, err := from.choose(numbered(*cross, numbers))
	if err != nil {
		return nil, nil, err
	}
	trained := repeats.CrossAmong(cross.X, rowsOf(s, whole.Len()), whole.X, rowsOf(train.set, 0))
	return &testSet{s, from.name(), trained}, k, nil
}

// numbered puts the examples' numbers in place of a kernel's matrix.
func numbered(s dataset.Set, numbers *mat.Dense) dataset.Set {
	s.X, s.Inputs = numbers, nil
	return s
}

// rowsOf returns the rows of their file that some examples come from, given the number of its first example.
func rowsOf(s *dataset.Set, first int) []int {
	rows := make([]int, s.Len())
	for i := range rows {
		rows[i] = int(s.X.At(i, 0)) - first
	}
	return rows
}

// readMatrix reads every row and column, since choosing examples must leave their numbers as they are.
func (r *run) readMatrix(from input) (*dataset.Set, error) {
	o := &from.options
	o.Unlabelled, o.Classes, o.Offset, o.Rows = true, nil, 0, 0
	o.Keep = []string{dataset.AllColumns} // the kernel min(i, j) has a column that counts the rows
	s, err := r.read(from)
	if err != nil {
		return nil, err
	}
	if s.Shape != (kernel.Shape{}) {
		return nil, fmt.Errorf("%s: a kernel's matrix has two axes, and this array has more", from.name())
	}
	return s, nil
}
