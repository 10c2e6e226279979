package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/repeats"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// precomputed stands in place of a spec when the files hold a kernel's values, not inputs.
const precomputed = "precomputed"

var errOnlyOnData = usagef("a precomputed kernel is for fit, curve --data and spectrum --data")

// A source is a file of examples, and the flags that say what to do with their inputs.
type source struct {
	path        string
	options     dataset.Options
	targetsFlag string
	standardize bool
}

// examples reads a source and returns the kernel of each spec on it, with the scaler that was
// applied, if any. The inputs of a precomputed kernel are the numbers of its matrix's rows, so
// the caller need not tell the two kinds apart.
func (f *inputFlags) examples(c *console, from source, specs ...string) (s *dataset.Set, kernels []kernel.Kernel, scaler *dataset.Scaler, err error) {
	if slices.Contains(specs, precomputed) {
		if len(specs) > 1 {
			return nil, nil, nil, usagef("a precomputed kernel cannot go with another, since its file holds no inputs")
		}
		gram, err := f.readGram(c, from)
		return gram.examples, []kernel.Kernel{gram.kernel}, nil, err
	}
	if s, err = c.read(from.path, from.options, from.targetsFlag); err != nil {
		return nil, nil, nil, err
	}
	if from.standardize {
		if scaler, err = f.standardize(from.path, s); err != nil {
			return nil, nil, nil, err
		}
	}
	for _, spec := range specs {
		k, err := f.kernelOn(c, s, from.path, spec)
		if err != nil {
			return nil, nil, nil, err
		}
		kernels = append(kernels, k)
	}
	return s, kernels, scaler, nil
}

// A gramFile is K(train, train).
type gramFile struct {
	whole    *dataset.Set // as it was read, with the matrix as X
	kernel   *kernel.Precomputed
	examples *dataset.Set // those that were chosen, with their numbers as X
}

func (f *inputFlags) readGram(c *console, from source) (g gramFile, err error) {
	if from.standardize || f.Shape != "" || f.Target != nil {
		return g, usagef("the file of a precomputed kernel holds its matrix alone, so --standardize, --shape and --target do not apply")
	}
	if g.whole, err = c.readMatrix(from); err != nil {
		return g, err
	}
	if g.whole.Y == nil && g.whole.Labels == nil {
		return g, usagef("with a precomputed kernel the targets have a file of their own: name it with %s", from.targetsFlag)
	}
	if g.kernel, err = kernel.NewPrecomputed(g.whole.X); err != nil {
		return g, fmt.Errorf("%s: %w", from.path, err)
	}
	g.examples, err = choose(*g.whole, g.kernel.Inputs(), from)
	return g, err
}

// readCross reads K(test, train), whose named columns may come in any order, and the file of
// k(x, x) for the test examples if there is one.
func (c *console) readCross(g gramFile, from source, diagonalPath string) (*testSet, kernel.Kernel, error) {
	from.options.Like = g.whole
	cross, err := c.readMatrix(from)
	if err != nil {
		return nil, nil, fmt.Errorf("%w (the inputs are K(test, train), with a column for each row of the training matrix)", err)
	}
	var diagonal []float64
	if diagonalPath != "" {
		d, err := c.readMatrix(source{path: diagonalPath})
		if err != nil {
			return nil, nil, err
		}
		if rows, columns := d.X.Dims(); columns != 1 || rows != cross.Len() {
			return nil, nil, fmt.Errorf("%s: it is %d×%d, and must be one column with a value for each of the %d test examples", diagonalPath, rows, columns, cross.Len())
		}
		diagonal = mat.Col(nil, 0, d.X)
	}
	if err := c.startBackend(); err != nil {
		return nil, nil, err
	}
	k, numbers, err := g.kernel.Extend(cross.X, diagonal)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", strings.TrimSuffix(from.path+", "+diagonalPath, ", "), err)
	}
	// As with any test file, some of the chosen classes may be absent, and so may all labels.
	present := slices.DeleteFunc(g.examples.Classes(), func(class string) bool { return !slices.Contains(cross.Labels, class) })
	if from.options.Classes != nil && (cross.Labels == nil || len(present) > 0) {
		from.options.Classes = present
	}
	s, err := choose(*cross, numbers, from)
	if err != nil {
		return nil, nil, err
	}
	trained := repeats.CrossAmong(cross.X, rowsOf(s, g.whole.Len()), g.whole.X, rowsOf(g.examples, 0))
	return &testSet{s, from.path, trained}, k, nil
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
func (c *console) readMatrix(from source) (*dataset.Set, error) {
	o := from.options
	o.Unlabelled, o.Classes, o.Offset, o.Rows = true, nil, 0, 0
	o.Keep = []string{dataset.AllColumns} // the kernel min(i, j) has a column that counts the rows
	s, err := c.read(from.path, o, from.targetsFlag)
	if err != nil {
		return nil, err
	}
	if s.Shape != (kernel.Shape{}) {
		return nil, fmt.Errorf("%s: a kernel's matrix has two axes, and this array has more", from.path)
	}
	return s, nil
}

// choose puts the examples' numbers in place of a matrix, and keeps the classes and the rows that the flags ask for.
func choose(matrix dataset.Set, numbers *mat.Dense, from source) (_ *dataset.Set, err error) {
	s, o := &matrix, from.options
	s.X, s.Inputs = numbers, nil
	if len(o.Classes) > 0 {
		if s, err = s.Select(o.Classes...); err != nil {
			return nil, fmt.Errorf("%s: %w", from.path, err)
		}
	}
	if o.Offset >= s.Len() || o.Rows > s.Len()-o.Offset {
		return nil, fmt.Errorf("%s: there are %d examples to choose from, and row %d was asked for", from.path, s.Len(), o.Offset+max(o.Rows, 1))
	}
	return s.Slice(o.Offset, o.Offset+cmp.Or(o.Rows, s.Len()-o.Offset)), nil
}
