package matrix

import (
	"cmp"
	"context"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/vector"
)

// A plan is a way to evaluate one kernel on inputs of one length.
//
// It works on panels. A panel holds several inputs side by side, one in each
// lane, with all that depends on an input alone already computed: value v of lane
// l is at panel[v*lanes+l]. Two panels give one kernel value a lane. Since lanes
// never mix, every step is elementwise, for signals and images of any size.
type plan interface {
	layout() layout
	// evaluator returns the scratch space of one goroutine.
	evaluator(lanes int) evaluator
}

// A layout gives a plan's sizes, in values for each lane.
type layout struct {
	panel    int  // in a panel
	plane    int  // in one step, which should stay in the first-level cache; 0 for a scalar plan
	scratch  int  // in an evaluator, at most
	narrow   bool // the plan is fastest on panels that are one vector wide
	slowPack bool // packing is so slow that many panels should be kept
	slowEval bool // evaluation is so slow that no lane should be left idle
}

// A spreader is an evaluator that does [vector.Spread] faster for its own panels.
type spreader interface {
	Spread(dst, src []float64, lane int)
}

type evaluator interface {
	// Pack fills panel from at most one input a lane.
	Pack(panel []float64, inputs [][]float64) error
	// Eval sets dst[l] to the kernel between lane l of x and lane l of y. It
	// may leave dst unfinished once ctx is done.
	Eval(ctx context.Context, dst, x, y []float64)
}

func newPlan(k *lowered.Kernel) (plan, error) {
	if k.Network != nil {
		return newNetworkPlan(k.Network)
	}
	return newPatchPlan(k), nil
}

// Pairwise returns a function that evaluates k on one pair of inputs, by its fastest plan.
func Pairwise(k *lowered.Kernel) (func(x, y []float64) float64, error) {
	p, err := newPlan(k)
	return func(x, y []float64) float64 { return evalPair(p, x, y) }, err
}

// ByDefinition returns the mean of k's constituent over the pairs of patches of x and y.
func ByDefinition(k *lowered.Kernel, x, y []float64) float64 {
	return evalPair(&scalarPlan{newTiling(k), k.Constituent.Eval}, x, y)
}

// lanes returns the width of the panels for n inputs: wide enough to repay a
// call of the vector code, and narrow enough for the caches.
func (l layout) lanes(n int) int {
	if l.plane == 0 {
		return 1
	}
	const (
		planeValues = 512
		panelValues = 16 << 10
		widest      = 128
	)
	lanes := vector.Lanes
	for !l.narrow && lanes < min(n, widest) && 2*lanes*l.plane <= planeValues && 2*lanes*l.panel <= panelValues {
		lanes *= 2
	}
	return lanes
}

// evalPair evaluates a plan on one pair of inputs.
func evalPair(p plan, x, y []float64) float64 {
	l := p.layout()
	lanes := l.lanes(1)
	e, n := p.evaluator(lanes), lanes*l.panel
	buf := make([]float64, 2*n+lanes)
	px, py, dst := buf[:n], buf[n:2*n], buf[2*n:]
	if err := cmp.Or(e.Pack(px, [][]float64{x}), e.Pack(py, [][]float64{y})); err != nil {
		panic(err)
	}
	e.Eval(context.Background(), dst, px, py)
	return dst[0]
}

// flat views v as a single row.
func flat(v []float64) vector.View { return vector.View{Data: v} }

// accumulate adds up the runs of len(dst) values in v, which it overwrites, into dst.
func accumulate(dst, v []float64) {
	lanes := len(dst)
	vector.WindowSum(flat(v), flat(v), vector.Size{Rows: 1, Width: lanes}, len(v)/lanes, lanes, 1, 0)
	for l := range dst {
		dst[l] += v[l]
	}
}
