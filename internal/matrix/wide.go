package matrix

import (
	"cmp"
	"math"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/planes"
	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/pkg/layer"
)

// A widePlan is for kernels whose time goes into long sums: the squared distances or the
// dot products of whole inputs, or of large patches that overlap little. It forms them for a
// block of the matrix at once, as a matrix product is formed, and then applies the constituent.
type widePlan struct {
	tiling
	length int // of a patch, as it is summed

	decay decay
	// expand takes |x−y|² as |x|² + |y|² − 2x·y, in half the operations, unless that cancels.
	expand bool
	// blas leaves the products to the BLAS library. Otherwise they come from [vector.AllPairs].
	blas bool

	// A fully connected network is computed from the patches' dot products. Nearly parallel or opposite patches
	// are computed again from their values.
	fromProducts *planes.Program
	fromPatches  plan
}

// newWidePlan returns nil for a kernel that another plan serves better.
func newWidePlan(k *lowered.Kernel) (p *widePlan, err error) {
	// A sumPlan shares the terms of overlapping patches, but each costs about sumTermCost times as much as here.
	const minLength, sumTermCost = 16, 5
	// From this length on, expanding the squared distance saves time, and so does calling the BLAS.
	const minExpandedLength = 256
	p = &widePlan{tiling: newTiling(k)}
	p.length = p.patchLen()
	if p.length < minLength || p.patches() > 1 && p.length > sumTermCost*p.down.stride*p.across.stride*p.channels {
		return nil, nil
	}
	long := p.length >= minExpandedLength
	p.blas = long && linalg.Native()
	net := cmp.Or(k.Network, k.Constituent.Network)
	switch c := k.Constituent; {
	case c.Decay != nil && c.Decay.Distance == lowered.Euclidean:
		p.decay, p.expand = decay(*c.Decay), long
		return p, nil
	case c.Decay != nil && c.Decay.Distance == lowered.Chords:
		p.decay, p.length, p.blas = decay(*c.Decay), 2*p.length, false
		return p, nil
	case c.ReLU != nil && c.ReLU.Bias:
		net = &lowered.Network{Tangent: true}
		net.Graph, err = graph.New(layer.Stack{layer.Dense{W: math.Sqrt(float64(p.length)), B: 1}, layer.ReLU{}, layer.Dense{}}, 0, 1, p.length)
	}
	if err != nil || net == nil || net.Nodes[0].Pixels() > 1 {
		return nil, err
	}
	p.fromProducts = planes.CompileProducts(net.Graph, net.Tangent)
	p.fromPatches, err = newNetworkPlan(net)
	return p, err
}

// differences reports whether the sums are of squared differences, and not of products.
func (p *widePlan) differences() bool { return p.fromProducts == nil && !p.expand }

// panelLanes returns the number of sums that the constituent is applied to at a time.
func (p *widePlan) panelLanes() int {
	if p.fromProducts == nil {
		return vector.ColumnLanes()
	}
	return max(vector.ColumnLanes(), networkPlan{p.fromProducts}.layout().lanes(math.MaxInt))
}

// Without the BLAS, a block has wideHeight rows and is summed wideTerms terms at a time. Its rows then stay in the
// second-level cache, and a panel of columns in the first.
const wideHeight, wideTerms = 8 * vector.RowLanes, 192

// blasSide is the side of a block that the BLAS multiplies.
const blasSide = 512

// blockSize chooses the size of a block, and also returns the memory of one worker. The size does not depend on
// the number of workers, because it can change the BLAS's rounding.
func (p *widePlan) blockSize(rows, cols int, part Part) (band, height int, bytes float64) {
	const bandValues, bandColumns = 4 << 20, 1024
	width, each := p.panelLanes(), 2*p.patches()*p.length // an input's patches, and their panels
	if p.fromProducts != nil {
		each += p.patches() * p.fromProducts.Panel
	}
	band, height = max(1, min(bandValues/each, bandColumns, cols+width-1)/width)*width, min(rows, wideHeight)
	switch {
	case part == DiagonalOnly:
		band, height = width, width
	case p.blas:
		// Squares on the diagonal take half the work, and a power of two divides a stored tile.
		for band = max(blasSide, width); band > width && (band*each > bandValues || band/2 >= max(rows, cols)); {
			band /= 2
		}
		height = band
	}
	if !p.blas {
		height = ceilDiv(height, vector.RowLanes) * vector.RowLanes
	}
	return band, height, 8 * (float64(band+height+width)*float64(each) + float64(2*band*height))
}
