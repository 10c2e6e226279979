package kernel

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/pkg/layer"
	"github.com/convspectra/convspectra/pkg/series"
)

var everyActivation = []layer.Layer{
	layer.ReLU{}, layer.Leaky{A: 0.2}, layer.Abs{}, layer.Erf{}, layer.GELU{}, layer.Sin{}, layer.Tanh{}, layer.Softplus{},
}

func unitRow(rng *rand.Rand, s Shape) []float64 {
	x := make([]float64, s.values())
	for pixel := range slices.Chunk(x, s.Channels) {
		for i := range pixel {
			pixel[i] = rng.NormFloat64()
		}
		floats.Scale(1/floats.Norm(pixel, 2), pixel)
	}
	return x
}

func TestWiringsAgreeWithPlanes(t *testing.T) {
	rng, wired := rand.New(rand.NewPCG(13, 1)), 0
	for range 600 {
		k := randomNetwork(rng, everyActivation...)
		m, err := AsMultiDot(k, 0)
		if errors.Is(err, units.ErrPooled) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		wired++
		x, y := unitRow(rng, k.Shape), unitRow(rng, k.Shape)
		for _, y := range [][]float64{x, y} {
			if got, want := m.Eval(x, y), k.Eval(x, y); !(math.Abs(got-want) <= 1e-9*k.Eval(x, x)) {
				t.Errorf("%v on %v: %v from the dot products, %v from the planes", k, k.Shape, got, want)
			}
		}
	}
	if wired < 200 {
		t.Errorf("only %d networks had no pooling", wired)
	}
}

func TestAWholeInputIsOnePixel(t *testing.T) {
	rng, shape := rand.New(rand.NewPCG(13, 2)), Shape{Width: 4, Channels: 3}
	k := ok(Parse("ntk[dense(w=2,b=0.2) erf dense relu dense]", shape))
	x, y := unitRow(rng, shape), unitRow(rng, shape)
	open := Network{Layers: k.(Network).Layers, Tangent: true}
	for _, m := range []MultiDotProduct{ok(AsMultiDot(k, 0)), ok(AsMultiDot(ok(Resolve(k, 12)), 4)), ok(AsMultiDot(ok(OnPixels(&open, 4, 3)), 4))} {
		if got, want := m.Eval(x, y), k.Eval(x, y); !(math.Abs(got-want) <= 1e-14) {
			t.Errorf("%v from the dot products, %v from the planes", got, want)
		}
	}
	if a, b := ok(Name(ok(AsMultiDot(k, 4)))), ok(Name(ok(AsMultiDot(k, 2)))); a == b {
		t.Errorf("4 pixels and 2 are both %s", a)
	}
}

func TestRandomNetworksAreMeansOverTheirWindows(t *testing.T) {
	rng, windowed := rand.New(rand.NewPCG(13, 3)), map[bool]int{}
	for range 2000 {
		k := randomNetwork(rng, layer.ReLU{}, layer.Erf{})
		grid, field := ok(Resolve(k, k.Shape.values())).(Network).fields()
		if grid.Count() == 1 || grid.Count() > 9 {
			continue
		}
		windowed[grid.Pooled]++
		// The field's kernel is the network's on an input that has the patch in its place, and zeros elsewhere.
		embed := func(patch []float64) []float64 {
			input := make([]float64, k.Shape.values())
			for pixel := range k.Shape.pixels() {
				if p := field.place(pixel); p < field.patch.pixels() {
					copy(input[3*pixel:], patch[3*p:3*p+3])
				}
			}
			return input
		}
		constituent := func(a, b []float64) float64 { return field.network.Eval(embed(a), embed(b)) }
		x, y := unitRow(rng, k.Shape), unitRow(rng, k.Shape)
		if got, want := meanOverWindows(grid, constituent, x, y), k.Eval(x, y); !(math.Abs(got-want) <= 1e-12*k.Eval(x, x)) {
			t.Errorf("%v on %v: the mean over windows is %v, and the kernel %v", k, k.Shape, got, want)
		}
		if net, err := field.wire(3); err == nil {
			a, b := patchOf(grid, x, 0), patchOf(grid, y, 0)
			if got, want := (&wiring{net: net}).Eval(a, b), constituent(a, b); !(math.Abs(got-want) <= 1e-12*net.Diagonal) {
				t.Errorf("%v on %v: a field's wiring gives %v, want %v", k, k.Shape, got, want)
			}
		}
	}
	if windowed[false] < 20 || windowed[true] < 20 {
		t.Errorf("too few networks had windows: %v", windowed)
	}
}

func TestReceptiveFieldsOfNetworks(t *testing.T) {
	for spec, want := range map[string]struct {
		reach, patch, stride int
		paths                []float64
	}{
		"ntk[3*[conv(2,pad=circular) relu] flatten dense]":              {4, 4, 1, slices.Repeat([]float64{8}, 8)},
		"ntk[2*[conv(2,stride=2) erf] flatten dense]":                   {4, 4, 4, slices.Repeat([]float64{1}, 8)},
		"ntk[conv(3,pad=circular) relu conv(2,stride=2) flatten dense]": {4, 5, 2, slices.Repeat([]float64{3}, 8)},
		"ntk[dense res[relu conv(3,pad=circular)] relu pixel dense]":    {3, 8, 8, []float64{2, 1, 0, 0, 0, 0, 0, 1}},
		"ntk[conv(3) relu flatten dense]":                               {3, 8, 8, []float64{2, 3, 3, 3, 3, 3, 3, 2}},
		"ntk[conv(3,pad=none) relu flatten dense]":                      {3, 3, 1, []float64{1, 2, 3, 3, 3, 3, 2, 1}},
		"ntk[conv(2,pad=circular) relu flatten dense relu dense]":       {2, 8, 8, slices.Repeat([]float64{2}, 8)},
	} {
		k := ok(Parse(spec, Shape{})).(Network)
		w, paths := ok(Lower(k, lowered.Values(8))).Cols, Paths(ok(AsMultiDot(k, 8)))
		if k.reach() != want.reach || w.Size != want.patch || w.Stride != want.stride || !slices.Equal(paths, want.paths) {
			t.Errorf("%s: reach %d, patches of %d at stride %d, paths %v; want %v", spec, k.reach(), w.Size, w.Stride, paths, want)
		}
	}
}

func TestSeriesOfNetworksSumToTheirValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 4))
	for range 150 {
		k := randomNetwork(rng, everyActivation...)
		m, err := AsMultiDot(k, 0)
		if err != nil {
			continue
		}
		const s = 0.05
		lines, dots := make([]series.Series, m.Pixels()), make([]float64, m.Pixels())
		for i := range lines {
			lines[i] = series.New(rng.Float64()-0.5, 2*rng.Float64()-1).Truncate(12)
			dots[i] = lines[i].Eval(s)
		}
		if got, want := ok(Expand(k, lines...)).Eval(s), m.At(dots); !(math.Abs(got-want) <= 1e-12*m.(*wiring).net.Diagonal) {
			t.Errorf("%v on %v: the series sums to %v, want %v", k, k.Shape, got, want)
		}
	}
}

func TestTaylorOfOneLayerToHighOrder(t *testing.T) {
	// With the variance 1, these are (2/π)·asin(2t/3), sinh(t)/e and (2/π)·(t·asin t + √(1−t²)).
	arcsine := func(n int) float64 {
		c := 1.0
		for i := 1; i < n; i += 2 {
			c *= float64(i) / float64(i+1)
		}
		return float64(n%2) * c / float64(max(n, 1))
	}
	for name, coefficient := range map[string]func(n int) float64{
		"erf": func(n int) float64 { return 2 / math.Pi * arcsine(n) * math.Pow(2.0/3, float64(n)) },
		"sin": func(n int) float64 { return float64(n%2) / math.E / math.Gamma(float64(n+1)) },
		"abs": func(n int) float64 { return 2 / math.Pi * arcsine(n-1) / float64(n) },
	} {
		order := map[string]int{"erf": 1000, "sin": 150, "abs": 1000}[name]
		b := ok(Taylor(ok(Parse("gpk[dense "+name+" dense]", Shape{})), order))
		for n := 1; n <= order; n++ {
			if got, want := b.At(n), coefficient(n); !(math.Abs(got-want) <= 1e-12*want) {
				t.Fatalf("%s: coefficient %d is %v, want %v", name, n, got, want)
			}
		}
	}
}

// bilinear is z, with its closed form.
type bilinear struct{}

func (bilinear) String() string                                  { return "bilinear" }
func (bilinear) At(z float64) float64                            { return z }
func (bilinear) Slope(float64) float64                           { return 1 }
func (bilinear) Expect(_, _, c float64) (values, slopes float64) { return c, 1 }

func TestTaylorThroughHermiteSeries(t *testing.T) {
	net := func(f layer.Layer) Network {
		return Network{Layers: layer.Stack{layer.Repeat{N: 2, Layers: layer.Stack{layer.Dense{W: 1.4, B: 0.3}, f}}, layer.Dense{}}, Tangent: true}
	}
	for _, c := range [][2]layer.Layer{{plain(layer.GELU{}), layer.GELU{}}, {plain(layer.Erf{}), layer.Erf{}}, {bilinear{}, layer.Leaky{A: 1}}} {
		if got, want := ok(Taylor(net(c[0]), 80)).Coefficients(), ok(Taylor(net(c[1]), 80)).Coefficients(); !(floats.Distance(got, want, 1) <= 2e-12*floats.Sum(want)) {
			t.Errorf("%v: the coefficients are off by %.1e in all", c[0], floats.Distance(got, want, 1))
		}
	}
	if _, err := Taylor(net(plain(layer.ReLU{})), 1100); !errors.Is(err, ErrNoSeries) {
		t.Errorf("past the end of a kink's Hermite series: error %v, want ErrNoSeries", err)
	}
}

func TestWiringsRefuse(t *testing.T) {
	for spec, want := range map[string]string{
		"ntk[conv(2) relu pool(2) flatten dense]":   "different pixels",
		"ntk[conv(2) relu gap dense]":               "different pixels",
		"ntk[conv(9,pad=none) relu flatten dense]":  "does not fit",
		"ntk[4*[dense(w=1e50)] erf flatten dense]":  "layer 5, erf, gets a variance that overflows",
		"gpk[dense relu flatten 4*[dense(w=1e50)]]": "overflows",
		"ntk[dense(w=1e4) tanh flatten dense]":      "too steep",
		"ntk[900*[dense(w=30) sin] flatten dense]":  "overflows",
	} {
		if _, err := AsMultiDot(ok(Parse(spec, Shape{})), 4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", spec, err, want)
		}
	}
	faint := ok(AsMultiDot(ok(Parse("ntk[5*[conv(2,w=1e-50) erf] conv(2,b=1) flatten]", Shape{})), 4))
	if got := faint.At(make([]float64, 4)); got != 1 {
		t.Errorf("variances that underflow, and then a bias of 1, give %v", got)
	}
}
