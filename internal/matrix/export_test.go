package matrix

import "github.com/convspectra/convspectra/internal/lowered"

var TileSide = tileSide

// PlanName says how k's matrices are computed.
func PlanName(k *lowered.Kernel) string {
	switch wide, _ := newWidePlan(k); {
	case wide != nil && wide.expand:
		return "wide, expanded"
	case wide != nil:
		return "wide"
	}
	p, _ := newPlan(k)
	switch p := p.(type) {
	case *scalarPlan:
		return "scalar"
	case *sumPlan:
		return map[bool]string{true: "direct", false: "shared"}[p.direct()]
	}
	return map[bool]string{true: "network, gathered", false: "network"}[p.layout().slowEval]
}

// WorkerBytes returns the memory of one worker on a Gram matrix of n rows.
func WorkerBytes(k *lowered.Kernel, n int) (float64, error) {
	g, err := newGrid(k, n, n, UpperTriangle, 1)
	if err != nil {
		return 0, err
	}
	return g.workerBytes, nil
}
