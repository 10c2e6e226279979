package units

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/window"
)

// maxConnections bounds the size of a net. A net of that size is wired in a second or two, and its cheapest spectrum takes minutes.
const maxConnections = 1 << 22

// ErrPooled is returned for a network whose kernel is no function of the dot products of corresponding pixels.
var ErrPooled = errors.New("pooling compares different pixels")

// New wires the graph. Each pixel of its input is so many unit pixels, side by side;
// that is 1 unless the input has only one.
func New(g *graph.Graph, parts int, tangent bool) (*Net, error) {
	if slices.ContainsFunc(g.Nodes, func(n graph.Node) bool { return n.Pooled() }) {
		return nil, ErrPooled
	}
	needed, ok := regions(g, maxConnections)
	if !ok {
		return nil, fmt.Errorf("its output depends on more than %d connections; use fewer layers or pixels", maxConnections)
	}
	b := builder{Net: &Net{Pixels: parts * g.Nodes[0].Pixels(), Tangent: tangent}, responses: map[activation]*Response{}}
	values := make([][]value, len(g.Nodes))
	for i := range g.Nodes {
		node := &g.Nodes[i]
		var drafts []draft
		if i == 0 {
			drafts = b.input(node, needed[0], parts)
		} else {
			drafts = gather(node, needed[i], needed, values)
		}
		for _, d := range drafts {
			for j := range node.Steps {
				if err := b.step(&d, &node.Steps[j]); err != nil {
					return nil, err
				}
			}
			values[i] = append(values[i], b.commit(d))
		}
	}
	return b.finish(values[len(values)-1][0])
}

// A region is the pixels of a node in some rows and columns, which increase.
type region struct{ rows, cols []int }

// regions returns for each node a region that holds the pixels on which the output
// depends, unless there are more connections among them than the limit.
func regions(g *graph.Graph, limit float64) (needed []region, ok bool) {
	needed = make([]region, len(g.Nodes))
	needed[len(needed)-1] = region{[]int{0}, []int{0}}
	for i, node := range slices.Backward(g.Nodes) {
		for _, e := range node.Edges {
			if limit -= float64(len(needed[i].rows)*len(needed[i].cols)) * float64(e.Size()); limit < 0 {
				return nil, false
			}
			from := &needed[e.From]
			from.rows, from.cols = cover(from.rows, e.Rows, needed[i].rows), cover(from.cols, e.Cols, needed[i].cols)
		}
	}
	return needed, true
}

