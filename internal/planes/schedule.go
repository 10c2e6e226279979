package planes

import (
	"maps"
	"slices"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/window"
)

// The axes.
const (
	down = iota
	across
)

func axisOf(e *graph.Edge, axis int) window.Axis { return [2]window.Axis{e.Rows, e.Cols}[axis] }
func sideOf(n *graph.Node, axis int) int         { return [2]int{n.Rows, n.Cols}[axis] }

// A schedule lists, for each node, the pairs of pixels that must be computed and the window sums that give them.
type schedule struct {
	segments []*segment       // in order; the last gives the output
	pooled   map[int]*[2]list // the pairs that are kept of each pooling
}

// A segment is the nodes between the input or earlier poolings, and one pooling or the output.
// None of them mixes offsets, so it runs on one small plane after another.
type segment struct {
	sink   int // the pooling, or 0 for the output
	stages []stage
	groups [2][]group // each of one axis meets each of the other
	slots  int
}

// A stage is a node's part in a segment.
type stage struct {
	node    int
	sources []int // the stage that each edge reads; none if the node is the input or a pooling
	slot    int   // the buffer that holds its plane
}

// A group is the pairs, along one axis, that lead to one offset at the end of a segment.
type group struct {
	lists    []list    // by stage
	passes   [][]*pass // by stage and edge
	sink     *pass
	diagonal bool // every pair is of a pixel and itself
}

// newSchedule plans for the output or, if wanted is not nil, for the variances of all the
// pixels of those nodes. A segment's first groups then hold these.
func newSchedule(g *graph.Graph, wanted func(node int) bool) *schedule {
	s := &schedule{pooled: map[int]*[2]list{}}
	last := len(g.Nodes) - 1
	s.add(g, 0, last, wanted)
	for node := last; node > 0; node-- {
		if n := &g.Nodes[node]; n.Pooled() {
			s.add(g, node, n.Edges[0].From, wanted)
		}
	}
	slices.Reverse(s.segments)
	return s
}

// kept returns the pairs of a pooling that the segments so far read.
func (s *schedule) kept(g *graph.Graph, node int) *[2]list {
	if s.pooled[node] == nil {
		s.pooled[node] = &[2]list{{side: g.Nodes[node].Rows}, {side: g.Nodes[node].Cols}}
	}
	return s.pooled[node]
}

func (s *schedule) add(g *graph.Graph, sink, last int, wanted func(int) bool) {
	seg := &segment{sink: sink, stages: stagesTo(g, last)}
	seg.assignSlots(g)
	for axis := range seg.groups {
		byOffset := map[int][]piece{}
		if sink > 0 {
			byOffset = s.poolPieces(g, seg, axis)
		} else if wanted == nil {
			byOffset[0] = []piece{{source: span{end: 1}}}
		}
		offsets := slices.Sorted(maps.Keys(byOffset))
		if wanted != nil {
			offsets = slices.Insert(slices.DeleteFunc(offsets, func(d int) bool { return d == 0 }), 0, 0)
		}
		for _, offset := range offsets {
			if offset != 0 {
				seg.groups[axis] = append(seg.groups[axis], s.newGroup(g, seg, axis, byOffset[offset], nil))
			} else {
				seg.groups[axis] = append(seg.groups[axis], s.newGroup(g, seg, axis, byOffset[offset], wanted))
			}
		}
	}
	s.segments = append(s.segments, seg)
}

// stagesTo returns the nodes that last depends on, back to the input and the poolings.
func stagesTo(g *graph.Graph, last int) (stages []stage) {
	const needed = -1
	place := make([]int, last+1)
	place[last] = needed
	for node := last; node > 0; node-- {
		if n := &g.Nodes[node]; place[node] == needed && !n.Pooled() {
			for _, e := range n.Edges {
				place[e.From] = needed
			}
		}
	}
	for node := range place {
		if place[node] != needed {
			continue
		}
		st := stage{node: node}
		if n := &g.Nodes[node]; !n.Pooled() {
			for _, e := range n.Edges {
				st.sources = append(st.sources, place[e.From])
			}
		}
		place[node], stages = len(stages), append(stages, st)
	}
	return stages
}

