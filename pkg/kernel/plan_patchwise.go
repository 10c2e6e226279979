package kernel

import "context"

// patchwise is the plan that follows the definition: it cuts out the patches and
// calls the constituent on each pair. It serves any constituent, one lane wide.
type patchwise struct {
	tiling
	constituent Kernel
}

func newPatchwise(k Local, allPairs bool) *patchwise {
	return &patchwise{newTiling(k, allPairs), k.Constituent}
}

func (p *patchwise) patchLen() int { return p.down.size * p.across.size * p.shape.Channels }

func (p *patchwise) layout() layout { return layout{panel: p.patches() * p.patchLen()} }

func (p *patchwise) evaluator(int) evaluator { return p }

func (p *patchwise) pack(panel []float64, inputs [][]float64) {
	for patch := range p.patches() {
		top, left := patch/p.across.count*p.down.stride, patch%p.across.count*p.across.stride
		for i := range p.down.size {
			for j := range p.across.size {
				panel = panel[copy(panel, p.pixel(inputs[0], top+i, left+j)):]
			}
		}
	}
}

func (p *patchwise) eval(ctx context.Context, dst, x, y []float64) {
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
			row += p.constituent.Eval(x[i:i+n:i+n], y[j:j+n:j+n])
		}
		sum += row
	}
	dst[0] = sum / p.pairs()
}
