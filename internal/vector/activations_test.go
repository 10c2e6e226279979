package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// checkActivation compares both twins, with and without a tangent, with the formula at
// the covariance 2·cos θ and s = 2. The formula gives the covariance, the slope, and the tolerance of each.
func checkActivation(t *testing.T, twins [2]func(g, t, old, s []float64), formula func(c, theta float64) (want, tolerance [2]float64)) {
	t.Helper()
	rng := rand.New(rand.NewPCG(4, 4))
	for n := 0; n <= 100*Lanes; n += Lanes {
		for _, apply := range twins {
			g, checkG := guarded(t, rng, n)
			tangent, checkT := guarded(t, rng, n)
			for i := range g {
				g[i] = 2 * math.Cos(math.Pi*rng.Float64()) * math.Pow(1e-9, float64(i%5/4))
			}
			c, before, alone := slices.Clone(g), slices.Clone(tangent), slices.Clone(g)
			apply(g, tangent, tangent, slices.Repeat([]float64{2}, n))
			apply(alone, nil, nil, slices.Repeat([]float64{2}, n))
			checkG()
			checkT()
			for i, c := range c {
				want, tolerance := formula(c, math.Atan2(math.Sqrt((2-c)*(2+c)), c))
				if !(math.Abs(g[i]-want[0]) <= tolerance[0]) || alone[i] != g[i] ||
					!(math.Abs(tangent[i]-want[1]*before[i]-want[0]) <= tolerance[0]+tolerance[1]*math.Abs(before[i])) {
					t.Fatalf("c = %v, t = %v: %v (%v alone) and %v; want %v", c, before[i], g[i], alone[i], tangent[i], want)
				}
			}
		}
	}
}

func TestArcCos(t *testing.T) {
	for _, f := range [][2]float64{{0, 1}, {0.2, 0.32}, {-1, 2}} {
		linear, kink := f[0], f[1]
		checkActivation(t, [2]func(g, t, old, s []float64){
			func(g, t, old, s []float64) { ArcCos(g, t, old, s, linear, kink) },
			func(g, t, old, s []float64) { arcCosPlain(g, t, old, s, linear, kink) },
		}, func(c, theta float64) (want, tolerance [2]float64) {
			slope := linear + kink*(1-theta/math.Pi)
			return [2]float64{c*slope + 2*kink*math.Sin(theta)/math.Pi, slope}, [2]float64{2e-15, 1e-15}
		})
	}
}

func TestArcSin(t *testing.T) {
	checkActivation(t, [2]func(g, t, old, s []float64){ArcSin, arcSinPlain}, func(c, _ float64) (want, tolerance [2]float64) {
		root := math.Sqrt((2 - c) * (2 + c))
		want = [2]float64{2 / math.Pi * math.Atan2(c, root), 2 / math.Pi / root}
		return want, [2]float64{1e-15 * math.Abs(want[0]), 1e-15 * want[1]}
	})
}

func TestArcCosIsExactAtTheEnds(t *testing.T) {
	for _, apply := range []func(g, t, old, s []float64, linear, kink float64){ArcCos, arcCosPlain} {
		for _, a := range []float64{3, 0.1, 7e-30, 1.7e40} {
			// Identical, opposite, zero, and a cosine one ulp above 1.
			up, s := math.Nextafter(a, math.Inf(1)), math.Sqrt(a)*math.Sqrt(a)
			g, tangent := []float64{a, -a, 0, up}, []float64{a, a, 0, 0}
			apply(g, tangent, tangent, []float64{s, s, 0, s}, 0, 1)
			if !slices.Equal(g, []float64{a, 0, 0, up}) || !slices.Equal(tangent, []float64{2 * a, 0, 0, up}) {
				t.Errorf("variance %v: g = %v, t = %v", a, g, tangent)
			}
		}
	}
}

func TestPairedSeries(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for trial := range 200 {
		n, terms, step := Lanes*(1+rng.IntN(12)), 1+rng.IntN(6), rng.IntN(30)
		size := n + (terms-1)*step
		x, _ := guarded(t, rng, size)
		y, _ := guarded(t, rng, size)
		u, _ := guarded(t, rng, n)
		value, checkValue := guarded(t, rng, n)
		slope, checkSlope := guarded(t, rng, n)
		[]func(value, slope, u, x, y []float64, terms, step int){PairedSeries, pairedSeriesPlain}[trial%2](
			value, slope, u, x, y, terms, step)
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
