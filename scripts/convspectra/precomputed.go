package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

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
		s, k, err := f.readGram(c, from)
		return s, []kernel.Kernel{k}, nil, err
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

// readGram reads K(train, train).
func (f *inputFlags) readGram(c *console, from source) (*dataset.Set, *kernel.Precomputed, error) {
	if from.standardize || f.Shape != "" || f.Target != nil {
		return nil, nil, usagef("the file of a precomputed kernel holds its matrix alone, so --standardize, --shape and --target do not apply")
	}
	s, err := c.readMatrix(from)
	if err != nil {
		return nil, nil, err
	}
	if s.Y == nil && s.Labels == nil {
		return nil, nil, usagef("with a precomputed kernel the targets have a file of their own: name it with %s", from.targetsFlag)
	}
	if err := c.startBackend(); err != nil {
		return nil, nil, err
	}
	k, err := kernel.NewPrecomputed(s.X)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", from.path, err)
	}
	if k.Lost() > 0 {
		c.logf("%s: the matrix is in single precision, whose rounding swamps %d of its %d eigenvalues; they count as 0, and float64 would keep more", from.path, k.Lost(), s.Len())
	}
	s.X = k.Inputs()
	s, err = choose(s, from)
	return s, k, err
}

// readCross reads K(test, train), and the file of k(x, x) for the test examples if there is one.
func (c *console) readCross(k *kernel.Precomputed, from source, diagonalPath string) (*dataset.Set, kernel.Kernel, error) {
	s, err := c.readMatrix(from)
	if err != nil {
		return nil, nil, err
	}
	var diagonal []float64
	if diagonalPath != "" {
		d, err := c.readMatrix(source{path: diagonalPath})
		if err != nil {
			return nil, nil, err
		}
		if rows, columns := d.X.Dims(); columns != 1 || rows != s.Len() {
			return nil, nil, fmt.Errorf("%s: it is %d×%d, and must be one column with a value for each of the %d test examples", diagonalPath, rows, columns, s.Len())
		}
		diagonal = mat.Col(nil, 0, d.X)
	}
	if k, s.X, err = k.Extend(s.X, diagonal); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", strings.TrimSuffix(from.path+", "+diagonalPath, ", "), err)
	}
	s, err = choose(s, from)
	return s, k, err
}

// readMatrix reads every row and column, since choosing examples must leave their numbers as they are.
func (c *console) readMatrix(from source) (*dataset.Set, error) {
	o := from.options
	o.Unlabelled, o.Like, o.Classes, o.Offset, o.Rows = true, nil, nil, 0, 0
	o.Keep = []string{dataset.AllColumns} // the kernel min(i, j) has a column that counts the rows
	s, err := c.read(from.path, o, from.targetsFlag)
	if err != nil {
		return nil, err
	}
	if s.Shape != (kernel.Shape{}) {
		return nil, fmt.Errorf("%s: a kernel's matrix has two axes, and this array has more", from.path)
	}
	s.Inputs = nil
	return s, nil
}

// choose keeps the classes and the rows that the flags ask for.
func choose(s *dataset.Set, from source) (_ *dataset.Set, err error) {
	o := from.options
	if o.Classes != nil {
		if s, err = s.Select(o.Classes...); err != nil {
			return nil, fmt.Errorf("%s: %w", from.path, err)
		}
	}
	if o.Offset >= s.Len() || o.Rows > s.Len()-o.Offset {
		return nil, fmt.Errorf("%s: there are %d examples to choose from, and row %d was asked for", from.path, s.Len(), o.Offset+max(o.Rows, 1))
	}
	return s.Slice(o.Offset, o.Offset+cmp.Or(o.Rows, s.Len()-o.Offset)), nil
}
