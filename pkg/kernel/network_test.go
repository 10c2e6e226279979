package kernel

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/layer"
)

// The matrices in testdata/layers.json are from neural-tangents 0.6.6, with 300 nodes
// an axis for the activations that have no closed form.
func TestNetworksMatchNeuralTangents(t *testing.T) {
	var cases []struct {
		Shape, Layers  string
		X, Y, GPK, NTK [][]float64
	}
	if err := json.Unmarshal(ok(os.ReadFile("testdata/layers.json")), &cases); err != nil || len(cases) != 22 {
		t.Fatal(len(cases), err)
	}
	worst := map[float64]float64{}
	for _, c := range cases {
		tolerance := 1e-9
		if regexp.MustCompile("tanh|sigmoid|softplus|silu").MatchString(c.Layers) {
			tolerance = 1e-7
		}
		for name, want := range map[string][][]float64{"gpk": c.GPK, "ntk": c.NTK} {
			spec := name + "[" + c.Layers + "]"
			k := ok(Parse(spec, ok(ParseShape(c.Shape))))
			d := gap(ok(Cross(t.Context(), k, fromRows(c.X...), fromRows(c.Y...))), fromRows(want...))
			if worst[tolerance] = max(worst[tolerance], d); !(d <= tolerance) || fmt.Sprint(k) != spec {
				t.Errorf("%s prints as %v, and is off by %.1e", spec, k, d)
			}
		}
	}
	t.Log("largest errors, by tolerance:", worst)
}

var rectifiers = []layer.Layer{layer.ReLU{}, layer.ReLU{}, layer.Leaky{A: 0.3}, layer.Abs{}}

func TestRandomNetworksFollowTheDefinition(t *testing.T) {
	for trial := range 600 {
		rng := rand.New(rand.NewPCG(13, uint64(trial)))
		k := randomNetwork(rng, append(rectifiers, layer.Erf{}, layer.GELU{}, layer.Sin{})...)
		s := specimen{k, k.Shape}
		x, y := s.inputs(rng, 1), s.inputs(rng, pick(rng, 1, 3, 9))
		got := ok(Cross(t.Context(), k, x, y))
		want := entrywise(func(x, y []float64) float64 { return networkByDefinition(k, x, y) }, x, y)
		// Biases can make patches nearly parallel, and an odd activation can cancel.
		if size := math.Sqrt(k.Eval(x.RawRowView(0), x.RawRowView(0))); !mat.EqualApprox(got, want, 1e-11*max(1, size)) {
			t.Errorf("%v: off by %.1e", s, gap(got, want))
		}
		if alone := entrywise(k.Eval, x, y); !mat.Equal(got, alone) {
			t.Errorf("%v: the width of the panels changes it by %.1e", s, gap(got, alone))
		}
	}
}

// plain hides all but an activation's values and slopes, and so sends it to the Hermite series.
func plain(f layer.Activation) layer.Layer { return layer.Func("plain-"+f.String(), f.At, f.Slope) }

// The tolerances are the accuracies that the manual states.
func TestHermiteSeriesAgainstClosedForms(t *testing.T) {
	for _, c := range []struct {
		f        layer.Activation
		w        float64
		gpk, ntk float64
	}{
		{layer.Erf{}, 1, 1e-10, 1e-10}, {layer.GELU{}, 2, 1e-10, 1e-10}, {layer.Sin{}, 5, 1e-10, 1e-10},
		{layer.Erf{}, 5, 1e-7, 1e-5}, {layer.Erf{}, 10, 1e-4, 1e-2}, {layer.ReLU{}, 1, 1e-4, 1e-2},
	} {
		// Variances up to w², at angles from 0 to π.
		x, y := fromRows([]float64{math.Sqrt2, 0}, []float64{0.01, 0}, []float64{0, 0}), mat.NewDense(60, 2, nil)
		for i := range 60 {
			sin, cos := math.Sincos(math.Pi * math.Pow(float64(i)/59, 2))
			y.SetRow(i, []float64{math.Sqrt2 * cos, math.Sqrt2 * sin})
		}
		for tangent, tolerance := range map[bool]float64{false: c.gpk, true: c.ntk} {
			of := func(f layer.Layer) *mat.Dense {
				return ok(Cross(t.Context(), Network{Layers: layer.Stack{layer.Dense{W: c.w}, f, layer.Dense{}}, Tangent: tangent}, x, y))
			}
			d := gap(of(plain(c.f)), of(c.f))
			if t.Logf("%v, w = %v, tangent %v: %.1e", c.f, c.w, tangent, d); !(d <= tolerance) {
				t.Errorf("that is above %g", tolerance)
			}
		}
	}
}

