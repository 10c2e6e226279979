package kernel

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/internal/window"
)

// lowerOnUnitVectors is [Lower] for inputs made of that many unit pixels of dimension zeta. With pixels 0, the
// input is a single sphere.
func lowerOnUnitVectors(k Kernel, zeta, pixels int) (l *lowered.Kernel, err error) {
	if _, err := resolve(k, anyDim); err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	k, l = concrete(k, anyDim), &lowered.Kernel{Grid: oneWindow(max(pixels, 1), 1)}
	if cyclic, ok := k.(Cyclic); ok {
		return cyclic.onUnitVectors(zeta, pixels)
	}
	if pixels == 0 {
		if _, err = Resolve(k, zeta); err == nil {
			l.Constituent, err = describeOnPixels(k, zeta, 1)
		}
		if err != nil && hasSeveralPixels(k) {
			err = fmt.Errorf("%w; %s", err, lowered.UseMultisphere)
		}
		return l, err
	}
	// The windows are laid out with the channels of the kernel's shape. A shape with one channel is accepted for
	// any zeta.
	shape, shaped := shapeOf(k)
	if shaped && shape.Channels > 1 && shape.Channels != zeta {
		return nil, wrongChannels(shape, zeta)
	}
	if !shaped {
		shape = Shape{}
	}
	if !hasWindows(k) {
		l.Constituent, err = describeOnPixels(k, zeta, pixels)
		return l, err
	}
	if shape, err = shape.resolve(pixels * max(shape.Channels, 1)); err != nil {
		return nil, fmt.Errorf("kernel: %w", err)
	}
	switch k := k.(type) {
	case Local:
		l.Grid, l.Constituent, err = k.onPixels(shape, zeta, false)
	case Conv:
		l.Grid, l.Constituent, err = Local(k).onPixels(shape, zeta, true)
	case CGPK:
		l.Grid, l.Constituent, err = k.onPixels(shape, zeta, false)
	case CNTK:
		l.Grid, l.Constituent, err = CGPK(k).onPixels(shape, zeta, true)
	case Network:
		l.Grid, l.Constituent, l.Head, err = k.onPixels(shape, zeta)
	}
	l.Channels = 1
	return l, err
}

func wrongChannels(shape Shape, zeta int) error {
	return fmt.Errorf("kernel: its shape %v has %d channels, and zeta is %d", shape, shape.Channels, zeta)
}

func hasWindows(k Kernel) bool {
	switch k.(type) {
	case Local, Conv, CGPK, CNTK, Network:
		return true
	}
	return false
}

// hasSeveralPixels reports whether a concrete kernel divides its input into several pixels.
func hasSeveralPixels(k Kernel) bool {
	if multi, ok := k.(MultiDotProduct); ok {
		return multi.Pixels() > 1
	}
	_, shaped := shapeOf(k)
	return shaped && hasWindows(k)
}

func (k Local) onPixels(input Shape, zeta int, pooled bool) (g window.Grid, c *lowered.Constituent, err error) {
	k.Shape = input
	if err := k.checkWindows(); err != nil {
		return g, nil, fmt.Errorf("kernel: %w", err)
	}
	c, err = describeOnPixels(concrete(k.constituent(), anyDim), zeta, k.patch().pixels())
	return k.grid(pooled), c, err
}

func (k CGPK) onPixels(input Shape, zeta int, tangent bool) (window.Grid, *lowered.Constituent, error) {
	k, _ = k.resolve(anyDim) // it is valid
	k.Shape = input
	g, field := k.fields()
	if field.Shape.pixels() == 1 && field.Head == EqNet && (k.Pad == Circular || k.reach() == 1) { // Geifman et al., Lemma D.4
		c, err := describeOnPixels(field.fullyConnected(tangent), zeta, 1)
		return g, c, err
	}
	if field.Head == GAP {
		return g, nil, units.ErrPooled
	}
	net, err := units.New(field.graph(), 1, tangent)
	if err != nil {
		return g, nil, fmt.Errorf("kernel: %v on %d pixels: %w", k, field.Shape.pixels(), err)
	}
	c := &lowered.Constituent{Net: net, Field: pixelsWithPaths(net.Paths()), Symmetry: field.symmetry(), Overlaps: true}
	c.Work = 45 * float64(k.Depth) * float64(len(c.Field)+1) / 2
	return g, c, nil
}

func (k Network) onPixels(input Shape, zeta int) (window.Grid, *lowered.Constituent, *window.Head, error) {
	k.Shape = input
	g, field, head, err := k.fieldsAndHead()
	if err != nil {
		return g, nil, nil, err
	}
	net, err := field.wire(zeta)
	if err != nil {
		return g, nil, nil, err
	}
	c := &lowered.Constituent{Net: net, Field: pixelsWithPaths(net.Paths()), Work: net.Work()}
	c.Symmetry = symmetryOf(net, c.Field)
	return g, c, head, nil
}

