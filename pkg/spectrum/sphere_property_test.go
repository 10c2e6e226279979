package spectrum

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// The special methods and plain quadrature agree within their errors, for any parameters.
func FuzzSphere(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 1))
	for range 20 {
		f.Add(uint8(rng.IntN(14)), math.Exp(2*rng.NormFloat64()), 2*rng.Float64(), uint8(rng.IntN(30)), uint8(rng.IntN(100)))
	}
	for _, sigma := range []float64{1e-300, 1e-9, 1e9, 1e300} {
		f.Add(uint8(0), sigma, 1.0, uint8(0), uint8(70))
		f.Add(uint8(0), sigma, 2.0, uint8(1), uint8(70))
	}
	f.Add(uint8(0), 1.0, 1e-9, uint8(0), uint8(70))
	f.Fuzz(func(t *testing.T, depth uint8, sigma, alpha float64, extra, degree uint8) {
		var k kernel.DotProduct = kernel.Laplace{Sigma: sigma, Alpha: alpha}
		if depth%2 == 1 {
			k = kernel.NTK{Depth: int(depth%32+1) / 2}
		}
		zeta := 2 + int(extra)
		got, err := Sphere(t.Context(), k, zeta, []int{int(degree)})
		if _, invalid := kernel.Resolve(k, zeta); invalid != nil && err != nil {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if e := got[0]; !(e.Value >= 0 && e.Error >= 0 && e.Error < 1e-9) {
			t.Fatalf("%v: %g ± %g", k, e.Value, e.Error)
		}
		plain := sphereOf(t, kernel.DotFunc(k.At), zeta, int(degree))[0]
		requireHonest(t, k, got[0], plain.Value, plain.Error, anyError)
	})
}

// The trace head's eigenvalue is the mean of the EqNet's over the shifts, and no
// eigenvalue depends on pixels beyond the receptive field.
func TestShiftsOfMultiIndices(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 2))
	for range 8 {
		k := kernel.CNTK{Depth: 1 + rng.IntN(3), Filter: 2}
		zeta, pixels := 2+rng.IntN(5), 3+rng.IntN(3)
		index := make([]int, pixels)
		index[0], index[1+rng.IntN(2)] = rng.IntN(3), rng.IntN(3)
		var shifts [][]int
		var mean, slack float64
		for i := range pixels {
			shifts = append(shifts, slices.Concat(index[i:], index[:i]))
		}
		for _, e := range multisphereOf(t, k, zeta, pixels+7, shifts...) {
			mean, slack = mean+e.Value/float64(pixels), slack+e.Error
		}
		k.Head = kernel.Trace
		for _, e := range multisphereOf(t, k, zeta, pixels, shifts...) {
			requireHonest(t, k, e, mean, slack, 1e-6)
		}
	}
}
