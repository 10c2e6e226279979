package planes

import (
	"context"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/hermite"
	"github.com/convspectra/convspectra/internal/vector"
)

// A plane holds the two numbers of package graph for some pairs of pixels, row by row.
type plane struct {
	g, t []float64
	// same says that t is not stored, because it equals g or is not needed.
	same bool
}

// workPlanes is the number of scratch planes, whose contents do not outlive a step.
const workPlanes = 6

// A Machine is a program with the memory of one goroutine.
type Machine struct {
	*Program
	lanes   int
	buffers []plane // by slot
	tensors map[int]*plane
	work    [workPlanes][]float64
	zeros   []float64 // a row
	series  hermite.Series
	aligned aligned

	// The state of the current call.
	x, y       []float64
	products   []float64 // if not nil, those of the inputs
	rows, cols *list
	recording  bool // the planes hold the variances, which go into the panel
	err        error
}

// NewMachine returns a machine for panels of that many lanes, a multiple of [vector.Lanes].
func (p *Program) NewMachine(lanes int) *Machine {
	m := &Machine{Program: p, lanes: lanes, buffers: make([]plane, p.slots), tensors: map[int]*plane{}}
	// A gap between the planes keeps them from sharing their sets in the cache.
	const gap = 72
	all := make([]float64, p.Scratch*lanes+gap*(2*p.slots+workPlanes+2*len(p.kernel.pooled)))
	take := func(pairs int) (v []float64) {
		v, all = all[:pairs*lanes:pairs*lanes], all[pairs*lanes+gap:]
		return v
	}
	newPlane := func(pairs int) plane { return plane{g: take(pairs), t: take(pairs * (p.kernelsCarried() - 1))} }
	for i := range m.buffers {
		m.buffers[i] = newPlane(p.Plane)
	}
	for i := range m.work {
		m.work[i] = take(p.Plane)
	}
	m.zeros = make([]float64, p.graph.Nodes[0].Cols*vector.Lanes)
	sizes, _ := p.tensors()
	for node, size := range sizes {
		tensor := newPlane(size)
		m.tensors[node] = &tensor
	}
	return m
}

// Pack fills a panel, new or packed before, from at most one input a lane. It fails if an input gives an activation a
// variance at which its kernels cannot be computed.
func (m *Machine) Pack(panel []float64, inputs [][]float64) error {
	pixels, channels := m.graph.Nodes[0].Pixels(), m.graph.Channels
	if len(inputs) < m.lanes {
		clear(panel[:pixels*channels*m.lanes])
	}
	for l, x := range inputs {
		for p := range pixels {
			for c, v := range x[p*channels : (p+1)*channels] {
				panel[(c*pixels+p)*m.lanes+l] = v
			}
		}
	}
	return m.prepare(panel)
}

// prepare fills in what depends on the variances. The arithmetic is that of Eval, so
// identical patches have c = a = b to the last bit.
func (m *Machine) prepare(panel []float64) error {
	m.x, m.y, m.err = panel, panel, nil
	for _, seg := range m.variances.segments {
		m.run(context.Background(), m.variances, seg, alignmentTest{})
	}
	return m.err
}

// Eval sets dst[l] to the kernel between lane l of x and lane l of y. It may leave dst
// unfinished once ctx is done.
func (m *Machine) Eval(ctx context.Context, dst, x, y []float64) {
	m.x, m.y = x, y
	var out *plane
	for i, seg := range m.kernel.segments {
		out = m.run(ctx, m.kernel, seg, m.alignmentTests[i])
	}
	copy(dst, out.tangent())
}

func (p *plane) tangent() []float64 {
	if p.same {
		return p.g
	}
	return p.t
}

// run takes every group through a segment, and returns the last plane.
func (m *Machine) run(ctx context.Context, s *schedule, seg *segment, w alignmentTest) *plane {
	last := len(seg.stages) - 1
	out, tensor, width := &m.buffers[seg.stages[last].slot], m.tensors[seg.sink], 0
	if tensor != nil {
		width = s.pooled[seg.sink][across].len
		n := s.pooled[seg.sink][down].len * width * m.lanes
		if clear(tensor.g[:n]); m.tangent {
			clear(tensor.t[:n])
		}
		tensor.same = s == m.variances || !m.tangent
	}
	for i := range seg.groups[down] {
		for j := range seg.groups[across] {
			if m.err != nil || tensor != nil && ctx.Err() != nil {
				return out
			}
			r, c := &seg.groups[down][i], &seg.groups[across][j]
			m.recording, m.aligned.lanes = s == m.variances && i+j == 0, m.aligned.lanes[:0]
			for k := range seg.stages {
				m.stage(s, seg, k, r, c, w)
			}
			m.recompute(seg, r, c, out)
			if tensor != nil {
				m.slide(tensor, width, out, c.lists[last].len, r.sink, c.sink, &m.graph.Nodes[seg.sink], 0)
			}
		}
	}
	return out
}

