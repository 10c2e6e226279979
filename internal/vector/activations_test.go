package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/convspectra/convspectra/pkg/layer"
)

var activations = []Activation{{Rectifier, 0, 1}, {Rectifier, 0.2, 0.32}, {Rectifier, -1, 2}, {Function: Erf}, {Function: GELU}, {Function: Sin}}

// expect returns an activation's values and slopes by its definition, and the tolerance of each.
func expect(f Activation, a, b, c float64) (want, tolerance [2]float64) {
	switch s := float64(math.Sqrt(a) * math.Sqrt(b)); f.Function { // The conversion forbids a fused product.
	case Rectifier:
		theta := math.Atan2(math.Sqrt((s-c)*(s+c)), c)
		slope := f.Linear + f.Kink*(1-theta/math.Pi)
		return [2]float64{c*slope + s*f.Kink*math.Sin(theta)/math.Pi, slope}, [2]float64{1e-15 * s, 1e-15}
	case Erf:
		s = float64(math.Sqrt(a+0.5) * math.Sqrt(b+0.5))
		root := math.Sqrt((s - c) * (s + c))
		want = [2]float64{2 / math.Pi * math.Atan2(c, root), 2 / math.Pi / root}
		return want, [2]float64{1e-15 * math.Abs(want[0]), 1e-15 * want[1]}
	case GELU:
		want[0], want[1] = layer.GELU{}.Expect(a, b, c)
		return want, [2]float64{1e-15 * s, 1e-15}
	default:
		// Rounding the exponent costs in proportion to its size.
		scale, relative := math.Exp(-(a+b)/2), (4+a+b)*0x1p-51
		want = [2]float64{scale * math.Sinh(c), scale * math.Cosh(c)}
		return want, [2]float64{relative * math.Abs(want[0]), relative * want[1]}
	}
}

// randomPairs returns guarded pairs of that size, with gaps between the rows, and the variances of their pixels.
func randomPairs(t *testing.T, rng *rand.Rand, f Function, s Size, gap int) (p Pairs, a, b []float64, check func()) {
	p.Pitch, p.PixelPitch = s.Width+gap, s.Width+rng.IntN(5)
	p.Step = (s.Rows-1)*p.PixelPitch + s.Width
	pixels := func() (prepared, variances []float64) {
		prepared, _ = guarded(t, rng, f.PixelPlanes()*p.Step)
		for i := range prepared {
			prepared[i] = math.Exp(5 - 15*rng.Float64())
		}
		variances = slices.Clone(prepared)
		f.Prepare(prepared)
		return prepared, variances
	}
	p.X, a = pixels()
	p.Y, b = pixels()
	var checkG, checkT func()
	p.G, checkG = guarded(t, rng, (s.Rows-1)*p.Pitch+s.Width)
	p.T, checkT = guarded(t, rng, len(p.G))
	p.Old = p.T
	for i := range s.Rows * s.Width {
		at, pixel := i/s.Width*p.Pitch+i%s.Width, i/s.Width*p.PixelPitch+i%s.Width
		p.G[at] = math.Sqrt(a[pixel]*b[pixel]) * math.Cos(0.001+3.14*rng.Float64()) * math.Pow(1e-9, float64(i%5/4))
	}
	return p, a, b, func() { checkG(); checkT() }
}

func TestActivations(t *testing.T) { onEachPath(t, testActivations) }

func testActivations(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for trial := range 600 {
		f, s := activations[trial%len(activations)], Size{1 + rng.IntN(3), Lanes * (1 + rng.IntN(20))}
		p, a, b, check := randomPairs(t, rng, f.Function, s, rng.IntN(3))
		c, old, alone := slices.Clone(p.G), slices.Clone(p.T), p
		alone.G, alone.T, alone.Old = slices.Clone(c), nil, nil
		f.Apply(p, s)
		f.Apply(alone, s)
		check()
		for at := range c {
			want, tolerance, pixel := [2]float64{c[at], 1 - c[at]/old[at]}, [2]float64{0, 1e-15 * (1 + math.Abs(c[at]/old[at]))}, at/p.Pitch*p.PixelPitch+at%p.Pitch
			if at%p.Pitch < s.Width { // The gaps stay as they are.
				want, tolerance = expect(f, a[pixel], b[pixel], c[at])
			}
			if !(math.Abs(p.G[at]-want[0]) <= tolerance[0]) || alone.G[at] != p.G[at] ||
				!(math.Abs(p.T[at]-want[1]*old[at]-want[0]) <= 2*tolerance[0]+2*tolerance[1]*math.Abs(old[at])) {
				t.Fatalf("%v, c = %v, t = %v: %v (%v alone) and %v; want %v", f, c[at], old[at], p.G[at], alone.G[at], p.T[at], want)
			}
		}
	}
}

func TestApplyToBoxesHasTheBitsOfItsParts(t *testing.T) {
	onEachPath(t, testApplyToBoxesHasTheBitsOfItsParts)
}

