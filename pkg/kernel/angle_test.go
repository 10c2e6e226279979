package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ntkAtAngle follows the angle itself through the layers, by the series of
// κ1(cos θ) = cos θ′ for a small θ, and returns the NTK of two unit vectors.
func ntkAtAngle(theta float64, depth int) float64 {
	tangent := math.Cos(theta)
	for range depth {
		kappa0 := 1 - theta/math.Pi
		cov := kappa0*math.Cos(theta) + math.Sin(theta)/math.Pi
		tangent = kappa0*tangent + cov
		if third := theta / (3 * math.Pi); theta < 2e-3 {
			theta *= 1 - third - third*third/2
		} else {
			theta = math.Acos(cov)
		}
	}
	return tangent
}

func TestNearlyParallelAndOppositeInputs(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for trial := range 600 {
		turn, scale, depth := 1+rng.Float64(), 0.1+rng.Float64(), 1+rng.IntN(3)
		end := turn + math.Pow(10, -3.1-13*rng.Float64())
		theta := end - turn // the angle that is left after rounding
		if trial%2 == 1 {
			theta, scale = math.Pi-theta, -scale
		}
		u, v := []float64{math.Cos(turn), math.Sin(turn)}, []float64{scale * math.Cos(end), scale * math.Sin(end)}
		want := math.Abs(scale) * ntkAtAngle(theta, depth)
		// With all pixels alike, a circular network of any head is the fully connected one.
		x, image := fromRows(u, v), fromRows(append(u, u...), append(v, v...))
		for name, got := range map[string]float64{
			"NTK":  ok(Gram(t.Context(), NTK{depth}, x)).At(0, 1),
			"CNTK": ok(Gram(t.Context(), CNTK{Depth: depth, First: 2, Head: Head(trial % 3), Shape: Shape{Channels: 2}}, image)).At(0, 1),
		} {
			if !(math.Abs(got-want) <= 1e-14) {
				t.Errorf("%s of depth %d at the angle %.17g: off by %.1e", name, depth, theta, got-want)
			}
		}
		if got := (Step{}).Eval(u, v); !(math.Abs(got-(1-theta/math.Pi)) <= 1e-15) {
			t.Errorf("Step at the angle %.17g is %v", theta, got)
		}
	}
}

// A ReLU network without biases is homogeneous, whatever rounding does to a multiple.
func TestMultiplesOfAnInput(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for _, k := range []Kernel{
		NTK{4},
		CNTK{Depth: 3, Head: Trace},
		CNTK{Depth: 3, First: 3, Head: GAP, Pad: ZeroPad, Shape: Shape{Height: 3, Channels: 2}},
	} {
		x := uniform(rng, 6, 24)
		var scaled, want mat.Dense
		scaled.Scale(0.3, x)
		want.Scale(0.3, ok(Gram(t.Context(), k, x)))
		if d := gap(ok(Cross(t.Context(), k, x, &scaled)), &want); !(d <= 1e-13) {
			t.Errorf("%v: off by %.1e", k, d)
		}
	}
	x, pixelwise := uniform(rng, 50, 6), Factorizable{NTK{2}, Step{}}
	for i := range 50 {
		if got := pixelwise.Eval(x.RawRowView(i), floats.ScaleTo(make([]float64, 6), 0.3, x.RawRowView(i))); got != 3 {
			t.Errorf("a product of kernels on parallel pixels is %v", got)
		}
	}
}

func TestBiasNTKOnNearPoints(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	for _, k := range []Kernel{BiasNTK{}, Local{Constituent: BiasNTK{}, Filter: 2, Shape: Shape{Height: 2}}, Conv{Constituent: BiasNTK{}, Filter: 3, Stride: 2}} {
		x := uniform(rng, 12, 6)
		x.Apply(func(i, j int, v float64) float64 { return 1 + float64(j) + v*math.Pow(10, -4-float64(i)) }, x)
		if d := gap(ok(Gram(t.Context(), k, x)), entrywise(k.Eval, x, x)); !(d <= 1e-14) {
			t.Errorf("%v: off by %.1e", k, d)
		}
	}
}