// stage computes a node's plane.
func (m *Machine) stage(s *schedule, seg *segment, k int, r, c *group, w alignmentTest) {
	st := &seg.stages[k]
	m.rows, m.cols = &r.lists[k], &c.lists[k]
	n, p, node := m.rows.len*m.cols.len*m.lanes, &m.buffers[st.slot], &m.graph.Nodes[st.node]
	if n == 0 {
		return
	}
	// A panel needs no tangent.
	tangent, steps := m.tangent && s == m.kernel, m.steps[st.node]
	switch {
	case st.node == 0 && m.products != nil:
		p.same = true
		clear(p.g[copy(p.g, m.products):])
	case st.node == 0:
		p.same = true
		m.multiply(p.g, 0, m.graph.Channels)
	case node.Pooled():
		m.load(p, m.tensors[st.node], s.pooled[st.node])
	case s == m.kernel && len(st.sources) == 1 && m.usesBox(r.passes[k][0], c.passes[k][0], node) && len(steps) > 0 && steps[0].inVectors():
		m.convolveAndActivate(p, m.buffers[seg.stages[st.sources[0]].slot], node, &steps[0], w)
		steps = steps[1:]
	default:
		same := true
		for _, source := range st.sources {
			same = same && (!tangent || m.buffers[seg.stages[source].slot].same)
		}
		for e, source := range st.sources {
			from := m.buffers[seg.stages[source].slot]
			p.same = same
			m.slide(p, m.cols.len, &from, c.lists[source].len, r.passes[k][e], c.passes[k][e], node, e)
		}
	}
	for i := range steps {
		m.step(&steps[i], p, n, tangent, w)
	}
}

// usesBox reports whether the two passes of an edge can be done at once by [vector.Box].
func (m *Machine) usesBox(rows, cols *pass, node *graph.Node) bool {
	return rows.isBox && cols.isBox && m.lanes == vector.Lanes && !node.Unshared
}

// multiply fills dst with the products of the paired pixels, summed over that many planes of the two panels. The
// first plane starts at the offset first.
func (m *Machine) multiply(dst []float64, first, planes int) {
	width, pitch := m.cols.len*m.lanes, m.cols.side*m.lanes
	for _, i := range m.rows.spans {
		for _, j := range m.cols.spans {
			at := first*m.lanes + i.start*pitch + j.start*m.lanes
			vector.Dot(vector.View{Data: dst[i.at*width+j.at*m.lanes:], Pitch: width},
				vector.View{Data: m.x[at:], Pitch: pitch},
				vector.View{Data: m.y[at+i.offset*pitch+j.offset*m.lanes:], Pitch: pitch},
				vector.Size{Rows: i.len(), Width: j.len() * m.lanes}, planes, m.rows.side*pitch)
		}
	}
}

// load copies the plane's pairs out of a pooling's tensor.
func (m *Machine) load(p, tensor *plane, kept *[2]list) {
	width, pitch := m.cols.len*m.lanes, kept[across].len*m.lanes
	p.same = tensor.same
	for _, i := range m.rows.spans {
		top := kept[down].place(i.offset, i.start)
		for _, j := range m.cols.spans {
			to, from := i.at*width+j.at*m.lanes, top*pitch+kept[across].place(j.offset, j.start)*m.lanes
			for range i.len() {
				if copy(p.g[to:to+j.len()*m.lanes], tensor.g[from:]); !p.same {
					copy(p.t[to:to+j.len()*m.lanes], tensor.t[from:])
				}
				to, from = to+width, from+pitch
			}
		}
	}
}

// factor returns the number by which an edge's window sums are multiplied.
func factor(e *graph.Edge) float64 {
	scale := e.Scale / float64(e.Size())
	if e.Pooled {
		scale /= float64(e.Size())
	}
	return scale
}

// slide takes one edge of a node from src to dst, whose rows have those numbers of pairs.
func (m *Machine) slide(dst *plane, dstCols int, src *plane, srcCols int, rows, cols *pass, node *graph.Node, edge int) {
	e := &node.Edges[edge]
	scale := factor(e)
	width, pitch := dstCols*m.lanes, srcCols*m.lanes
	one := func(target *[]float64, src []float64) {
		dst := *target
		if m.usesBox(rows, cols, node) {
			vector.Box(m.work[0], vector.Boxes{G: src, Zeros: m.zeros, Scale: scale, Shift: node.Bias}, vector.Size{Rows: rows.rows, Width: width})
			*target, m.work[0] = m.work[0], dst
			return
		}
		strip := vector.Lines{Data: m.work[0], Pitch: pitch, Step: m.lanes}
		if from, ok := rows.Copies(); ok && e.Rows.Size == 1 {
			strip.Data, strip.Pitch = src[from*pitch:], pitch*rows.Stride
		} else if pitch > 0 {
			vector.Slide(vector.Lines{Data: strip.Data, Pitch: vector.Lanes, Step: pitch},
				vector.Lines{Data: src, Pitch: vector.Lanes, Step: pitch}, &rows.Table, pitch/vector.Lanes, 1, 0)
		}
		if node.Unshared {
			clear(dst[:m.rows.len*width])
		}
		for _, b := range rows.blocks {
			to := vector.Lines{Data: dst[b.to*width:], Pitch: width, Step: m.lanes}
			from := vector.Lines{Data: strip.Data[b.from*strip.Pitch:], Pitch: strip.Pitch, Step: m.lanes}
			// The vector code takes four lines at once: rows, or else the vectors of a pair.
			lines, calls, toNext, fromNext := b.n, m.lanes/vector.Lanes, vector.Lanes, vector.Lanes
			if lines < calls {
				lines, calls = calls, lines
				to.Pitch, from.Pitch, toNext, fromNext = toNext, fromNext, to.Pitch, from.Pitch
			}
			for i := range calls {
				if i > 0 {
					to.Data, from.Data = to.Data[toNext:], from.Data[fromNext:]
				}
				vector.Slide(to, from, &cols.Table, lines, scale, node.Bias)
			}
		}
	}
	if one(&dst.g, src.g); !dst.same {
		one(&dst.t, src.tangent())
	}
}