func testApplyToBoxesHasTheBitsOfItsParts(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	for trial := range 300 {
		f, s := activations[trial%len(activations)], Size{1 + rng.IntN(5), Lanes * (1 + rng.IntN(7))}
		p, _, _, check := randomPairs(t, rng, f.Function, s, 0)
		scratch, checkScratch := guarded(t, rng, Lanes)
		b := Boxes{Scale: 1e-7, Shift: 1e-6}
		b.G, _ = guarded(t, rng, len(p.G))
		b.Zeros, _ = guarded(t, rng, s.Width)
		clear(b.Zeros)
		want := p
		want.G, want.T = slices.Clone(p.G), slices.Clone(p.T)
		Box(want.G, b, s)
		switch rng.IntN(3) {
		case 0:
			p.T, want.T = nil, nil
		case 1:
			p.Old, want.Old = p.G, want.G
		default:
			b.T, _ = guarded(t, rng, len(p.G))
			Box(want.T, Boxes{G: b.T, Zeros: b.Zeros, Scale: b.Scale, Shift: b.Shift}, s)
			want.Old = want.T
		}
		f.Apply(want, s)
		f.ApplyToBoxes(p, s, b, scratch)
		check()
		checkScratch()
		if !slices.Equal(p.G, want.G) || !slices.Equal(p.T, want.T) {
			t.Fatalf("%v on %v: got %v and %v, want %v and %v", f, s, p.G, p.T, want.G, want.T)
		}
	}
}

func TestApplyToBoxesSeesAnAlignedLane(t *testing.T) {
	onEachPath(t, testApplyToBoxesSeesAnAlignedLane)
}

func testApplyToBoxesSeesAnAlignedLane(t *testing.T) {
	s := Size{2, 2 * Lanes}
	ones := slices.Repeat([]float64{1}, 4*Lanes)
	for theta, want := range map[float64]bool{0: true, 0.001: true, math.Pi - 0.001: true, 0.002: false, 1: false} {
		// Each sum is over all four vectors.
		b := Boxes{G: make([]float64, len(ones)), Zeros: make([]float64, s.Width), Scale: 1}
		b.G[Lanes-1] = math.Cos(theta)
		p := Pairs{G: make([]float64, len(ones)), Pitch: s.Width, X: ones, Y: ones}
		if got := activations[0].ApplyToBoxes(p, s, b, make([]float64, Lanes)); got != want {
			t.Errorf("at the angle %v: %v", theta, got)
		}
	}
}

func TestRectifierIsExactAtTheEnds(t *testing.T) { onEachPath(t, testRectifierIsExactAtTheEnds) }

func testRectifierIsExactAtTheEnds(t *testing.T) {
	for _, a := range []float64{3, 0.1, 7e-30, 1.7e40} {
		// Identical, opposite, zero, and a cosine one ulp above 1.
		up, root := math.Nextafter(a, math.Inf(1)), math.Sqrt(a)
		twice := func(v ...float64) []float64 { return slices.Repeat(v, 2) }
		g, tangent, deviations := twice(a, -a, 0, up), twice(a, a, 0, 0), twice(root, root, 0, root)
		activations[0].Apply(Pairs{G: g, T: tangent, Old: tangent, X: deviations, Y: deviations}, Size{1, 8})
		if !slices.Equal(g, twice(a, 0, 0, up)) || !slices.Equal(tangent, twice(2*a, 0, 0, up)) {
			t.Errorf("variance %v: g = %v, t = %v", a, g, tangent)
		}
	}
}

func TestActivationsAtTheLargestVariance(t *testing.T) {
	onEachPath(t, testActivationsAtTheLargestVariance)
}

func testActivationsAtTheLargestVariance(t *testing.T) {
	const a = 1e8
	for f, definition := range map[Function]layer.ClosedForm{GELU: layer.GELU{}, Sin: layer.Sin{}} {
		c := []float64{a, -a, 0, a - 1, 1 - a, 400, -1e-3, a / 2}
		pixels := slices.Repeat([]float64{a}, f.PixelPlanes()*len(c))
		f.Prepare(pixels)
		g, tangent := slices.Clone(c), slices.Repeat([]float64{a}, len(c))
		Activation{Function: f}.Apply(Pairs{G: g, T: tangent, Old: tangent, X: pixels, Y: pixels, Step: len(c)}, Size{1, len(c)})
		for i, c := range c {
			size, _ := definition.Expect(a, a, a)
			values, slopes := definition.Expect(a, a, c)
			if !(math.Abs(g[i]-values) <= 1e-15*size && math.Abs(tangent[i]-values-a*slopes) <= 1e-15*(size+a)) {
				t.Errorf("%v at c = %v: %v and %v, want %v and %v", definition, c, g[i], tangent[i], values, values+a*slopes)
			}
		}
	}
}

func TestPairedSeries(t *testing.T) { onEachPath(t, testPairedSeries) }

func testPairedSeries(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for range 200 {
		n, terms, step := Lanes*(1+rng.IntN(12)), 1+rng.IntN(6), rng.IntN(30)
		size := n + (terms-1)*step
		x, _ := guarded(t, rng, size)
		y, _ := guarded(t, rng, size)
		u, _ := guarded(t, rng, n)
		value, checkValue := guarded(t, rng, n)
		slope, checkSlope := guarded(t, rng, n)
		PairedSeries(value, slope, u, x, y, terms, step)
		checkValue()
		checkSlope()
		for i, u := range u {
			var want, wantSlope float64
			for k := range terms {
				at := i + k*step
				want += x[at] * y[at] * math.Pow(u, float64(k))
				wantSlope += x[at] * y[at] * float64(k) * math.Pow(u, float64(k-1))
			}
			if !(math.Abs(value[i]-want)+math.Abs(slope[i]-wantSlope) <= 1e-11) {
				t.Fatalf("%d terms at %v: %v and %v, want %v and %v", terms, u, value[i], slope[i], want, wantSlope)
			}
		}
	}
}
