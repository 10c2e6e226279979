package kernel

import (
	"fmt"
	"reflect"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/internal/window"
)

// Lower checks k against its inputs, and returns the private description from which this
// module's packages compute. A program has no need of it.
func Lower(k Kernel, on lowered.Inputs) (*lowered.Kernel, error) {
	if on.Zeta > 0 {
		return lowerOnUnitVectors(k, on.Zeta, on.Pixels)
	}
	resolved, err := Resolve(k, on.Values)
	if err != nil {
		return nil, err
	}
	k = concrete(resolved, on.Values)
	l := &lowered.Kernel{Grid: oneWindow(1, on.Values), Name: func() (string, error) { return Name(k) }}
	if shape, ok := shapeOf(k); ok {
		l.Shape = lowered.Shape(shape)
	}
	if b, ok := k.(Batch); ok {
		l.Cross = b.Cross
	}
	switch k := k.(type) {
	case Local:
		l.Grid = k.grid(false)
		l.Constituent = describe(concrete(k.Constituent, l.Size()), l.Size())
	case Conv:
		l.Grid = Local(k).grid(true)
		l.Constituent = describe(concrete(k.Constituent, l.Size()), l.Size())
	case CGPK:
		k.lowerInto(l, false)
	case CNTK:
		CGPK(k).lowerInto(l, true)
	case Network:
		if graph.Spatial(k.Layers) {
			k.lowerInto(l)
		}
	case Cyclic:
		return l, k.lowerInto(l, on)
	}
	if l.Constituent == nil {
		l.Constituent = describe(k, on.Values)
		l.Network = l.Constituent.Network
	}
	return l, nil
}

// oneWindow returns the grid of a fully connected kernel.
func oneWindow(pixels, channels int) window.Grid {
	input := Shape{Width: pixels, Channels: channels}
	return windows(input, input, pixels, Circular, false)
}

func windows(input, patch Shape, stride int, pad Padding, pooled bool) window.Grid {
	return window.Grid{
		Rows:     window.NewAxis(input.Height, patch.Height, stride, window.Padding(pad)),
		Cols:     window.NewAxis(input.Width, patch.Width, stride, window.Padding(pad)),
		Channels: input.Channels,
		Pooled:   pooled,
	}
}

// shapeOf returns the shape by which a concrete kernel divides its inputs into pixels, if it does.
func shapeOf(k Kernel) (_ Shape, ok bool) {
	switch k := k.(type) {
	case Local:
		return k.Shape, true
	case Conv:
		return k.Shape, true
	case CGPK:
		return k.Shape, true
	case CNTK:
		return k.Shape, true
	case Harmonic:
		return k.Shape, true
	case Target:
		return k.Shape, true
	case Product:
		return k.Shape, k.AllShifts
	case Cyclic:
		return k.Shape, true
	case Network:
		return k.Shape, graph.Spatial(k.Layers)
	}
	return Shape{}, false
}

func (k CGPK) lowerInto(l *lowered.Kernel, tangent bool) {
	g := k.graph()
	l.Grid, _ = k.fields()
	l.Constituent, l.Network = &lowered.Constituent{}, &lowered.Network{Graph: g, Tangent: tangent}
	if k.Head == EqNet {
		l.Corner = &lowered.Corner{Seen: func() int { return units.Seen(g) }, Head: "head=eqnet, the default,", Others: "head=trace or head=gap"}
	}
}

func (k Network) lowerInto(l *lowered.Kernel) {
	g, _ := k.graph() // k is resolved
	l.Grid, _ = k.fields()
	l.Constituent, l.Network = &lowered.Constituent{}, &lowered.Network{Graph: g, Tangent: k.Tangent}
	if k.readsOnePixel() {
		l.Corner = &lowered.Corner{Seen: func() int { return units.Seen(g) }, Head: "the pixel head", Others: "flatten or gap"}
	}
}

// describe returns the constituent that a concrete kernel is when it is applied to a whole window of dim values,
// with every special form that it is known to have.
func describe(k Kernel, dim int) *lowered.Constituent {
	c := &lowered.Constituent{Eval: k.Eval}
	decay := func(sigma, alpha float64, r lowered.Distance) {
		c.Decay = &lowered.Decay{Sigma: sigma, Alpha: alpha, Distance: r}
	}
	chain := func(depth int, tangent bool) {
		dense := CGPK{Depth: depth, Filter: 1, First: 1, Shape: Shape{Width: 1, Channels: dim}}
		c.ReLU, c.Network = &lowered.ReLU{Depth: depth, Tangent: tangent}, &lowered.Network{Graph: dense.graph(), Tangent: tangent}
	}
	switch k := k.(type) {
	case Laplace:
		decay(k.Decay())
	case Chordal:
		decay(k.Decay())
	case Periodic:
		decay(k.Decay())
	case BiasNTK:
		c.ReLU = &lowered.ReLU{Depth: 1, Tangent: true, Bias: true}
	case GPK:
		chain(k.Depth, false)
	case NTK:
		chain(k.Depth, true)
	case Network:
		if g, err := k.graph(); err == nil && !graph.Spatial(k.Layers) {
			c.Network, c.Symmetry = &lowered.Network{Graph: g, Tangent: k.Tangent}, lowered.Isotropic
		}
	case CGPK:
		c.Symmetry = k.symmetry()
	case CNTK:
		c.Symmetry = CGPK(k).symmetry()
	case Target:
		c.Target = &lowered.Target{Value: k.Value, Reads: k.coordinates(), Text: k.String()}
	case Product:
		c.Target = k.describe(1)
	}
	switch k.(type) {
	case Laplace, BiasNTK, GPK, NTK, Step, PowerLaw, DotFunc:
		c.Symmetry = lowered.Isotropic
	}
	if dot, ok := declared[DotProduct](k); ok {
		c.Dot = dot.At
	}
	if closed, ok := declared[SphereSpectrum](k); ok {
		c.Eigenvalue = closed.SphereEigenvalue
	}
	if series, ok := declared[FourierSeries](k); ok {
		c.Fourier = series
	}
	return c
}

// declared returns k as the interface T, unless k may have inherited T's methods from an embedded field. Inherited
// methods describe the embedded kernel, and would be wrong for a struct that overrides Eval.
func declared[T any](k Kernel) (own T, ok bool) {
	if own, ok = k.(T); !ok {
		return own, false
	}
	t, want := reflect.TypeOf(k), reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if f := t.Field(i); f.Anonymous && (f.Type.Implements(want) || reflect.PointerTo(f.Type).Implements(want)) {
			return own, false
		}
	}
	return own, true
}

// mustLower is [Lower] for Eval methods, which have no error to return.
func mustLower(k Kernel, x, y []float64) *lowered.Kernel {
	l, err := Lower(k, lowered.Values(len(x)))
	if len(x) != len(y) {
		err = fmt.Errorf("kernel: the inputs have %d and %d values", len(x), len(y))
	}
	if err != nil {
		panic(err)
	}
	return l
}
