package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestMeansOverPatches(t *testing.T) { onEachPath(t, testMeansOverPatches) }

func testMeansOverPatches(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 12))
	for range 200 {
		lanes, taps, pairs := Lanes*(1+rng.IntN(20)), []int{0}, make([][4]int, 1+rng.IntN(7))
		for range rng.IntN(6) {
			taps = append(taps, rng.IntN(50))
		}
		table := NewPatches(taps[1:])
		for i := range pairs {
			// The deviations lie past all the patches.
			pairs[i] = [4]int{rng.IntN(50), rng.IntN(50), lanes + 100 + rng.IntN(9), lanes + 100 + rng.IntN(9)}
			table.Append(pairs[i][0], pairs[i][1], pairs[i][2], pairs[i][3])
		}
		x, _ := guarded(t, rng, table.last+lanes)
		y, _ := guarded(t, rng, table.last+lanes)
		for i := lanes + 100; i < len(x); i++ {
			x[i], y[i] = 7+rng.Float64(), 7+rng.Float64()
		}
		for name, c := range map[string]struct {
			mean func(dst, x, y []float64, parameter float64)
			term func(square, dot, s float64) float64
		}{
			"MeanExp":     {table.MeanExp, func(square, _, _ float64) float64 { return math.Exp(-0.3 * square) }},
			"MeanExpRoot": {table.MeanExpRoot, func(square, _, _ float64) float64 { return math.Exp(-0.3 * math.Sqrt(square)) }},
			"MeanTangent": {table.MeanTangent, func(_, dot, s float64) float64 {
				theta := math.Acos((dot + 1) / s)
				return 0.3 * (2*(dot+1)*(1-theta/math.Pi) + s*math.Sin(theta)/math.Pi)
			}},
		} {
			dst, check := guarded(t, rng, lanes)
			c.mean(dst, x, y, 0.3)
			check()
			for l, got := range dst {
				var want float64
				for _, p := range pairs {
					var square, dot float64
					for _, tap := range taps {
						u, v := x[p[0]+tap+l], y[p[1]+tap+l]
						square, dot = square+(u-v)*(u-v), dot+u*v
					}
					want += c.term(square, dot, x[p[2]+l]*y[p[3]+l]) / float64(len(pairs))
				}
				if !(math.Abs(got-want) <= 1e-14*(1+math.Abs(want))) {
					t.Fatalf("%s, %d taps, %d pairs: lane %d is %v, want %v", name, len(taps), len(pairs), l, got, want)
				}
			}
		}
	}
}
