package kernel

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestFourierIsItsSeries(t *testing.T) {
	const cutoff = 3
	k, err := NewFourier(2, cutoff, func(n []int) float64 { return 1 / float64(1+n[0]+10*n[1]) })
	if err != nil {
		t.Fatal(err)
	}
	x, y := []float64{0.3, -7.15}, []float64{0.9, 0.2}
	var want float64
	for a := -cutoff; a <= cutoff; a++ {
		for b := -cutoff; b <= cutoff; b++ {
			u, v := float64(a), float64(b)
			lambda := 1 / (1 + math.Abs(u) + 10*math.Abs(v))
			if got := k.Coefficient([]int{a, b}); got != lambda {
				t.Errorf("λ(%d, %d) = %g, want %g", a, b, got, lambda)
			}
			want += lambda * math.Cos(2*math.Pi*(u*(x[0]-y[0])+v*(x[1]-y[1])))
		}
	}
	if got := k.Eval(x, y); math.Abs(got-want) > 1e-13 {
		t.Errorf("got %g, want %g", got, want)
	}
	if got := k.Coefficient([]int{0, -cutoff - 1}); got != 0 {
		t.Errorf("past the cutoff: got %g", got)
	}
	if other, _ := NewFourier(2, cutoff, func([]int) float64 { return 1 }); other.String() == k.String() {
		t.Errorf("two kernels are both called %v", k)
	}
}

// Σ n⁻⁴ cos 2πnz is a Bernoulli polynomial. A long series must keep its digits
// near z = 0.
func TestFourierLongSeries(t *testing.T) {
	k, err := NewFourier(1, 1<<17, func(n []int) float64 { return math.Pow(float64(max(n[0], 1)), -4) })
	if err != nil {
		t.Fatal(err)
	}
	for _, z := range []float64{0, 1e-6, 0.01, 0.5} {
		want := 1 + 2*math.Pow(math.Pi, 4)/3*(1./30-z*z*(1-z)*(1-z))
		if got := k.Eval([]float64{z}, []float64{0}); math.Abs(got-want) > 1e-14 {
			t.Errorf("z = %g: got %.17g, want %.17g", z, got, want)
		}
	}
}

func TestFourierRefusals(t *testing.T) {
	constant := func(v float64) func([]int) float64 { return func([]int) float64 { return v } }
	build := func(dim, cutoff int, f func([]int) float64) error {
		_, err := NewFourier(dim, cutoff, f)
		return err
	}
	gram := func(c Fourier) error {
		_, err := Gram(t.Context(), Conv{Constituent: c, Filter: 3}, mat.NewDense(2, 5, nil))
		return err
	}
	pair, _ := NewFourier(2, 1, constant(1))
	for phrase, err := range map[string]error{
		"not 0":           build(0, 1, constant(1)),
		"is -1":           build(1, -1, constant(1)),
		"the limit":       build(9, math.MaxInt, constant(1)),
		"a function":      build(1, 1, nil),
		"[0] is NaN":      build(1, 1, constant(math.NaN())),
		"[0 0] is -2":     build(2, 1, constant(-2)),
		"2 values, not 3": gram(pair),
		"NewFourier":      gram(Fourier{}),
	} {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}