// cover adds to a sorted set the positions in some windows of an axis.
func cover(set []int, a window.Axis, windows []int) []int {
	next := 0 // the windows before have covered all that is below, before it wraps
	for _, w := range windows {
		for i := max(0, next-w*a.Stride); i < a.Size; i++ {
			if p := a.At(w, i); p != window.Outside {
				set = append(set, p)
			}
		}
		next = w*a.Stride + a.Size
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// Seen returns the number of the input's pixels in the rows and columns that the output depends on.
func Seen(g *graph.Graph) int {
	needed, _ := regions(g, math.Inf(1))
	return len(needed[0].rows) * len(needed[0].cols)
}

// A value is a unit, at some variance.
type value struct {
	unit     int32
	variance float64
}

// A draft is a unit that may take further steps. Its weights and bias are still variances.
type draft struct {
	Unit
	variance float64
}

func (v value) draft() draft {
	return draft{Unit{Inputs: []Input{{Unit: v.unit, Weight: v.variance}}}, v.variance}
}

type activation struct {
	step     *graph.Step
	variance float64
}

type builder struct {
	*Net
	responses map[activation]*Response
}

// input adds a unit for each pixel that is seen.
func (b *builder) input(node *graph.Node, at region, parts int) (drafts []draft) {
	for _, row := range at.rows {
		for _, col := range at.cols {
			d := draft{variance: float64(parts)}
			for part := range parts {
				d.Inputs = append(d.Inputs, Input{Unit: int32(len(b.Units)), Weight: 1})
				b.Units, b.Seen = append(b.Units, Unit{}), append(b.Seen, (row*node.Cols+col)*parts+part)
			}
			drafts = append(drafts, d)
		}
	}
	return drafts
}

// gather adds up a node's edges and bias, for each pixel of a region.
func gather(node *graph.Node, at region, needed []region, values [][]value) []draft {
	drafts := slices.Repeat([]draft{{Unit{Bias: node.Bias}, node.Bias}}, len(at.rows)*len(at.cols))
	for _, e := range node.Edges {
		from, size := needed[e.From], float64(e.Size())
		rows, cols := places(e.Rows, at.rows, from.rows), places(e.Cols, at.cols, from.cols)
		for i := range drafts {
			d, down, across := &drafts[i], rows[i/len(cols)], cols[i%len(cols)]
			d.Inputs = slices.Grow(d.Inputs, len(down)*len(across))
			var sum float64
			for _, row := range down {
				for _, col := range across {
					v := values[e.From][row*len(from.cols)+col]
					d.Inputs, sum = append(d.Inputs, Input{Unit: v.unit, Weight: e.Scale / size * v.variance}), sum+v.variance
				}
			}
			d.variance += e.Scale * (sum / size)
		}
	}
	return drafts
}

// places returns, for each of some windows of an axis, where its pixels are in a sorted set.
func places(a window.Axis, windows, set []int) [][]int {
	found := make([][]int, len(windows))
	for j, w := range windows {
		for i := range a.Size {
			if place, ok := slices.BinarySearch(set, a.At(w, i)); ok {
				found[j] = append(found[j], place)
			}
		}
	}
	return found
}

func (b *builder) step(d *draft, s *graph.Step) error {
	if s.Layer != "" && !(d.variance <= math.MaxFloat64) {
		return fmt.Errorf("%s gets a variance that overflows; lower w", s.Layer)
	}
	switch s.Op {
	case graph.Affine:
		if d.variance *= s.Scale; s.Bias > 0 {
			*d = b.commit(*d).draft()
			d.Bias, d.variance = s.Bias, d.variance+s.Bias
		}
	case graph.Carry:
		if b.Tangent {
			d.Carry += s.Scale
		}
	case graph.Norm:
		d.variance /= d.variance + s.Bias
	case graph.Activate:
		if d.Response != nil || d.Carry != 0 {
			*d = b.commit(*d).draft()
		}
		return b.activate(d, s)
	}
	return nil
}

func (b *builder) activate(d *draft, s *graph.Step) (err error) {
	key := activation{s, d.variance}
	if s.F.Rectifier {
		key.variance = 1 // a rectifier's response is the same at any variance
	}
	r := b.responses[key]
	if r == nil {
		if s.F.Rectifier {
			r = newRectifier(s.F)
		} else if r, err = newResponse(s.F, d.variance); err != nil {
			return fmt.Errorf("%s on unit pixels: %w", s.Layer, err)
		}
		b.responses[key] = r
	}
	if r.Rectifier {
		d.Response, d.variance = r, d.variance*(s.F.Linear+s.F.Kink)
	} else if d.variance = r.out; r.out > 0 { // otherwise the unit counts for nothing
		d.Response = r
	}
	return nil
}

// commit adds the unit of a draft, unless it changes nothing.
func (b *builder) commit(d draft) value {
	if d.copies() && d.Response == nil && d.Carry == 0 {
		return value{d.Inputs[0].Unit, d.variance}
	}
	largest := d.Bias
	for _, in := range d.Inputs {
		largest = max(largest, in.Weight)
	}
	for i := range d.Inputs {
		w := &d.Inputs[i].Weight
		if *w /= largest; largest == 0 { // any mean will do at the variance 0
			*w = 1
		}
		d.Total += *w
	}
	if d.Bias > 0 {
		d.Bias /= largest
		d.Total += d.Bias
	}
	b.Units = append(b.Units, d.Unit)
	return value{int32(len(b.Units) - 1), d.variance}
}

func (b *builder) finish(output value) (*Net, error) {
	b.Variance = output.variance
	b.assignSlots()
	depths := make([]int, len(b.Units))
	for i, u := range b.Units {
		for _, in := range u.Inputs {
			depths[i] = max(depths[i], depths[in.Unit])
		}
		if u.Response != nil {
			depths[i]++
		}
	}
	b.Depth = depths[output.unit]
	if b.Diagonal = b.Variance * float64(b.onDiagonal(b.Tangent)); !(b.Diagonal <= math.MaxFloat64) {
		return nil, errors.New("its kernel overflows on unit pixels; lower w, or use fewer layers")
	}
	return b.Net, nil
}

// assignSlots gives each unit a place for its moments, reusing that of a unit whose readers are all done.
func (n *Net) assignSlots() {
	readers := make([]int32, len(n.Units))
	for _, u := range n.Units {
		for _, in := range u.Inputs {
			readers[in.Unit]++
		}
	}
	var free []int32
	for i := range n.Units {
		u := &n.Units[i]
		for j := range u.Inputs {
			in := &u.Inputs[j]
			in.slot = n.Units[in.Unit].slot
			if readers[in.Unit]--; readers[in.Unit] == 0 {
				free = append(free, in.slot)
			}
		}
		if last := len(free) - 1; last >= 0 {
			u.slot, free = free[last], free[:last]
		} else {
			u.slot, n.Slots = int32(n.Slots), n.Slots+1
		}
	}
}
