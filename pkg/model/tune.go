package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// Tune gives each candidate the σ and the scaling with the least leave-one-out error, on at most 1000 of the
// examples. Each is judged under its best ridge, unless the settings give one; a time t counts as the
// ridge 1/t. With assess it also finds the Assessment of a candidate that leaves nothing to choose.
// It fails if no candidate suits the examples.
//
// The choice depends on the examples alone, so every [kernel.Shard] makes it in full, and makes the same. A
// [kernel.Store] keeps only the matrices of costly kernels.
func (t *Training) Tune(ctx context.Context, assess bool, opts ...kernel.Option) error {
	chooses := func(c Candidate) bool { return assess && c.Err == nil || len(c.variants) > 1 }
	if slices.ContainsFunc(t.Candidates, chooses) {
		if err := t.checkLeaveOneOut(); err != nil {
			return err
		}
	}
	settings := matrix.Apply(opts...)
	for i, c := range t.Candidates {
		if chooses(c) {
			t.Candidates[i] = t.extendWidths(ctx, t.bestOf(ctx, slices.Clone(c.variants), settings), settings)
			settings.Progress(i+1, len(t.Candidates))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return t.checkAnySuits()
}

// Ranked returns the candidates in the order of their leave-one-out errors. Those that have none come last.
func (t *Training) Ranked() []Candidate {
	return slices.SortedStableFunc(slices.Values(t.Candidates), compare)
}

// compare orders candidates by their errors. Errors that differ only by rounding are equal, so that back ends agree.
func compare(a, b Candidate) int {
	score := func(c Candidate) float64 {
		switch {
		case c.Err != nil:
			return math.Inf(1)
		case c.Assessment == nil:
			return math.MaxFloat64
		}
		return c.Assessment.Error
	}
	if scalar.EqualWithinRel(score(a), score(b), 1e-6) {
		return 0
	}
	return cmp.Compare(score(a), score(b))
}

// checkLeaveOneOut refuses examples from which nothing can be chosen.
func (t *Training) checkLeaveOneOut() error {
	const orGive = "or leave nothing to choose: give one `kernel` with its sigma (for a network, `standardize`) and, in a fit, a `ridge`"
	if n := t.set.Len(); n < 3 {
		return fmt.Errorf("choosing by leave-one-out needs 3 training examples or more, and it has %d: add some, %s", n, orGive)
	}
	counts := map[string]int{}
	for _, label := range t.set.Labels {
		counts[label]++
	}
	for _, class := range t.Template.Classes {
		if counts[class] == 1 {
			return fmt.Errorf("the class %q has one training example, and choosing by leave-one-out needs two of each: add another, list the rest in `classes`, %s%s", class, orGive, targetHint(t.set))
		}
	}
	return nil
}

// bestOf assesses a candidate's variants concurrently, and returns the best.
func (t *Training) bestOf(ctx context.Context, variants []Candidate, s matrix.Settings) Candidate {
	width := min(s.Workers, len(variants))
	if width > 1 {
		defer linalg.LimitThreads(1)() // threaded calls into OpenBLAS would wait for one another
	}
	opts := []kernel.Option{kernel.Workers(s.Workers / width)}
	if variants[0].costly {
		opts = append(opts, kernel.Progress(s.Progress), func(own *matrix.Settings) { own.Folder = s.Folder })
	}
	var group errgroup.Group
	group.SetLimit(width)
	for i := range variants {
		group.Go(func() error {
			variants[i].Err = cmp.Or(variants[i].Err, t.assess(ctx, &variants[i], opts))
			return nil
		})
	}
	_ = group.Wait() // Each error is in its variant.
	return slices.MinFunc(variants, compare)
}

// extendWidths extends the search if the best σ is the smallest or largest that was tried. It halves or
// doubles σ for as long as that lowers the error by 1%.
func (t *Training) extendWidths(ctx context.Context, best Candidate, s matrix.Settings) Candidate {
	const gain, narrowest, widest = 0.99, 1.0 / 64, 32 // a wider Gaussian is lost in rounding
	factor := map[float64]float64{slices.Min(widths): 0.5, slices.Max(widths): 2}[best.multiple]
	for best.Err == nil && narrowest <= factor*best.multiple && factor*best.multiple <= widest {
		next, before := t.bestOf(ctx, []Candidate{t.withWidth(best, best.openSpec, factor*best.multiple)}, s), best.Assessment.Error
		if best = slices.MinFunc([]Candidate{best, next}, compare); best.Assessment.Error >= gain*before {
			break
		}
	}
	return best
}

// assess fills in the Assessment, from one Gram matrix and one eigendecomposition.
func (t *Training) assess(ctx context.Context, c *Candidate, opts []kernel.Option) error {
	gram, err := kernel.Gram(ctx, c.Kernel, subsample.Pick(scaledView{t.set.X, c.Scaler}, t.sample), opts...)
	if err != nil {
		return err
	}
	if c.costly && len(t.sample) == t.set.Len() {
		c.gram = gram
	}
	// Several numeric targets count alike, whatever their units.
	y, logUnits := subsample.Pick(t.Y, t.sample), 0.0
	if rows, outputs := t.Y.Dims(); outputs > 1 && !t.settings.Classify {
		units := make([]float64, outputs)
		for j := range units {
			units[j] = cmp.Or(mat.Norm(t.Y.ColView(j), 2)*math.Sqrt(float64(outputs)/float64(rows)), 1)
			logUnits += math.Log(units[j])
		}
		y.Apply(func(_, j int, v float64) float64 { return v / units[j] }, y)
	}
	s := t.regression()
	if t.stopsEarly() && *t.settings.Time > 0 { // which has much the effect of this ridge
		s.Ridge, s.LeaveOneOut = s.Ridge+min(1 / *t.settings.Time, 1e100), false
	}
	if c.Assessment, err = regress.Assess(gram, y, s); err != nil {
		return err
	}
	c.Assessment.Evidence -= float64(len(t.sample)) * logUnits
	return nil
}
