package kernel

import (
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/layer"
)

// maxPooledWindows is the most pixels that a pooled head may read if its spectrum is to be computed.
const maxPooledWindows = 4096

// fieldsAndHead extends [Network.fields] to networks that end in poolings, with only dense layers between those
// and the head. It then returns the receptive fields of the layers before the poolings, and describes the poolings
// and the head as averages of these fields. For any other network the head is nil.
func (k Network) fieldsAndHead() (window.Grid, receptiveField, *window.Head, error) {
	layers := graph.Unroll(k.Layers)
	at := slices.IndexFunc(layers, isHead)
	body, pools := k, []layer.Pool(nil)
	if _, err := k.graph(); err == nil && at >= 0 {
		var before layer.Stack
		before, pools = splitTrailingPools(layers[:at])
		body.Layers = slices.Concat(before, layer.Stack{layer.GAP{}}, layers[at+1:])
	}
	g, field := body.fields()
	shifts, ok := g.Shifts()
	if pools == nil || !g.Pooled || !ok {
		g, field = k.fields()
		return g, field, nil, nil
	}
	if g.Pooled = false; g.Count() > maxPooledWindows {
		return g, field, nil, fmt.Errorf("kernel: %w: a pooled head reads %d pixels, and for its spectrum the limit is %d", refusal.ErrTooCostly, g.Count(), maxPooledWindows)
	}
	head := window.NewHead(shifts.Cycles(), field.top/g.Rows.Stride, field.left/g.Cols.Stride)
	for _, pool := range pools {
		p := pool.WithDefaults()
		rows, cols := graph.Axis(min(k.Shape.Height, head.Means.Rows), p.Filter, p.Stride, p.Pad), graph.Axis(head.Means.Cols, p.Filter, p.Stride, p.Pad)
		for _, a := range []window.Axis{cols, rows} {
			if !a.GoesRound() {
				return g, field, nil, fmt.Errorf("%w for a head whose %v does not go evenly round its %d pixels: "+
					"its stride must divide them, and windows that overlap need pad=circular", refusal.ErrUnknown, pool, a.Side)
			}
		}
		head = head.Pool(rows, cols)
	}
	switch layers[at].(type) {
	case layer.GAP:
		head = head.Mean()
	case layer.Pixel:
		head = head.First()
	}
	return g, field, head, nil
}

// splitTrailingPools removes the poolings from the run of dense layers and poolings that ends an unrolled stack.
// It returns the other layers, and the poolings in order, leaving out those that are the identity.
func splitTrailingPools(layers layer.Stack) (rest layer.Stack, pools []layer.Pool) {
	rest = slices.Clone(layers)
	for i, l := range slices.Backward(layers) {
		if pool, ok := l.(layer.Pool); ok {
			if rest = slices.Delete(rest, i, i+1); pool.Filter > 1 || pool.Stride > 1 {
				pools = slices.Insert(pools, 0, pool)
			}
		} else if _, ok := l.(layer.Dense); !ok {
			break
		}
	}
	return rest, pools
}
