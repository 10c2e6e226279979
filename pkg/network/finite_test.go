package network

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

func parse(t testing.TB, spec string) layer.Stack {
	t.Helper()
	layers, err := layer.Parse(spec)
	if err != nil {
		t.Fatalf("%s: %v", spec, err)
	}
	return layers
}

func build(t testing.TB, net Finite, dim int) *instance {
	t.Helper()
	l, err := net.layout(dim)
	if err != nil {
		t.Fatalf("%v: %v", net, err)
	}
	return l.draw()
}

func forward(t testing.TB, m *instance, x *mat.Dense) []float64 {
	t.Helper()
	f, err := m.outputs(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// gradientOf returns the gradient of Σ cᵢ·f(xᵢ).
func gradientOf(t testing.TB, m *instance, x *mat.Dense, c []float64) ([]float64, error) {
	sum := make([]float64, len(m.theta))
	return sum, m.addGradient(t.Context(), sum, x, func(i int, _ float64) float64 { return c[i] })
}

// With one channel, the parameters spell out a filter.
func TestForwardByHand(t *testing.T) {
	x := mat.NewDense(1, 4, []float64{1, 2, 3, 4})
	for _, c := range []struct {
		spec   string
		height int
		theta  []float64
		want   float64
	}{
		{"dense(w=6,b=0.5)", 0, []float64{1000, 100, 10, 1, 8}, 6*1234/2 + 4},
		{"conv(4,w=2) pixel dense", 0, []float64{1000, 100, 10, 1, 1}, 123},
		{"conv(4,pad=circular,w=2) pixel dense", 0, []float64{1000, 100, 10, 1, 1}, 4123},
		{"conv(4,stride=3,w=2) gap dense", 0, []float64{1000, 100, 10, 1, 2}, 123 + 3400},
		{"conv(2,w=2) gap dense", 2, []float64{1000, 100, 10, 1, 4}, 1234 + 2040 + 3400 + 4000},
		{"local(1,stride=2,b=1) gap dense", 0, []float64{10, 100, 1, 1000, 2}, 110 + 1003},
		{"pool(3,stride=1,pad=zero) flatten dense(w=6)", 0, []float64{1000, 100, 10, 1}, 3697},
		{"dense res[relu dense] pixel dense", 0, []float64{2, 10, 1}, 22},
	} {
		m := build(t, Finite{Width: 1, Layers: parse(t, c.spec), Shape: kernel.Shape{Height: c.height}}, 4)
		if len(m.theta) != len(c.theta) {
			t.Fatalf("%s has %d parameters, want %d", c.spec, len(m.theta), len(c.theta))
		}
		copy(m.theta, c.theta)
		if got := forward(t, m, x)[0]; !(math.Abs(got-c.want) < 1e-10) {
			t.Errorf("%s gives %v, want %v", c.spec, got, c.want)
		}
	}
}

func TestNormOfExtremePixels(t *testing.T) {
	net := Finite{Width: 8, Layers: parse(t, "dense norm")}
	x := mat.NewDense(3, 1, []float64{0, 1, 1e200})
	want := mat.NewDense(3, 3, []float64{0, 0, 0, 0, 1, 1, 0, 1, 1})
	if got := cross(t, net, x, x); !mat.EqualApprox(got, want, 1e-10) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBatchesAddUp(t *testing.T) {
	m := build(t, Finite{Width: 1 << 16, Layers: parse(t, "dense(b=1) relu dense")}, 2)
	rows := int(batchValues/(m.held+m.peak)) + 2
	x, c := normal(1, rows, 2), normal(2, 1, rows).RawRowView(0)
	f, want := forward(t, m, x), make([]float64, len(m.theta))
	for i := range rows {
		row := x.Slice(i, i+1, 0, 2).(*mat.Dense)
		gradient, err := gradientOf(t, m, row, []float64{1})
		if err != nil || !(math.Abs(forward(t, m, row)[0]-f[i]) < 1e-12) {
			t.Fatalf("row %d has another output by itself, or fails with %v", i, err)
		}
		floats.AddScaled(want, c[i], gradient)
	}
	if got, err := gradientOf(t, m, x, c); err != nil || !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("the gradient is not the sum of the rows', or fails with %v", err)
	}
}

func TestModelRefusals(t *testing.T) {
	layers := parse(t, "2*[dense relu] dense")
	m, x := build(t, Finite{Width: 4, Layers: layers}, 3), cube(1, 2, 3)
	failure := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"width must be from 1": failure(Finite{Layers: layers}.Train(t.Context(), x, []float64{1, 2}, Descent{})),
		"of memory":            failure(Finite{Width: maxWidth, Layers: layers}.Train(t.Context(), x, []float64{1, 2}, Descent{})),
		"no points":            failure(m.outputs(t.Context(), nil)),
		"rows of 3 values":     failure(m.outputs(t.Context(), cube(1, 2, 4))),
		"filter size":          Finite{Width: 4, Layers: layer.Stack{layer.Conv{}}}.Validate(0),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.outputs(ctx, x); !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}

func TestNamesTellNetworksApart(t *testing.T) {
	with := func(f layer.Activation) layer.Stack {
		return layer.Stack{layer.Dense{}, layer.Repeat{N: 2, Layers: layer.Stack{layer.Res{f, layer.Dense{}}}}, layer.GAP{}}
	}
	sin, seen := with(layer.Sin{}), map[string]bool{}
	for _, net := range []Finite{
		{Width: 4, Layers: sin},
		{Width: 5, Layers: sin},
		{Width: 4, Layers: sin, Seed: 1},
		{Width: 4, Layers: sin, Tangent: true},
		{Width: 4, Layers: sin, Shape: kernel.Shape{Channels: 2}},
		{Width: 4, Layers: with(struct{ layer.Activation }{layer.Func("sin", math.Sinh, math.Cosh)})},
		{Width: 4, Layers: with(struct{ layer.Activation }{layer.Func("sin", math.Cosh, math.Sinh)})},
		{Width: 4, Layers: with(layer.Func("sin", nil, nil))},
	} {
		name, err := kernel.Name(net)
		if net.Layers.Validate() == nil && (err != nil || seen[name]) {
			t.Errorf("the name %q is taken, or fails with %v", name, err)
		}
		seen[name] = true
	}
}
