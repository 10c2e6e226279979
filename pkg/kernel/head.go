package kernel

import (
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/layer"
)

// maxPooledWindows bounds the pixels that a pooled head reads, where its spectrum is wanted.
const maxPooledWindows = 4096

// fieldsAndHead is [Network.fields], and also takes a pooled head: poolings that have only dense
// layers between them and the head. The fields are then those of the layers before, and the
// poolings are returned as means of them. For any other network the head is nil.
func (k Network) fieldsAndHead() (window.Grid, receptiveField, *window.Head, error) {
	layers := graph.Unroll(k.Layers)
	at := slices.IndexFunc(layers, isHead)
	body, pools := k, []layer.Pool(nil)
	if _, err := k.graph(); err == nil && at >= 0 {
		var before layer.Stack
		before, pools = withoutLastPools(layers[:at])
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

// withoutLastPools takes the poolings out of the run of dense layers and poolings that ends a flat
// stack. It returns them in order, apart from those that change nothing.
func withoutLastPools(layers layer.Stack) (rest layer.Stack, pools []layer.Pool) {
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
