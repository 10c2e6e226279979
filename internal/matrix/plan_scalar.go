package matrix

import "context"

// scalarPlan is the plan that follows the definition: it cuts out the patches and
// calls the constituent on each pair. It serves any constituent, one lane wide.
type scalarPlan struct {
	tiling
	constituent func(x, y []float64) float64
}

func (p *scalarPlan) layout() layout { return layout{panel: p.patches() * p.patchLen()} }

func (p *scalarPlan) evaluator(int) evaluator { return p }

func (p *scalarPlan) Pack(panel []float64, inputs [][]float64) error {
	for patch := range p.patches() {
		p.appendPatch(panel[:patch*p.patchLen()], inputs[0], patch)
	}
	return nil
}

func (p *scalarPlan) Eval(ctx context.Context, dst, x, y []float64) {
	n := p.patchLen()
	var sum float64
	for i := 0; i < len(x); i += n {
		from, to := i, i+n
		if p.allPairs {
			if ctx.Err() != nil {
				return
			}
			from, to = 0, len(y)
		}
		var row float64
		for j := from; j < to; j += n {
			row += p.constituent(x[i:i+n:i+n], y[j:j+n:j+n])
		}
		sum += row
	}
	dst[0] = sum / p.pairs()
}
