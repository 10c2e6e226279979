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

func TestStridedSums(t *testing.T) { onEachPath(t, testStridedSums) }

func testStridedSums(t *testing.T) {
	type op func(dst, x, y View, s Size, count, step int)
	window := func(dst, x, _ View, s Size, count, step int) { WindowSum(dst, x, s, count, step, 0.3, 2) }
	rng := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		op    op
		term  func(x, y float64) float64
		shift float64
	}{
		"Dot":             {Dot, func(x, y float64) float64 { return x * y }, 0},
		"SquaredDistance": {SquaredDistance, func(x, y float64) float64 { return (x - y) * (x - y) }, 0},
		"WindowSum":       {window, func(x, _ float64) float64 { return 0.3 * x }, 2},
	} {
		for range 200 {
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
			c.op(View{got, dstPitch}, View{x, pitch}, View{y, pitch}, s, count, step)
			check()
			for i := range got {
				if !(math.Abs(got[i]-want[i]) <= 1e-14*(1+math.Abs(want[i]))) {
					t.Fatalf("%s, %+v, %d terms: element %d is %v, want %v", name, s, count, i, got[i], want[i])
				}
			}
		}
	}
}

func TestSpread(t *testing.T) { onEachPath(t, testSpread) }

func testSpread(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for width := Lanes; width <= 10*Lanes; width += Lanes {
		src, _ := guarded(t, rng, 3*width)
		dst, check := guarded(t, rng, len(src))
		lane := rng.IntN(width)
		Spread(dst, src, width, lane)
		check()
		for i := range dst {
			if want := src[i/width*width+lane]; dst[i] != want {
				t.Fatalf("width %d: element %d is %v, want %v", width, i, dst[i], want)
			}
		}
	}
}

func TestExponentials(t *testing.T) { onEachPath(t, testExponentials) }

func testExponentials(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for n := 0; n <= 100*Lanes; n += Lanes {
		rate := math.Exp(rng.NormFloat64())
		for power, apply := range map[float64]func([]float64, float64){1: Exp, 2: ExpRoot} {
			v, check := guarded(t, rng, n)
			for i := range v {
				v[i] = math.Pow(700*math.Pow(float64(i*37%101)/101, 8)/rate, power)
			}
			in := slices.Clone(v)
			apply(v, rate)
			check()
			for i, got := range v {
				x := rate * math.Pow(in[i], 1/power)
				if want := math.Exp(-x); !(math.Abs(got/want-1) <= (2+2*x)*0x1p-52) {
					t.Fatalf("exp(−%v) = %v, want %v", x, got, want)
				}
			}
		}
	}
	for _, rate := range []float64{1, 0.3, 1e-5, 77} {
		v := slices.Repeat([]float64{0, 1e30, 1e300, math.Inf(1)}, 2)
		if ExpRoot(v, rate); !slices.Equal(v[:4], []float64{1, 0, 0, 0}) {
			t.Errorf("rate %v, at the ends of the range: %v, want 1 0 0 0", rate, v)
		}
	}
	v := slices.Repeat([]float64{math.NaN()}, Lanes)
	if Exp(v, 1); !math.IsNaN(v[0]) {
		t.Errorf("a NaN became %v", v[0])
	}
}

func TestBoundsAreChecked(t *testing.T) {
	n := 2 * Lanes
	v := make([]float64, n)
	for name, call := range map[string]func(){
		"long window":  func() { WindowSum(View{v, 0}, View{v, 0}, Size{1, n}, 2, 1, 1, 0) },
		"extra row":    func() { Dot(View{v, n}, View{v, 0}, View{v, 0}, Size{2, Lanes}, 1, 0) },
		"ragged":       func() { ExpRoot(v[:Lanes+1], 1) },
		"short T":      func() { Activation{}.Apply(Pairs{G: v, T: v[:Lanes], Old: v, X: v, Y: v}, Size{1, n}) },
		"short pixels": func() { Activation{Function: GELU}.Apply(Pairs{G: v, X: v, Y: v, Step: Lanes}, Size{1, Lanes}) },
		"short zeros":  func() { Box(v, Boxes{G: v, Zeros: v[:Lanes]}, Size{1, n}) },
		"no lane":      func() { Spread(v, v, Lanes, Lanes) },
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