func TestHermiteSeriesInRandomNetworks(t *testing.T) {
	for trial := range 60 {
		draw := func(activations ...layer.Layer) (Network, *mat.Dense) {
			rng := rand.New(rand.NewPCG(14, uint64(trial)))
			k := randomNetwork(rng, activations...)
			return k, specimen{k, k.Shape}.inputs(rng, pick(rng, 2, 9))
		}
		exact, x := draw(layer.Erf{}, layer.GELU{})
		k, _ := draw(plain(layer.Erf{}), plain(layer.GELU{}))
		got := ok(Cross(t.Context(), k, x, x))
		if d := gap(got, ok(Cross(t.Context(), exact, x, x))); !(d <= 1e-9) || got.At(0, 1) != k.Eval(x.RawRowView(0), x.RawRowView(1)) {
			t.Errorf("%v on %v: off by %.1e, or unlike Eval", k, k.Shape, d)
		}
	}
}

func TestPresetsAreNetworks(t *testing.T) {
	shape := Shape{Height: 4, Width: 5, Channels: 2}
	x := specimen{shape: shape}.inputs(rand.New(rand.NewPCG(15, 0)), 3)
	for preset, spec := range map[string]string{
		"cntk:depth=3,q=3,first=3,head=gap,pad=zero": "ntk[3*[conv(3,w=√2) relu] gap dense(w=√2)]",
		"cgpk:depth=2,q=3,head=trace":                "gpk[dense(w=√2) relu conv(3,pad=circular,w=√2) relu flatten dense(w=√2)]",
	} {
		spec = strings.ReplaceAll(spec, "√2", fmt.Sprint(math.Sqrt2))
		if d := gap(ok(Gram(t.Context(), ok(Parse(spec, shape)), x)), ok(Gram(t.Context(), ok(Parse(preset, shape)), x))); !(d <= 1e-14) {
			t.Errorf("%s differs from %s by %.1e", spec, preset, d)
		}
	}
}

// A rectifier's NTK has a cusp, so the squared distance that it puts between x and
// x + εv is proportional to ε. From a cosine, it would be all rounding at ε = 1e-9.
func TestNearlyEqualInputsKeepTheirDistance(t *testing.T) {
	tried := 0
	for trial := range 200 {
		rng := rand.New(rand.NewPCG(16, uint64(trial)))
		k := randomNetwork(rng, rectifiers...)
		if k.Tangent = true; regexp.MustCompile(`pool|gap.*(relu|leaky|abs)`).MatchString(k.String()) {
			continue
		}
		tried++
		in := specimen{k, k.Shape}.inputs(rng, 2)
		x, y := in.RawRowView(0), make([]float64, k.Shape.values())
		rate := func(epsilon float64) float64 {
			for i, v := range in.RawRowView(1) {
				y[i] = x[i] + epsilon*v
			}
			return (k.Eval(x, x) + k.Eval(y, y) - 2*k.Eval(x, y)) / epsilon
		}
		if near, far := rate(1e-9), rate(1e-5); !(math.Abs(near-far) <= 1e-3*far+1e-4*k.Eval(x, x)) {
			t.Errorf("%v on %v: the rate is %v at 1e-9, and %v at 1e-5", k, k.Shape, near, far)
		}
		if got, want := k.Eval(x, y), networkByDefinition(k, x, y); !(math.Abs(got-want) <= 1e-7*want) {
			t.Errorf("%v on %v: %v, want %v", k, k.Shape, got, want)
		}
	}
	if tried < 50 {
		t.Errorf("only %d networks were tried", tried)
	}
}

