package kernel

import (
	"context"
	"fmt"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/planes"
)

// graphOf returns the graph of a concrete kernel, or nil if it is no network's.
func graphOf(k Kernel, dim int) (g *graph.Graph, tangent bool, err error) {
	dense := func(depth int) *graph.Graph {
		return CGPK{Depth: depth, Filter: 1, First: 1, Shape: Shape{Width: 1, Channels: dim}}.graph()
	}
	switch k := k.(type) {
	case GPK:
		g = dense(k.Depth)
	case NTK:
		g, tangent = dense(k.Depth), true
	case CGPK:
		g = k.graph()
	case CNTK:
		g, tangent = CGPK(k).graph(), true
	case Network:
		g, err = k.graph()
		tangent = k.Tangent
	}
	return g, tangent, err
}

// networkPlan is the vector plan of every deep kernel.
type networkPlan struct{ *planes.Program }

func newNetworkPlan(g *graph.Graph, tangent bool) (plan, error) {
	p, err := planes.Compile(g, tangent)
	if err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	return networkPlan{p}, nil
}

func (p networkPlan) layout() layout {
	return layout{
		panel: p.Panel, plane: p.Plane, scratch: p.Scratch,
		narrow: p.Narrow, slowPack: p.SlowPack, slowEval: p.Terms() > 32*float64(p.Panel),
	}
}

func (p networkPlan) evaluator(lanes int) evaluator { return networkEvaluator{p.NewMachine(lanes)} }

type networkEvaluator struct{ *planes.Machine }

func (e networkEvaluator) pack(panel []float64, inputs [][]float64) error {
	return packError(e.Pack(panel, inputs))
}

func packError(err error) error {
	if err != nil {
		return fmt.Errorf("kernel: %w", err)
	}
	return nil
}

func (e networkEvaluator) eval(ctx context.Context, dst, x, y []float64) { e.Eval(ctx, dst, x, y) }
