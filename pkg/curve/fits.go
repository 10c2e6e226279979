package curve

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A gramFunc gives a Gram matrix that the caller may overwrite, as [regress.FactorizeFunc] takes.
type gramFunc = func() (*mat.SymDense, error)

// fits are a student's regressions of the targets y on the first p points, for any p.
//
// Without a ridge one factorisation serves every p. A ridge adds to the diagonal an
// amount that depends on p, so then each p has its own, which for sizes in octaves
// is a seventh more work.
type fits struct {
	nested *regress.Nested // without a ridge

	gram  *mat.SymDense // with one
	y     *mat.Dense
	ridge Ridge

	singular bool // some p has needed the pseudo-inverse
}

func newFits(gram gramFunc, y *mat.Dense, ridge Ridge) (f *fits, err error) {
	f = &fits{y: y, ridge: ridge}
	if ridge.Lambda > 0 {
		f.gram, err = gram()
		return f, err
	}
	whole, err := regress.FactorizeFunc(gram, 0)
	if err == nil {
		f.singular = whole.Singular()
		f.nested, err = whole.Nested(y)
	}
	return f, studentError(rowsOf(y), err)
}

// weights returns those of the fit to the first p points.
func (f *fits) weights(ctx context.Context, p int) (w *mat.Dense, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if f.nested != nil {
		w, err = f.nested.Solve(p)
		return w, studentError(p, err)
	}
	block, err := regress.Factorize(f.gram.SliceSym(0, p), f.ridge.At(float64(p)))
	if err == nil {
		f.singular = f.singular || block.Singular()
		w, err = block.Solve(linalg.FirstRows(f.y, p))
	}
	return w, studentError(p, err)
}

func studentError(p int, err error) error {
	if err != nil {
		return fmt.Errorf("curve: the student's Gram matrix on %d points: %w", p, err)
	}
	return nil
}

// predictEach hands visit the predictions of each size's fit in turn, given the
// kernel between the training and the test points, with the square of their rounding
// error. It reports whether any fit needed the pseudo-inverse.
func predictEach(ctx context.Context, gram gramFunc, cross, y *mat.Dense, sizes []int, ridge Ridge, visit func(predictions *mat.Dense, noise float64)) (singular bool, err error) {
	f, err := newFits(gram, y, ridge)
	if err != nil {
		return false, err
	}
	largest := max(mat.Max(cross), -mat.Min(cross))
	for _, p := range sizes {
		w, err := f.weights(ctx, p)
		if err != nil {
			return false, err
		}
		visit(linalg.Product(linalg.FirstRows(cross, p).T(), w), math.Pow(roundings*largest*w.Norm(2), 2))
	}
	return f.singular, nil
}
