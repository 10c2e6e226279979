package spectrum

import (
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/torus"
	"github.com/convspectra/convspectra/internal/tree"
)

// A solver is one way to find the eigenvalues of a constituent: on spheres, or on the torus.
type solver struct {
	name      string
	applies   func(problem) bool
	onSpheres func(problem) (method, error)
	onTorus   torus.Method
}

// solvers lists all the solvers. The first that applies to a constituent is taken.
var solvers []solver

func init() { // An initializer would be a cycle, since a product looks up the solvers of its factors.
	solvers = []solver{
		{name: "one pattern", applies: func(p problem) bool { return p.Pattern != nil }, onSpheres: byPattern},
		{name: "product", applies: func(p problem) bool { return p.Factors != nil }, onSpheres: byFactors},
		{name: "Krawtchouk sums", applies: func(p problem) bool { return p.onHypercube() && p.Symmetry >= lowered.Exchangeable }, onSpheres: bySigns},
		{name: "Walsh–Hadamard transform", applies: problem.onHypercube, onSpheres: bySigns},
		{name: "closed form", applies: func(p problem) bool { return p.pixels == 1 && p.Eigenvalue != nil }, onSpheres: byClosedForm},
		{name: "Rodrigues' formula", applies: func(p problem) bool { return p.readsOnePixel() && p.profile() != nil }, onSpheres: byProfile},
		{name: "quadrature", applies: problem.readsOnePixel, onSpheres: byValues},
		{name: "mixture of Gaussians", applies: problem.isGaussianMixture, onSpheres: byGaussians},
		{name: "mixture of exponentials", applies: func(p problem) bool { return p.isNetwork() && p.Net.IsTwoLayerReLU() }, onSpheres: byExponentials},
		{name: "tree", applies: problem.isTree, onSpheres: byTree},
		{name: "cubature", applies: func(problem) bool { return true }, onSpheres: byCubature},

		{name: "Fourier series", applies: func(p problem) bool { return p.Fourier != nil }, onTorus: torus.FromSeries},
		{name: "periodic images", applies: decaysOver(lowered.AllImages), onTorus: torus.FromImages},
		{name: "Bessel integrals", applies: decaysOver(lowered.Chords), onTorus: torus.FromChords},
		{name: "sampling", applies: func(problem) bool { return true }, onTorus: torus.BySampling},
	}
}

func decaysOver(d lowered.Distance) func(problem) bool {
	return func(p problem) bool { return p.Decay != nil && p.Decay.Distance == d }
}

// A problem is a constituent on its domain: so many unit pixels of zeta channels or, if zeta is 0, the torus.
type problem struct {
	*lowered.Constituent
	zeta, pixels int
	tree         *tree.Tree // if the constituent is one
}

func (p problem) solver() solver {
	return solvers[slices.IndexFunc(solvers, func(s solver) bool { return (s.onTorus != nil) == (p.zeta == 0) && s.applies(p) })]
}

// isNetwork reports whether the constituent is solved from its wiring. A network that was
// given as a function of several dot products is integrated as such.
func (p problem) isNetwork() bool { return p.Net != nil && (p.Dots == nil || p.pixels == 1) }

func (p problem) readsOnePixel() bool { return p.pixels == 1 || p.isNetwork() && len(p.Field) == 1 }
func (p problem) isTree() bool        { return p.tree != nil && p.tree.Leaves() > 1 }

// A solveFunc returns the eigenvalues of distinct, canonical frequencies. It may
// spend about refineBudget nanoseconds on improving a first answer.
type solveFunc func(ctx context.Context, frequencies []multi.Index, refineBudget float64) ([]estimate, error)

// A method is a solver that has been set up for one problem.
type method struct {
	solve solveFunc
	// cost returns the work of solve's first answer. It is nil for the methods
	// whose work does not explode with the number of active pixels.
	cost func(frequencies []multi.Index) float64
	// rough is a quick method for whole spectra, if the constituent is a tree.
	rough solveFunc
	// signs is the constituent as a sum, if it is transformed on the hypercube.
	signs *signSum
}

// A windowSolver finds the eigenvalues of a constituent on the unit pixels of one window.
type windowSolver struct {
	problem
	method
	name string
}

func newWindowSolver(c *lowered.Constituent, zeta, pixels int) (s windowSolver, err error) {
	s.problem = problem{Constituent: c, zeta: zeta, pixels: pixels}
	switch {
	case s.onHypercube():
	case c.Net != nil && !c.Overlaps:
		s.tree = tree.FromNet(c.Net)
	case c.Hierarchy != nil:
		s.tree = tree.FromHierarchy(c.Hierarchy)
	}
	chosen := s.solver()
	if s.method, err = chosen.onSpheres(s.problem); err == nil && s.isTree() && s.rough == nil {
		s.rough = orElse(s.upTree(roughTolerance), s.solve)
	}
	s.name = chosen.name
	return s, err
}

// diagonal returns the constituent's value on equal inputs.
func (p problem) diagonal() (float64, error) {
	switch {
	case p.Pattern != nil:
		return 1, nil
	case p.Net != nil:
		return p.Net.Diagonal, nil
	}
	f, _, err := p.dotFunction()
	if err != nil {
		return 0, err
	}
	return f(slices.Repeat([]float64{1}, p.pixels)), nil
}

// onField gives solve only the frequencies within the constituent's field. The others' eigenvalues are 0.
func (p problem) onField(solve solveFunc) solveFunc {
	return func(ctx context.Context, frequencies []multi.Index, refineBudget float64) ([]estimate, error) {
		all := make([]estimate, len(frequencies))
		inside := slices.DeleteFunc(slices.Clone(frequencies), func(f multi.Index) bool { return !f.Within(p.Field) })
		if len(inside) == 0 {
			return all, nil
		}
		found, err := solve(ctx, inside, refineBudget)
		for i, f := range frequencies {
			if err == nil && f.Within(p.Field) {
				all[i], found = found[0], found[1:]
			}
		}
		return all, err
	}
}

// byDegree makes a method of a function that gives the eigenvalues of increasing degrees on the field's one pixel.
func (p problem) byDegree(eigenvalues func(ctx context.Context, degrees []int) ([]estimate, error)) method {
	return method{solve: p.addModelError(p.onField(func(ctx context.Context, frequencies []multi.Index, _ float64) ([]estimate, error) {
		degrees := make([]int, len(frequencies))
		for i, f := range frequencies {
			degrees[i] = f.Total()
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(degrees)))
		found, err := eigenvalues(ctx, distinct)
		if err != nil {
			return nil, err
		}
		estimates := make([]estimate, len(degrees))
		for i, degree := range degrees {
			j, _ := slices.BinarySearch(distinct, degree)
			estimates[i] = found[j]
		}
		return estimates, nil
	}))}
}

var (
	errPooled = fmt.Errorf("%w for this network's pooling: before gap or pool, use circular padding (pad=circular, where conv's default is zero) "+
		"with strides that divide the side, or disjoint fields, and no local layer; after the first of them, use only dense, pool and the head", ErrUnknown)
	errUneven = fmt.Errorf("%w for a convolutional kernel whose patches overlap but do not go evenly round the input: "+
		"use circular padding and a stride that divides the side", ErrUnknown)
)