// assignSlots reuses each buffer once its plane has been read for the last time. A layer
// that sums down the rows has read its plane before it writes.
func (seg *segment) assignSlots(g *graph.Graph) {
	lastRead := make([]int, len(seg.stages))
	for i, st := range seg.stages {
		for _, source := range st.sources {
			lastRead[source] = i
		}
	}
	var free []int
	for i := range seg.stages {
		st := &seg.stages[i]
		release := func() {
			for _, source := range st.sources {
				if lastRead[source] == i {
					free, lastRead[source] = append(free, seg.stages[source].slot), 0
				}
			}
		}
		if len(st.sources) == 1 && g.Nodes[st.node].Edges[0].Rows.Size > 1 {
			release()
		}
		if len(free) == 0 {
			free, seg.slots = append(free, seg.slots), seg.slots+1
		}
		st.slot, free = free[len(free)-1], free[:len(free)-1]
		release()
	}
}

// poolPieces returns the pairs that the segment's pooling reads along an axis, grouped by offset. With circular
// padding, offsets that are equal modulo the side need the same pairs, and share a group.
func (s *schedule) poolPieces(g *graph.Graph, seg *segment, axis int) map[int][]piece {
	ring := slices.ContainsFunc(seg.stages, func(st stage) bool {
		return len(st.sources) > 0 && axisOf(&g.Nodes[st.node].Edges[0], axis).Pad == window.Circular
	})
	a, kept := axisOf(&g.Nodes[seg.sink].Edges[0], axis), &s.kept(g, seg.sink)[axis]
	kept.sortAndMerge()
	byOffset := map[int][]piece{}
	for _, out := range kept.spans {
		for shift := 1 - a.Size; shift < a.Size; shift++ {
			for _, p := range cut(nil, a, out, shift) {
				offset := p.source.offset
				if ring {
					offset = mod(offset, a.Side)
				}
				byOffset[offset] = append(byOffset[offset], p)
			}
		}
	}
	return byOffset
}

// newGroup works back from the pieces that are read at the end of a segment.
func (s *schedule) newGroup(g *graph.Graph, seg *segment, axis int, end []piece, wanted func(int) bool) group {
	n := len(seg.stages)
	gr := group{lists: make([]list, n), passes: make([][]*pass, n), diagonal: true}
	need := func(stage int, pieces []piece) {
		for _, p := range pieces {
			gr.lists[stage].spans = append(gr.lists[stage].spans, p.source)
		}
	}
	need(n-1, end)
	reads := make([][][]piece, n)
	for i, st := range slices.Backward(seg.stages) {
		node, l := &g.Nodes[st.node], &gr.lists[i]
		if l.side = sideOf(node, axis); wanted != nil && wanted(st.node) {
			l.spans = append(l.spans, span{end: l.side})
		}
		l.sortAndMerge()
		gr.diagonal = gr.diagonal && !slices.ContainsFunc(l.spans, func(s span) bool { return s.offset != 0 })
		if node.Pooled() {
			kept := &s.kept(g, st.node)[axis]
			kept.spans = append(kept.spans, l.spans...)
		}
		for e, source := range st.sources {
			var pieces []piece
			for _, out := range l.spans {
				if out.offset == 0 || !node.Unshared {
					pieces = cut(pieces, axisOf(&node.Edges[e], axis), out, 0)
				}
			}
			need(source, pieces)
			reads[i] = append(reads[i], pieces)
		}
	}
	for i, st := range seg.stages {
		for e, pieces := range reads[i] {
			a := axisOf(&g.Nodes[st.node].Edges[e], axis)
			gr.passes[i] = append(gr.passes[i], newPass(a, pieces, &gr.lists[st.sources[e]], axis == down, e > 0))
		}
	}
	if seg.sink > 0 {
		gr.sink = newPass(axisOf(&g.Nodes[seg.sink].Edges[0], axis), end, &gr.lists[n-1], axis == down, true)
	}
	return gr
}

// hasBoxes reports whether some stage has the sums of [vector.Box].
func (seg *segment) hasBoxes() bool {
	for k, st := range seg.stages {
		isBox := func(gr group) bool { return gr.passes[k][0].isBox }
		if len(st.sources) > 0 && slices.ContainsFunc(seg.groups[down], isBox) && slices.ContainsFunc(seg.groups[across], isBox) {
			return true
		}
	}
	return false
}

// planeSize returns the most pairs in any plane or strip.
func (s *schedule) planeSize() (size int) {
	for _, seg := range s.segments {
		var longest [2]int
		for axis, groups := range seg.groups {
			for _, gr := range groups {
				for _, l := range gr.lists {
					longest[axis] = max(longest[axis], l.len)
				}
				if gr.sink != nil {
					longest[axis] = max(longest[axis], gr.sink.rows)
				}
			}
		}
		size = max(size, longest[down]*longest[across])
	}
	return size
}
