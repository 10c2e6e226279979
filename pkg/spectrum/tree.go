package spectrum

import (
	"context"
	"errors"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
)

// The relative errors to which a tree's eigenvalues are refined: for chosen indices, and in a whole spectrum.
const (
	treeTolerance  = 1e-9
	roughTolerance = 1e-4
)

// byTree passes measures up the tree, and falls back on cubature for eigenvalues that this leaves unknown.
func byTree(p problem) (method, error) {
	fallback, err := byCubature(p)
	return method{solve: orElse(p.upTree(treeTolerance), fallback.solve), cost: p.tree.Work, rough: orElse(p.upTree(roughTolerance), fallback.solve)}, err
}

func (p problem) upTree(tolerance float64) solveFunc {
	return p.addModelError(func(ctx context.Context, frequencies []multi.Index, refineBudget float64) ([]estimate, error) {
		found, err := p.tree.Eigenvalues(ctx, p.zeta, frequencies, tolerance, refineBudget)
		estimates := make([]estimate, len(found))
		for i, e := range found {
			estimates[i] = estimate{e.Value, e.Error}.withRounding(e.Rounding)
		}
		return estimates, err
	})
}

// orElse asks the second method for what the first leaves unknown, if that is affordable.
func orElse(first, second solveFunc) solveFunc {
	return func(ctx context.Context, frequencies []multi.Index, refineBudget float64) ([]estimate, error) {
		found, err := first(ctx, frequencies, refineBudget)
		if err != nil || !slices.ContainsFunc(found, estimate.isUnknown) {
			return found, err
		}
		others, err := second(ctx, frequencies, refineBudget)
		if errors.Is(err, ErrTooCostly) {
			return found, nil
		} else if err != nil {
			return nil, err
		}
		for i := range found {
			found[i] = found[i].better(others[i])
		}
		return found, nil
	}
}
