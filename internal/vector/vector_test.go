package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// guarded returns n random values in the middle of NaNs, which expose stray
// reads, and a function that reports stray writes.
func guarded(t *testing.T, rng *rand.Rand, n int) (v []float64, check func()) {
	t.Helper()
	const guard = 37
	all := slices.Repeat([]float64{math.NaN()}, n+2*guard)
	v = all[guard : guard+n : guard+n]
	for i := range v {
		v[i] = rng.NormFloat64()
	}
	return v, func() {
		t.Helper()
		for i := range guard {
			if !math.IsNaN(all[i]) || !math.IsNaN(all[guard+n+i]) {
				t.Fatalf("wrote outside %d values", n)
			}
		}
	}
}

func TestStridedSums(t *testing.T) {
	type op func(dst, x, y View, s Size, count, step int)
	window := func(f func(dst, src View, s Size, count, step int, scale, shift float64)) op {
		return func(dst, x, _ View, s Size, count, step int) { f(dst, x, s, count, step, 0.3, 2) }
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		ops   []op
		term  func(x, y float64) float64
		shift float64
	}{
		"Dot":             {[]op{Dot, dotPlain}, func(x, y float64) float64 { return x * y }, 0},
		"SquaredDistance": {[]op{SquaredDistance, squaredDistancePlain}, func(x, y float64) float64 { return (x - y) * (x - y) }, 0},
		"WindowSum":       {[]op{window(WindowSum), window(windowSumPlain)}, func(x, _ float64) float64 { return 0.3 * x }, 2},
	} {
		for trial := range 200 {
			s := Size{Rows: 1 + rng.IntN(3), Width: Lanes * (1 + rng.IntN(20))}
			count, step, pitch, dstPitch := 1+rng.IntN(5), rng.IntN(9), rng.IntN(90), s.Width+rng.IntN(3)
			n := (s.Rows-1)*pitch + (count-1)*step + s.Width
			x, _ := guarded(t, rng, n)
			y, _ := guarded(t, rng, n)
			got, check := guarded(t, rng, (s.Rows-1)*dstPitch+s.Width)
			want := slices.Clone(got)
			for r := range s.Rows {
				for i := range s.Width {
					want[r*dstPitch+i] = c.shift
					for k := range count {
						want[r*dstPitch+i] += c.term(x[r*pitch+i+k*step], y[r*pitch+i+k*step])
					}
				}
			}
			c.ops[trial%2](View{got, dstPitch}, View{x, pitch}, View{y, pitch}, s, count, step)
			check()
			for i := range got {
				if !(math.Abs(got[i]-want[i]) <= 1e-14*(1+math.Abs(want[i]))) {
					t.Fatalf("%s, %+v, %d terms: element %d is %v, want %v", name, s, count, i, got[i], want[i])
				}
			}
		}
	}
}

func TestSpread(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for width := Lanes; width <= 10*Lanes; width += Lanes {
		src, _ := guarded(t, rng, 3*width)
		dst, check := guarded(t, rng, len(src))
		twin, lane := make([]float64, len(src)), rng.IntN(width)
		Spread(dst, src, width, lane)
		spreadPlain(twin, src[lane:], width)
		check()
		for i := range dst {
			if want := src[i/width*width+lane]; dst[i] != want || twin[i] != want {
				t.Fatalf("width %d: element %d is %v and %v, want %v", width, i, dst[i], twin[i], want)
			}
		}
	}
}

func TestExpRoot(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for n := 0; n <= 100*Lanes; n += Lanes {
		v, check := guarded(t, rng, n)
		rate := math.Exp(rng.NormFloat64())
		for i := range v {
			v[i] = math.Pow(700*math.Pow(rng.Float64(), 8)/rate, 2)
		}
		in, twin := slices.Clone(v), slices.Clone(v)
		ExpRoot(v, rate)
		expRootPlain(twin, rate*math.Log2E)
		check()
		for i, got := range v {
			x := rate * math.Sqrt(in[i])
			if want := math.Exp(-x); !(max(math.Abs(got/want-1), math.Abs(twin[i]/want-1)) <= (2+2*x)*0x1p-52) {
				t.Fatalf("exp(−%v) = %v, and %v in the plain twin; want %v", x, got, twin[i], want)
			}
		}
	}
	v := []float64{0, 1e12, 1e300, math.Inf(1)}
	if ExpRoot(v, 1); !slices.Equal(v, []float64{1, 0, 0, 0}) {
		t.Errorf("at the ends of the range: %v, want 1 0 0 0", v)
	}
}

func TestBoundsAreChecked(t *testing.T) {
	v := make([]float64, 8)
	for name, call := range map[string]func(){
		"long window": func() { WindowSum(View{v, 0}, View{v, 0}, Size{1, 8}, 2, 1, 1, 0) },
		"extra row":   func() { Dot(View{v, 8}, View{v, 0}, View{v, 0}, Size{2, 4}, 1, 0) },
		"ragged":      func() { ExpRoot(v[:3], 1) },
		"unequal":     func() { ArcCos(v, v[:4], v, v, 0, 1) },
		"no lane":     func() { Spread(v, v, 4, 4) },
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s: no panic", name)
				}
			}()
			call()
		}()
	}
}

func BenchmarkElementwise(b *testing.B) {
	const n = 1008
	src, g, t, ab, ones := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), slices.Repeat([]float64{1}, n)
	for i := range src {
		src[i] = float64(i) / n
	}
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"ExpRoot", func() { ExpRoot(g, 1) }},
		{"ExpRoot/plain", func() { expRootPlain(g, 1) }},
		{"ArcCos", func() { ArcCos(g, t, t, ab, 0, 1) }},
		{"ArcCos/plain", func() { arcCosPlain(g, t, t, ab, 0, 1) }},
		{"ArcSin", func() { ArcSin(g, t, t, ab) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				copy(g, src)
				copy(ab, ones)
				c.run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/n, "ns/value")
		})
	}
}
