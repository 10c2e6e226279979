package kernel

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/units"
)

// A wiring adapts a network on unit pixels to the interface [MultiDotProduct].
type wiring struct {
	net    *units.Net
	source Kernel
	form   string // the start of its Name, which ends with that of source
}

func (w *wiring) Pixels() int                 { return w.net.Pixels }
func (w *wiring) Eval(x, y []float64) float64 { return evalPixels(w, x, y) }
func (w *wiring) check(dim int) error         { return checkPixels(w.net.Pixels, dim) }

func (w *wiring) At(t []float64) float64 {
	mustHavePixels(t, w.net.Pixels)
	return w.net.At(t)
}

func wirePreset(k CGPK, pixels int, tangent bool) (MultiDotProduct, error) {
	k, err := k.resolve(anyDim)
	if err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	if k.Head == GAP {
		return nil, fmt.Errorf("kernel: the %v head compares different pixels, so it is not a multi-dot-product kernel", k.Head)
	}
	reach := k.reach()
	if k.Pad == ZeroPad {
		reach = (reach-1)/2 + 1
	}
	if k.Shape, err = k.Shape.withPixels(pixels, reach); err != nil {
		return nil, err
	}
	net, err := units.New(k.graph(), 1, tangent)
	if err != nil {
		return nil, fmt.Errorf("kernel: %v on %d pixels: %w", k, k.Shape.pixels(), err)
	}
	var source Kernel = k
	if tangent {
		source = CNTK(k)
	}
	return &wiring{net, source, "unit-pixels"}, nil
}

func wireNetwork(k Network, pixels int) (_ MultiDotProduct, err error) {
	if k.Shape, err = k.Shape.resolve(anyDim); err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	// Resolving gives a network with no spatial layer a single pixel, so its values are divided into pixels again.
	if s := k.Shape; !graph.Spatial(k.Layers) && s.Width > 0 && pixels > 0 && s.values()%pixels == 0 {
		k.Shape = Shape{Width: pixels, Channels: s.values() / pixels}
	}
	if k.Shape, err = k.Shape.withPixels(pixels, max(1, k.reach())); err != nil {
		return nil, err
	}
	net, err := k.wire()
	if err != nil {
		return nil, err
	}
	return &wiring{net, k, fmt.Sprintf("unit-pixels:shape=%v", k.Shape)}, nil
}

// wire returns the network as a function of the dot products of unit pixels. The shape of k must be complete.
func (k Network) wire() (net *units.Net, err error) {
	g, err := k.graph()
	if err == nil {
		net, err = units.New(g, k.Shape.pixels()/g.Nodes[0].Pixels(), k.Tangent)
	}
	if errors.Is(err, units.ErrPooled) {
		err = fmt.Errorf("%w, so it is not a multi-dot-product kernel", err)
	}
	if err != nil {
		return nil, fmt.Errorf("kernel: %.80v on %v: %w", k, k.Shape, err)
	}
	return net, nil
}

// withPixels fills in the width of s so that it has that many pixels. If pixels is 0, a missing width becomes the
// given one.
func (s Shape) withPixels(pixels, width int) (Shape, error) {
	pixels = cmp.Or(pixels, s.rows()*cmp.Or(s.Width, width))
	s.Width = cmp.Or(s.Width, pixels/s.rows())
	if s.pixels() != pixels || pixels > maxPixels {
		return s, fmt.Errorf("kernel: shape %v does not have %d pixels, or has more than %d", s, pixels, maxPixels)
	}
	return s, nil
}
