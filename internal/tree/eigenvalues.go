package tree

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
)

const (
	maxDegree = 4096
	maxPoints = 1 << 22 // of a table
)

// nodeCounts are the sizes of the measures at each level of accuracy.
var nodeCounts = []int{6, 8, 11, 16, 23, 32, 45, 64, 91, 128, 181, 256}

// levels returns the level that a first answer needs for degrees up to top, and the last that fits in a table.
// The nodes crowd toward the diagonal, where a degree k needs a spacing of 1/k.
func (t *Tree) levels(top int) (first, last int) {
	for math.Pow(float64(nodeCounts[last+1]), float64(t.arity)) <= maxPoints {
		if float64(nodeCounts[last]) < 28+2*math.Sqrt(float64(top)) {
			first++
		}
		if last++; last == len(nodeCounts)-1 {
			break
		}
	}
	return first, last
}

// An Estimate is an eigenvalue with the error of the nodes, which is +Inf if they have not resolved the
// kernel, and a bound on the error of rounding.
type Estimate struct{ Value, Error, Rounding float64 }

// tiers group the patterns by their largest degree, so that those of low degree do not pay for the many
// nodes that a high degree needs.
var tiers = [...]int{16, 64, 256, 512, 1024, 1536, 2048, 3072, maxDegree}

// tier returns the first tier that holds p, or len(tiers) if none does.
func (p *pattern) tier() int {
	tier, _ := slices.BinarySearch(tiers[:], p.top)
	return tier
}

// A request is the patterns of one tier.
type request struct {
	patterns []*pattern // nil once settled
	places   []int      // among the indices
	top      int
}

// requests groups by tier the indices whose pixels the tree reads. The last request holds those of too
// high a degree.
func (t *Tree) requests(indices []multi.Index) (all [len(tiers) + 1]request) {
	for i, index := range indices {
		if p := t.patternOf(index); p != nil {
			r := &all[p.tier()]
			r.patterns, r.places, r.top = append(r.patterns, p), append(r.places, i), max(r.top, p.top)
		}
	}
	return all
}

// work estimates the nanoseconds of a request at one level.
func (t *Tree) work(r request, level int) float64 {
	e := t.newEvaluator(context.Background(), 0, nodeCounts[level], r.top, true)
	for _, p := range r.patterns {
		if p != nil {
			e.eigenvalue(p, exact)
		}
	}
	return e.work
}

// Work estimates the nanoseconds of the first answer of [Tree.Eigenvalues], which takes three levels.
func (t *Tree) Work(indices []multi.Index) (work float64) {
	for _, r := range t.requests(indices) {
		if first, _ := t.levels(r.top); r.patterns != nil {
			work += 2 * t.work(r, first)
		}
	}
	return work
}

// Eigenvalues returns the eigenvalues of a tree of two or more pixels, each with zeta channels. It takes
// ever more nodes until the relative errors are within the tolerance, or the work beyond the first answer
// would exceed refineBudget.
func (t *Tree) Eigenvalues(ctx context.Context, zeta int, indices []multi.Index, tolerance, refineBudget float64) ([]Estimate, error) {
	requests := t.requests(indices)
	if requests[len(tiers)].patterns != nil {
		return nil, errDegree
	}
	job := fmt.Sprintf("passing %d multi-indices up a tree of %d pixels", len(indices), t.Leaves())
	if err := refusal.CheckWork(ctx, t.Work(indices), job, "ask for fewer"); err != nil {
		return nil, err
	}
	all := make([]Estimate, len(indices))
	for _, r := range requests {
		if r.patterns == nil {
			continue
		}
		found, err := t.refine(ctx, zeta, r, tolerance, &refineBudget)
		if err != nil {
			return nil, err
		}
		for i, place := range r.places {
			all[place] = found[i]
		}
	}
	return all, nil
}

// refine answers a request, and takes from refineBudget what it spends beyond the first answer.
func (t *Tree) refine(ctx context.Context, zeta int, r request, tolerance float64, refineBudget *float64) ([]Estimate, error) {
	first, last := t.levels(r.top)
	found := make([]Estimate, len(r.patterns))
	earlier := make([][2]float64, len(r.patterns)) // the values at the two levels before
	for level := first - 2; ; level++ {
		e, settled := t.newEvaluator(ctx, zeta, nodeCounts[level], r.top, false), true
		for i, p := range r.patterns {
			if p == nil {
				continue
			}
			value, rounding := e.eigenvalue(p, exact)
			if e.err != nil {
				return nil, e.err
			} else if e.missesPeak {
				value = math.Inf(1)
			}
			// The earlier difference guards against two levels that agree by accident.
			change := max(3*math.Abs(value-earlier[i][0]), math.Abs(value-earlier[i][1])/4)
			earlier[i] = [2]float64{value, earlier[i][0]}
			if found[i] = (Estimate{value, change, rounding}); !(change < math.Inf(1)) {
				found[i] = Estimate{Error: math.Inf(1)}
			}
			if level >= first && found[i].Error <= tolerance*math.Abs(found[i].Value)+found[i].Rounding {
				r.patterns[i] = nil
			} else {
				settled = false
			}
		}
		if level < first {
			continue
		}
		if settled || level == last {
			return found, nil
		}
		work := t.work(r, level+1)
		if work > *refineBudget {
			return found, nil
		}
		*refineBudget -= work
	}
}

var errDegree = fmt.Errorf("spectrum: %w: a tree takes degrees up to %d on a pixel", refusal.ErrTooCostly, maxDegree)