// symmetryOf returns the permutations of the pixels of a receptive field that provably leave net unchanged.
func symmetryOf(net *units.Net, field []int) lowered.Symmetry {
	switch {
	case len(field) != len(net.Seen):
	case net.IsTwoLayerReLU(), net.IgnoresOrder(field):
		return lowered.Exchangeable
	case net.Ignores(func(p int) int { return window.Mirror(field, p) }):
		return lowered.Reversible
	}
	return lowered.Asymmetric
}

// describeOnPixels is [describe] for a window of that many unit pixels.
func describeOnPixels(k Kernel, zeta, pixels int) (c *lowered.Constituent, err error) {
	switch v := k.(type) {
	case MultiDotProduct:
		return describeMultiDot(v, zeta, pixels)
	case Harmonic, Target:
		return describeTarget(k, zeta, pixels)
	case Product:
		return v.onPixels(zeta, pixels)
	case Network:
		if !graph.Spatial(v.Layers) {
			v.Shape = Shape{Channels: zeta}
		}
		if v.Shape, err = v.Shape.resolve(zeta * pixels); err == nil && v.Shape.Channels == zeta {
			if g, _, _, _ := v.fieldsAndHead(); g.Count() == 1 && g.Size() == zeta*pixels {
				_, c, _, err = v.onPixels(v.Shape, zeta)
				return c, err
			}
		}
	}
	if k, err = Resolve(k, zeta*pixels); err != nil {
		return nil, err
	}
	c = describe(k, zeta*pixels)
	c.Field, c.Network, c.Divides = pixelsWithPaths(slices.Repeat([]float64{1}, pixels)), nil, pixels == 1 && hasSeveralPixels(k)
	return c, nil
}

func describeTarget(k Kernel, zeta, pixels int) (c *lowered.Constituent, err error) {
	// On a single sphere a Target keeps its own shape, so its pixels may be the coordinates.
	_, fixed := k.(Target)
	if fixed && pixels == 1 {
		k, err = Resolve(k, zeta)
	} else if k, err = OnPixels(k, pixels, zeta); err == nil {
		if shape, _ := shapeOf(k); shape.Channels != zeta {
			err = wrongChannels(shape, zeta)
		}
	}
	if err != nil {
		return nil, err
	}
	c = describe(k, zeta*pixels)
	if c.Field = pixelsWithPaths(slices.Repeat([]float64{1}, pixels)); !fixed {
		c.Pattern = k.(Harmonic).pixelDegrees()
		c.Field = slices.DeleteFunc(c.Field, func(p int) bool { return p >= len(c.Pattern) || c.Pattern[p] == 0 })
	} else if c.Target.Reads = k.(Target).Pixels; pixels == 1 {
		c.Target.Reads = nil
	}
	return c, nil
}

func describeMultiDot(k MultiDotProduct, zeta, pixels int) (*lowered.Constituent, error) {
	wide, err := AsMultiDot(k, pixels)
	if err != nil {
		return nil, err
	}
	c := describe(k, zeta*pixels)
	c.Dots, c.Field, c.Divides = wide.At, pixelsWithPaths(Paths(k)), k.Pixels() > 1
	if w, ok := k.(widened); ok {
		if h, ok := concrete(w.inner, anyDim).(Hierarchical); ok {
			k = h
		}
	}
	switch k := k.(type) {
	case *wiring:
		c.Net = k.net
	case Factorizable:
		c.Factors, err = k.describeFactors(zeta)
	case Hierarchical:
		h := &lowered.Hierarchy{Depth: k.Depth, Stride: k.stride(), Pixels: k.Pixels(), Filter: k.Node.Pixels()}
		if k.Leaf != nil {
			h.Leaf = k.Leaf.At
		}
		h.Node, err = describeOnPixels(concrete(k.Node, anyDim), zeta, h.Filter)
		c.Hierarchy = h
	}
	return c, err
}

func (k Factorizable) describeFactors(zeta int) (factors []*lowered.Constituent, err error) {
	factors = make([]*lowered.Constituent, len(k))
	for i := 0; i < len(k) && err == nil; i++ {
		_, own := declared[DotProduct](k[i])
		switch {
		case k[i] == nil:
		case i > 0 && reflect.DeepEqual(k[i], k[i-1]):
			factors[i] = factors[i-1]
		case own:
			factors[i], err = describeOnPixels(concrete(k[i], anyDim), zeta, 1)
		default: // A product calls At, whatever a wrapper's Eval does.
			factors[i], err = describeOnPixels(DotFunc(k[i].At), zeta, 1)
		}
	}
	return factors, err
}

// pixelsWithPaths returns the pixels that have a path to the output.
func pixelsWithPaths(paths []float64) (pixels []int) {
	for pixel, count := range paths {
		if count > 0 {
			pixels = append(pixels, pixel)
		}
	}
	return pixels
}