func TestZeroImagesGiveFiniteValues(t *testing.T) {
	for trial := range 100 {
		rng := rand.New(rand.NewPCG(17, uint64(trial)))
		k := randomNetwork(rng, layer.ReLU{}, layer.Abs{}, layer.Erf{}, layer.GELU{}, layer.Sin{}, layer.Tanh{}, layer.Softplus{})
		x := specimen{k, k.Shape}.inputs(rng, 3)
		clear(x.RawRowView(0))
		clear(x.RawRowView(1)[3:])
		gram, err := Gram(t.Context(), k, x)
		var eig mat.EigenSym
		if err != nil || !eig.Factorize(gram, false) || !(eig.Values(nil)[0] >= -1e-12*mat.Trace(gram)) {
			t.Errorf("%v on %v: %v, or a negative eigenvalue", k, k.Shape, err)
		}
	}
}

func TestBadNetworksAreNamed(t *testing.T) {
	shape := Shape{Height: 4, Width: 4, Channels: 1}
	x := uniform(rand.New(rand.NewPCG(18, 0)), 2, 16)
	for spec, want := range map[string]string{
		"ntk[conv(3) rleu gap]": `at character 13: unknown layer "rleu"; the layers are dense, conv`,
		"cntk[dense]":           "gpk[LAYERS] or ntk[LAYERS]",
		"ntk[conv(3) relu]":     "add flatten, gap or pixel",
		"ntk[conv(3) relu pool(1024,1,circular) gap]": "goes more than once round its input of 4×4 pixels",
		"ntk[gap]":                                           "no weights",
		"ntk[relu dense]":                                    "layer 1, relu, needs a Gaussian input",
		"ntk[conv(3) flatten relu]":                          "layer 3, relu, needs a Gaussian input",
		"ntk[2*[conv(3,pad=none) relu] gap]":                 "layer 3, conv(3,pad=none), does not fit its input of 2×2 pixels",
		"ntk[conv(3) gap pool(2)]":                           "layer 3, pool(2), comes after the head",
		"ntk[conv(3) res[conv(3,stride=2)] gap]":             "layer 2, res[conv(3,stride=2)], adds branches of 4×4 and 2×2 pixels",
		"ntk[res[dense]]":                                    "input's few channels",
		"ntk[dense res[relu]]":                               "correlated branches",
		"ntk[conv(3) sum[gap | conv(3)]]":                    "a head in one branch",
		"ntk[9*[dense(w=1e20) relu]]":                        "layer 8, relu, gets a variance of",
		"ntk[600*[dense relu]]":                              "raise w",
		"ntk[dense(w=1e6) erf]":                              "layer 2, erf, gets a variance of",
		"ntk[dense(w=1000) tanh]":                            "layer 2, tanh, at a variance of",
		"ntk[9*[dense(w=1e50)]]":                             "its value on rows 1 and 1 is",
		"ntk[5000*[dense]]":                                  "more than 4096 layers",
		"ntk[" + strings.Repeat("res[", 99) + "dense relu ]": "nested more than 16",
	} {
		k, err := Parse(spec, shape)
		if err == nil {
			_, err = Gram(t.Context(), k, x)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", spec, err, want)
		}
	}
	wrong := Network{Layers: layer.Stack{layer.Dense{}, layer.Func("tanh", math.Tanh, math.Cos)}}
	if _, err := Gram(t.Context(), wrong, x); err == nil || !strings.Contains(err.Error(), "not the derivative") {
		t.Errorf("a wrong slope: %v", err)
	}
}

func TestNamesTellActivationsApart(t *testing.T) {
	names := map[string]bool{}
	for _, f := range []layer.Layer{layer.Sin{}, ownType{layer.Sin{}}, ownType{layer.Func("sin", math.Sinh, math.Cosh)}} {
		names[ok(Name(ok(Resolve(Network{Layers: layer.Stack{layer.Dense{}, f}}, 3))))] = true
	}
	if len(names) != 3 || !names["gpk[dense sin] on 1x3"] {
		t.Errorf("the names are %v", names)
	}
}
