package matrix

import (
	"context"
	"fmt"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/planes"
)

// networkPlan is the vector plan of every deep kernel.
type networkPlan struct{ *planes.Program }

func newNetworkPlan(net *lowered.Network) (plan, error) {
	p, err := planes.Compile(net.Graph, net.Tangent)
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
