package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/sphere"
)

// By the addition theorem, Q_k is the mean of Y(x)·Y(y) over an orthonormal basis.
func TestHarmonicIsTheMeanOverItsBasis(t *testing.T) {
	for _, c := range []struct {
		spec    string
		shape   Shape
		zeta    int
		degrees []int
	}{
		{"harmonic:k=5", Shape{}, 4, []int{5}},
		{"harmonic:k=1:0:2", Shape{Channels: 3}, 3, []int{1, 0, 2, 0}},
		{"harmonic:k=1:0/0:3", Shape{Height: 2, Channels: 2}, 2, []int{1, 0, 0, 0, 3, 0}},
	} {
		k := ok(Parse(c.spec, c.shape))
		if fmt.Sprint(k) != c.spec {
			t.Errorf("%s prints as %v", c.spec, k)
		}
		x := uniform(rand.New(rand.NewPCG(1, 2)), 7, c.zeta*len(c.degrees))
		x.Apply(func(_, _ int, v float64) float64 { return 2*v - 1 }, x)
		unit := mat.DenseCopyOf(x)
		for pixel := range c.degrees {
			for i, u := range directions(x, pixel, c.zeta) {
				copy(unit.RawRowView(i)[pixel*c.zeta:], u)
			}
		}
		basis := ok(sphere.Harmonics(c.zeta, unit, c.degrees...))
		var want mat.SymDense
		want.SymOuterK(1/sphere.Count(c.zeta, c.degrees...), basis)
		if d := max(gap(ok(Gram(t.Context(), k, x)), &want), gap(entrywise(k.Eval, x, x), &want)); !(d < 1e-13) {
			t.Errorf("%s: off by %.1e", c.spec, d)
		}
	}
}

func TestTargetReadsItsPixels(t *testing.T) {
	k := ok(OnPixels(&Target{Pixels: []int{2, 0}, Func: func(x []float64) float64 { return x[0] - 10*x[3] }}, 3, 2))
	x := mat.NewDense(2, 6, []float64{1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 2, 0})
	want := mat.NewDense(2, 2, []float64{225, -30, -30, 4})
	if got := ok(Gram(t.Context(), k, x)); !mat.Equal(got, want) || !mat.Equal(entrywise(k.Eval, x, x), want) {
		t.Errorf("got %v", mat.Formatted(got))
	}
}

func TestBadTargetsAreRefused(t *testing.T) {
	first := func(x []float64) float64 { return x[0] }
	parsed := func(spec string, shape Shape) error {
		k, err := Parse(spec, shape)
		if err == nil {
			_, err = Resolve(k, 12)
		}
		return err
	}
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"k is missing":           parsed("harmonic", Shape{}),
		"a degree for each":      parsed("harmonic:k=1::2", Shape{}),
		"must be from 0":         parsed("harmonic:k=1:-1", Shape{}),
		"longer than the input":  parsed("harmonic:k=1:0:0:0:1", Shape{Channels: 3}),
		"the input is one pixel": parsed("harmonic:k=1:1", Shape{}),
		"2 rows of 3":            parsed("harmonic:k=1/0:0:1", Shape{Height: 2, Channels: 3}),
		"does not fit the shape": parsed("harmonic:k=1/1", Shape{Channels: 3}),
		"degrees 0 and 1":        parsed("harmonic:k=2", Shape{Width: 12}),
		"pixels 0 to 3":          second(OnPixels(Target{Func: first, Pixels: []int{4}}, 4, 3)),
		"twice":                  second(Resolve(Target{Func: first, Pixels: []int{1, 1}}, 4)),
		"function is nil":        second(Resolve(Target{}, 4)),
		"give it a Name":         second(Name(Target{Func: first})),
		"NaN":                    second(Gram(t.Context(), Target{Func: func([]float64) float64 { return math.NaN() }}, mat.NewDense(1, 1, nil))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
