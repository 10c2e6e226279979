package spectrum

import (
	"context"
	"errors"
	"slices"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/internal/tree"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// The relative errors at which a tree's eigenvalues are left: when asked for, and in a whole spectrum.
const (
	treeTolerance  = 1e-9
	roughTolerance = 1e-4
)

// withHierarchy returns s for k, with its tree if it has one.
func (s windowSolver) withHierarchy(k kernel.Kernel, zeta int) windowSolver {
	if layered, ok := capability.Of[kernel.MaybeHierarchical](k); ok {
		if h, ok := layered.Hierarchy(); ok {
			return s.withTree(tree.FromHierarchy(h, zeta), zeta, func(solve solveFunc) solveFunc { return solve })
		}
	}
	return s
}

// withTree returns s with the methods of a tree, which may be nil, wrapped by allowing. Its own method
// is kept for what the tree cannot resolve, and for everything if its work does not explode.
func (s windowSolver) withTree(t *tree.Tree, zeta int, allowing func(solveFunc) solveFunc) windowSolver {
	if s.tree = t; t == nil || t.Leaves() < 2 {
		return s
	}
	s.rough = orElse(allowing(upTree(t, zeta, roughTolerance)), s.solve)
	if s.cost != nil {
		s.solve = orElse(allowing(upTree(t, zeta, treeTolerance)), s.solve)
		s.cost = func(frequencies []frequency) float64 { return t.Work(treeIndices(frequencies)) }
	}
	return s
}

func treeIndices(frequencies []frequency) []tree.Index {
	indices := make([]tree.Index, len(frequencies))
	for i, f := range frequencies {
		indices[i] = tree.Index{Pixels: f.support, Degrees: f.degrees}
	}
	return indices
}

func upTree(t *tree.Tree, zeta int, tolerance float64) solveFunc {
	return func(ctx context.Context, frequencies []frequency, spare float64) ([]estimate, error) {
		found, err := t.Eigenvalues(ctx, zeta, treeIndices(frequencies), tolerance, spare)
		estimates := make([]estimate, len(found))
		for i, e := range found {
			estimates[i] = estimate{e.Value, e.Error}.withRounding(e.Rounding)
		}
		return estimates, err
	}
}

// orElse asks the second method for what the first leaves unknown, if that is affordable.
func orElse(first, second solveFunc) solveFunc {
	return func(ctx context.Context, frequencies []frequency, spare float64) ([]estimate, error) {
		found, err := first(ctx, frequencies, spare)
		if err != nil || !slices.ContainsFunc(found, estimate.isUnknown) {
			return found, err
		}
		others, err := second(ctx, frequencies, spare)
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
