// Package planes computes a network's kernels on any inputs, with vector code.
//
// A convolution moves the pixels of both inputs together, so pairs of pixels at one offset
// never meet those at another. Only a pooling mixes offsets. So the network is cut at each
// pooling into segments. A segment takes one offset at a time through all its layers, in a
// plane no larger than the image, and adds the result to the pooling's smaller tensor. Working
// back from the output decides which pairs each layer needs, and no others are computed.
//
// Inputs come in panels, several side by side: value v of lane l is at panel[v*lanes+l]. A
// panel holds a plane for each channel, and then all that depends on one input alone: for each
// activation, a function of the variances, or the Hermite coefficients.
package planes

import (
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/memory"
)

// A Program is the plan for one kernel on inputs of one shape. It is safe for concurrent use.
type Program struct {
	// Panel, Plane and Scratch are the values for each lane in a panel, in the largest
	// plane, and in a [Machine].
	Panel, Plane, Scratch int
	// SlowPack says that packing a panel takes much longer than evaluating two.
	SlowPack bool
	// Narrow says that a machine is fastest with one vector of lanes, which [vector.Box] needs.
	Narrow bool

	graph    *graph.Graph
	tangent  bool
	steps    [][]step // by node
	expanded []*step  // those that have Hermite series
	// The schedule kernel computes the output, and variances computes the contents of a panel.
	kernel, variances *schedule
	slots             int
	alignmentTests    []alignmentTest // by segment of kernel
}

// Compile plans the Gaussian process kernel of a graph, or its tangent kernel.
func Compile(g *graph.Graph, tangent bool) (*Program, error) {
	if err := memory.Check(fmt.Sprintf("kernel: the plan of a network on %d pixels", g.Nodes[0].Pixels()), scheduleBytes(g)); err != nil {
		return nil, err
	}
	return compile(g, tangent, g.Nodes[0].Pixels()*g.Channels), nil
}

// minBoxPlane is the smallest plane on which [vector.Box] gains more than wider panels do.
const minBoxPlane = 36

// compile plans for panels whose first inputs values hold the input itself.
func compile(g *graph.Graph, tangent bool, inputs int) *Program {
	p := &Program{graph: g, tangent: tangent, Panel: inputs, steps: make([][]step, len(g.Nodes))}
	for i := range g.Nodes {
		for _, s := range g.Nodes[i].Steps {
			st := newStep(s, p.Panel, g.Nodes[i].Pixels())
			p.steps[i], p.Panel = append(p.steps[i], st), p.Panel+st.size()
		}
		for j := range p.steps[i] {
			if s := &p.steps[i][j]; s.method == expand {
				p.expanded = append(p.expanded, s)
			}
		}
	}
	p.kernel = newSchedule(g, nil)
	p.variances = newSchedule(g, func(node int) bool {
		return slices.ContainsFunc(p.steps[node], func(s step) bool { return s.size() > 0 })
	})
	p.Plane = max(p.kernel.planeSize(), p.variances.planeSize())
	for _, seg := range p.kernel.segments {
		p.Narrow = p.Narrow || seg.hasBoxes() && p.Plane >= minBoxPlane
		p.slots, p.alignmentTests = max(p.slots, seg.slots), append(p.alignmentTests, p.newAlignmentTest(seg))
	}
	_, tensors := p.tensors()
	p.SlowPack = len(p.expanded) > 0 && tensors == 0
	p.Scratch = (p.slots*p.Plane+tensors)*p.kernelsCarried() + workPlanes*p.Plane
	return p
}

// kernelsCarried returns the number of kernels that are propagated: the covariance, and perhaps the tangent
// kernel.
func (p *Program) kernelsCarried() int {
	if p.tangent {
		return 2
	}
	return 1
}

// tensors returns the number of pairs that each pooling's tensor holds, and their sum.
func (p *Program) tensors() (sizes map[int]int, total int) {
	sizes = map[int]int{}
	for node, kept := range p.kernel.pooled {
		own := p.variances.pooled[node]
		sizes[node] = max(kept[down].len*kept[across].len, own[down].len*own[across].len)
		total += sizes[node]
	}
	return sizes, total
}

// scheduleBytes estimates the size of a schedule, in which a node has a group for each offset
// if a pooling follows it.
func scheduleBytes(g *graph.Graph) (bytes float64) {
	const groupBytes, runBytes = 300, 80
	offsets := 2
	for _, n := range slices.Backward(g.Nodes) {
		for _, e := range n.Edges {
			runs := e.Rows.Size + e.Cols.Size
			if n.Pixels() == 1 {
				runs = 1
			}
			if e.Pooled {
				offsets = max(offsets, 2*(e.Rows.Side+e.Cols.Side))
			}
			bytes += float64(offsets) * float64(groupBytes+runBytes*runs)
		}
	}
	return bytes
}

// Terms returns the number of pairs of pixels, over all layers, that one value of the kernel takes.
func (p *Program) Terms() (terms float64) {
	for _, seg := range p.kernel.segments {
		for k := range seg.stages {
			var pairs [2]float64
			for axis, groups := range seg.groups {
				for _, g := range groups {
					pairs[axis] += float64(g.lists[k].len)
				}
			}
			if k == 0 && seg.stages[k].node == 0 {
				pairs[down] *= float64(p.graph.Channels)
			}
			terms += pairs[down] * pairs[across]
		}
	}
	return terms
}
