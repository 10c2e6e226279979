package matrix

import (
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/planes"
)

// networkPlan is the vector plan of every deep kernel.
type networkPlan struct{ *planes.Program }

func newNetworkPlan(net *lowered.Network) (plan, error) {
	p, err := planes.Compile(net.Graph, net.Tangent)
	return networkPlan{p}, err
}

func (p networkPlan) layout() layout {
	return layout{
		panel: p.Panel, plane: p.Plane, scratch: p.Scratch,
		narrow: p.Narrow, slowPack: p.SlowPack, slowEval: p.Terms() > 32*float64(p.Panel),
	}
}

func (p networkPlan) evaluator(lanes int) evaluator { return p.NewMachine(lanes) }
