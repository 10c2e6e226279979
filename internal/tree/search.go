package tree

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
)

// An Orbit is the multi-indices that the tree's symmetries turn into each other.
type Orbit struct {
	Value float64 // their eigenvalue, roughly
	Bound float64 // an upper bound on Value, and on the eigenvalue of every later orbit
	Size  float64 // their number
	Work  float64 // nanoseconds of the search so far

	tree    *Tree
	pattern *pattern
}

// Members yields the orbit's multi-indices.
func (o Orbit) Members(yield func(multi.Index) bool) {
	o.pattern.members(o.tree.pixels, multi.Index{}, func(index multi.Index) bool {
		return yield(multi.New(slices.Clone(index.Pixels), slices.Clone(index.Degrees)))
	})
}

// First returns the first of its members.
func (o Orbit) First() (first multi.Index) {
	o.Members(func(index multi.Index) bool { first = index; return false })
	return first
}

// Canonical returns the first member of an index's orbit, or the index if the tree does not read it all.
func (t *Tree) Canonical(index multi.Index) multi.Index {
	if p := t.patternOf(index); p != nil {
		return Orbit{tree: t, pattern: p}.First()
	}
	return index
}

var errMissedPeak = fmt.Errorf("%w: the kernel is too narrow for the nodes of a tree", refusal.ErrUnknown)

// Orbits yields the orbits of a tree of two or more pixels, by decreasing Bound. It ends only with an
// error.
//
// It is a best-first search with two steps, which together reach every multi-index: an idle pixel takes
// the degree 1, or a degree grows by 2. The bound of an orbit is the sum of the eigenvalues over all the
// ways to give its idle pixels the degree 0 or 1. The first step removes terms from that sum. The second
// lowers every term, if the kernel's Taylor coefficients are not negative, which holds for networks.
func (t *Tree) Orbits(ctx context.Context, zeta int) iter.Seq2[Orbit, error] {
	return func(yield func(Orbit, error) bool) {
		s := search{Tree: t, ctx: ctx, zeta: zeta}
		pending, seen := queue{}, map[*pattern]bool{}
		for next := []*pattern{t.patternOf(multi.Index{})}; ; {
			for _, p := range next {
				if s.work += 500 + 50*float64(len(p.parts)); !seen[p] {
					heap.Push(&pending, Orbit{Bound: s.eigenvalue(p, bound), Size: p.size, tree: t, pattern: p})
					seen[p] = true
				}
			}
			best := heap.Pop(&pending).(Orbit)
			best.Value = s.eigenvalue(best.pattern, exact)
			if best.Work = s.work; !yield(best, s.err) || s.err != nil {
				return
			}
			next = t.higher(best.pattern)
		}
	}
}

// A search gives rough eigenvalues, at one level for each tier.
type search struct {
	*Tree
	ctx        context.Context
	zeta       int
	evaluators [len(tiers)]*evaluator
	work       float64
	err        error
}

func (s *search) eigenvalue(p *pattern, idle idleWeight) float64 {
	tier := p.tier()
	if tier == len(tiers) {
		s.err = errDegree
		return 0
	}
	if s.evaluators[tier] == nil {
		level, _ := s.levels(tiers[tier])
		s.evaluators[tier] = s.newEvaluator(s.ctx, s.zeta, nodeCounts[level-1], tiers[tier], false)
	}
	e := s.evaluators[tier]
	value, _ := e.eigenvalue(p, idle)
	s.work, e.work, s.err = s.work+e.work, 0, cmp.Or(s.err, e.err)
	if e.missesPeak {
		s.err = cmp.Or(s.err, errMissedPeak)
	}
	return value
}

// A queue is a heap with the largest bound on top.
type queue []Orbit

func (q *queue) Len() int           { return len(*q) }
func (q *queue) Less(i, j int) bool { return (*q)[i].Bound > (*q)[j].Bound }
func (q *queue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(o any)         { *q = append(*q, o.(Orbit)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
