package kernel

import (
	"context"
	"fmt"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/planes"
)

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
	return layout{panel: p.Panel, plane: p.Plane, scratch: p.Scratch, slowPack: p.SlowPack}
}

func (p networkPlan) evaluator(lanes int) evaluator { return networkEvaluator{p.NewMachine(lanes)} }

type networkEvaluator struct{ *planes.Machine }

func (e networkEvaluator) pack(panel []float64, inputs [][]float64) error {
	if err := e.Pack(panel, inputs); err != nil {
		return fmt.Errorf("kernel: %w", err)
	}
	return nil
}

func (e networkEvaluator) eval(ctx context.Context, dst, x, y []float64) { e.Eval(ctx, dst, x, y) }
