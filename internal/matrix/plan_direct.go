package matrix

import (
	"context"

	"github.com/convspectra/convspectra/internal/angle"
	"github.com/convspectra/convspectra/internal/vector"
)

// A directEvaluator evaluates a sumPlan whose patches are small. It sums each pair of patches directly, without
// sharing terms. The extra additions cost no time, because they overlap with the constituent's square root.
type directEvaluator struct {
	*sumEvaluator
	table  *vector.Patches
	shared []float64 // the sumEvaluator's result
}

// direct reports whether a directEvaluator is faster than a sumEvaluator.
func (p *sumPlan) direct() bool {
	const maxTerms, maxPairs = 16, 4096
	return p.down.size*p.across.size*p.planes <= maxTerms && p.pairs() <= maxPairs && (p.ntk || p.decay.Alpha == 1 || p.decay.Alpha == 2)
}

func newDirectEvaluator(e *sumEvaluator) *directEvaluator {
	pitch := len(e.across.pixels)
	var taps []int
	for c := range e.planes {
		for k := range e.down.size * e.across.size {
			taps = append(taps, (c*e.plane()+k/e.across.size*pitch+k%e.across.size)*e.lanes)
		}
	}
	start := func(patch int) int {
		return (patch/e.across.count*e.down.stride*pitch + patch%e.across.count*e.across.stride) * e.lanes
	}
	deviation := func(patch int) int {
		if !e.ntk {
			return 0
		}
		return (e.planes*e.plane() + patch) * e.lanes
	}
	// A patch as long as a circular signal is a shift of it, so all pairs at one offset have the same sum.
	firsts := e.patches()
	if e.down.count == 1 && e.across.size == e.width && e.across.count == e.width {
		firsts = 1
	}
	table := vector.NewPatches(taps[1:])
	for p := range firsts {
		for q := range e.patches() {
			if p == q || e.allPairs {
				table.Append(start(p), start(q), deviation(p), deviation(q))
			}
		}
	}
	return &directEvaluator{e, table, make([]float64, e.lanes)}
}

func (e *directEvaluator) Eval(ctx context.Context, dst, x, y []float64) {
	switch sigma := e.decay.Sigma; {
	case e.ntk:
		e.table.MeanTangent(dst, x, y, 0.5) // The ReLU of Eq. S14 has no factor √2.
		e.recomputeAligned(ctx, dst, x, y)
	case e.decay.Alpha == 1:
		e.table.MeanExpRoot(dst, x, y, 1/sigma)
	default:
		e.table.MeanExp(dst, x, y, 1/(sigma*sigma))
	}
}

// recomputeAligned replaces the lanes whose first patches are nearly parallel or opposite by the result of the
// sumEvaluator, which is accurate there.
func (e *directEvaluator) recomputeAligned(ctx context.Context, dst, x, y []float64) {
	c, s := e.sums[:e.lanes], e.products[:e.lanes]
	e.windows(c, x, y, 1, 1)
	vector.Dot(flat(s), flat(e.deviations(x)), flat(e.deviations(y)), vector.Size{Rows: 1, Width: e.lanes}, 1, 0)
	if lanes := angle.AppendAligned(nil, c, s, e.lanes, true); lanes != nil {
		e.sumEvaluator.Eval(ctx, e.shared, x, y)
		for _, lane := range lanes {
			dst[lane] = e.shared[lane]
		}
	}
}
