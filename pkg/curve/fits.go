package curve

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A gramFunc gives a Gram matrix that the caller may overwrite, as [regress.FactorizeFunc] takes.
type gramFunc = func() (*mat.SymDense, error)

// fits are a student's regressions of the targets y at each size of a trial, for any time.
//
// Without a ridge one factorisation serves every size. A ridge adds to the diagonal an
// amount that depends on the size, so then each has its own, which for sizes in octaves
// is a seventh more work. A fit that stops early needs each size's eigenvectors, which
// are kept for other times.
type fits struct {
	trial
	y *mat.Dense

	whole  *regress.Factorization // without a ridge
	nested *regress.Nested        // without a ridge, if all sizes fit the targets as they are
	gram   *mat.SymDense          // with a ridge

	blocks   []*regress.Factorization // by size; only those whose eigenvectors are known
	singular bool                     // some size has needed the pseudo-inverse
}

func (t trial) ridged() bool { return t.leaveOneOut || slices.Max(t.ridges) > 0 }

// fitsBytes bounds the memory of fits at the given times, beyond the Gram matrix.
func fitsBytes(t trial, times []float64) (bytes float64) {
	square := func(p int) float64 { return 8 * float64(p) * float64(p) }
	if t.ridged() {
		bytes = square(t.largest())
	}
	if t.leaveOneOut {
		bytes += 3 * square(t.largest())
	}
	if slices.ContainsFunc(times, stopsEarly) {
		bytes += 3 * square(t.largest())
		for _, p := range t.sizes {
			bytes += 2 * square(p)
		}
	}
	return bytes
}

func newFits(gram gramFunc, y *mat.Dense, t trial) (f *fits, err error) {
	f = &fits{trial: t, y: y, blocks: make([]*regress.Factorization, len(t.sizes))}
	if t.ridged() {
		f.gram, err = gram()
		return f, err
	}
	if f.whole, err = regress.FactorizeFunc(gram, 0); err != nil {
		return nil, studentError(rowsOf(y), err)
	}
	if f.singular = f.whole.Singular(); !t.center {
		f.nested, err = f.whole.Nested(y)
	}
	return f, studentError(rowsOf(y), err)
}

// givesVariance reports whether f.nested gives the posterior variance without weights.
func (f *fits) givesVariance() bool { return f.nested != nil && !f.singular }

// singularAt reports whether the fits so far at this time needed the pseudo-inverse.
// One that stops early inverts nothing.
func (f *fits) singularAt(time float64) bool { return f.singular && !stopsEarly(time) }

// weights returns those of the fit at size j.
func (f *fits) weights(ctx context.Context, j int, time float64) (w *mat.Dense, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p := f.sizes[j]
	if f.nested != nil && !stopsEarly(time) {
		w, err = f.nested.Solve(p)
		return w, studentError(p, err)
	}
	y, _ := f.centered(linalg.FirstRows(f.y, p))
	if f.leaveOneOut {
		solution, err := f.solveLeaveOneOut(f.gram.SliceSym(0, p), y)
		if err != nil {
			return nil, studentError(p, err)
		}
		f.singular = f.singular || solution.Singular()
		return solution.Weights, nil
	}
	block, err := f.block(j)
	if err != nil {
		return nil, studentError(p, err)
	}
	f.singular = f.singular || block.Singular()
	if stopsEarly(time) {
		f.blocks[j] = block
	}
	w, err = block.Flow(y, time)
	return w, studentError(p, err)
}

func (f *fits) block(j int) (*regress.Factorization, error) {
	switch {
	case f.blocks[j] != nil:
		return f.blocks[j], nil
	case f.whole != nil:
		return f.whole.Leading(f.sizes[j])
	}
	return regress.Factorize(f.gram.SliceSym(0, f.sizes[j]), f.ridges[j])
}

func studentError(p int, err error) error {
	if err != nil {
		return fmt.Errorf("curve: the student's Gram matrix on %d points: %w", p, err)
	}
	return nil
}

// predictEach hands visit the predictions of each size's fit in turn, given the
// kernel between the training and the test points, with the square of their rounding error.
func (f *fits) predictEach(ctx context.Context, cross *mat.Dense, time float64, visit func(predictions *mat.Dense, noise float64)) error {
	largest := max(mat.Max(cross), -mat.Min(cross))
	for j, p := range f.sizes {
		w, err := f.weights(ctx, j, time)
		if err != nil {
			return err
		}
		predictions, size := linalg.Product(linalg.FirstRows(cross, p).T(), w), largest*w.Norm(2)
		if _, means := f.centered(linalg.FirstRows(f.y, p)); means != nil {
			for i := range rowsOf(predictions) {
				floats.Add(predictions.RawRowView(i), means)
			}
			size += floats.Norm(means, 2)
		}
		visit(predictions, kernelRounding*size*kernelRounding*size)
	}
	return nil
}
