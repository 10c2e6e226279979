package series_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/convspectra/convspectra/pkg/series"
)

// same fails unless got has want's orders and, to a relative tol, its
// coefficients. Coefficients below floor are compared absolutely.
func same(t *testing.T, name string, got, want series.Series, tol, floor float64) {
	t.Helper()
	if !slices.Equal(got.Orders(), want.Orders()) {
		t.Fatalf("%s: orders %v, want %v", name, got.Orders(), want.Orders())
	}
	for n, b := range want.All {
		if a := got.At(n...); !(math.Abs(a-b) <= tol*max(math.Abs(b), floor)) {
			t.Fatalf("%s: coefficient %v = %v, want %v", name, n, a, b)
		}
	}
}

func factorial(n int) float64 { return math.Gamma(float64(n + 1)) }

// random returns a series with a constant term of 1/2 and small, often zero, other terms.
func random(r *rand.Rand, orders []int) series.Series {
	return series.FromFunc(func(n []int) float64 {
		if slices.Max(n) == 0 {
			return 0.5
		}
		return float64(r.IntN(2)) * r.NormFloat64() / 20
	}, orders...)
}

var boxes = [][]int{{0}, {1}, {20}, {4, 11}, {0, 9}, {9, 0}, {3, 0, 4}, {2, 3, 2}, {1, 1, 1, 1}}

func TestMulAgainstDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, box := range boxes {
		a, b := random(r, box), random(r, box)
		want := series.FromFunc(func(n []int) (sum float64) {
			for m, c := range a.All {
				rest := slices.Clone(n)
				for i := range rest {
					rest[i] -= m[i]
				}
				if slices.Min(rest) >= 0 {
					sum += c * b.At(rest...)
				}
			}
			return sum
		}, box...)
		same(t, "product", a.Mul(b), want, 1e-15, 1)
	}
}

func TestIdentities(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	cos := series.FromFunc(func(n []int) float64 {
		return []float64{1, 0, -1, 0}[n[0]%4] / factorial(n[0])
	}, 40)
	for _, box := range boxes {
		for range 10 {
			a, b := random(r, box), random(r, box)
			same(t, "a/b·b", a.Div(b).Mul(b), a, 1e-13, 1)
			same(t, "a+b−b", a.Add(b).Sub(b), a, 1e-15, 1)
			same(t, "√a²", a.Pow(0.5).Pow(2), a, 1e-13, 1)
			same(t, "a^0.3 a^0.7", a.Pow(0.3).Mul(a.Pow(0.7)), a, 1e-13, 1)
			same(t, "(−a)^−2 a³", a.Scale(-1).Pow(-2).Mul(a.Pow(3)), a, 1e-12, 1)
			same(t, "e^(a+b)", a.Add(b).Exp(), a.Exp().Mul(b.Exp()), 1e-13, 1)
			same(t, "cos acos a", cos.Compose(a.Acos()), a, 1e-13, 1)
			same(t, "∫e^a da", a.Exp().Integral(a), a.Exp().AddConst(-math.Exp(0.5)), 1e-13, 1)
		}
	}
}

func TestFunctionsOfASum(t *testing.T) {
	v := series.Variables(30, 0, 40)
	want := series.FromFunc(func(n []int) float64 {
		return math.E * math.Pow(3, float64(n[2])) / factorial(n[0]) / factorial(n[2])
	}, 30, 0, 40)
	same(t, "exp", v[0].Add(v[2].Scale(3)).AddConst(1).Exp(), want, 1e-13, 0)

	// A third variable takes the same sum through the general recurrence.
	acos := func(v []series.Series) series.Series {
		return v[0].Exp().Add(v[1].Pow(2).Scale(2).Exp()).Scale(0.1).Acos()
	}
	fast, general := acos(series.Variables(17, 12, 0)), acos(series.Variables(17, 12, 1))
	same(t, "acos", fast, general.Truncate(17, 12, 0), 1e-13, 0)
}

func TestBranchPoints(t *testing.T) {
	const order = 41
	asin := series.FromFunc(func(n []int) float64 {
		k := n[0] / 2
		return float64(n[0]%2) * factorial(2*k) / math.Pow(4, float64(k)) / math.Pow(factorial(k), 2) / float64(2*k+1)
	}, order)
	s := series.Variables(order)[0]
	same(t, "acos(1−2s²)", s.Pow(2).Scale(-2).AddConst(1).Acos(), asin.Scale(2), 1e-13, 0)
	same(t, "acos(2s²−1)", s.Pow(2).Scale(2).AddConst(-1).Acos(), asin.Scale(-2).AddConst(math.Pi), 1e-13, 0)
	same(t, "acos(1−2s⁴)", s.Pow(4).Scale(-2).AddConst(1).Acos(), asin.Compose(s.Pow(2)).Scale(2), 1e-13, 0)
	same(t, "acos(1)", series.New(1, 0, 0).Acos(), series.New(0, 0, 0), 0, 0)
	same(t, "√(s+s²)²", s.Add(s.Pow(2)).Pow(2).Pow(0.5), s.Add(s.Pow(2)), 1e-15, 1)
	same(t, "(4s²)^1.5", s.Pow(2).Scale(4).Pow(1.5), s.Pow(3).Scale(8), 1e-15, 0)
	same(t, "√0", series.New(0, 0).Pow(0.5), series.New(0, 0), 0, 0)
}

func TestComposeAndEval(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	f := random(r, []int{2, 3})
	a, b := random(r, []int{1, 1, 1}).Truncate(5, 5, 5), random(r, []int{1, 1, 1}).Truncate(5, 6, 5)
	x := []float64{0.3, -0.8, 2}
	got, want := f.Compose(a, b).Eval(x...), f.Eval(a.Eval(x...), b.Eval(x...))
	if math.Abs(got-want) > 1e-14 {
		t.Errorf("composition is %v at %v, want %v", got, x, want)
	}
	if got := series.New(1, 2, 3).Eval(10); got != 321 {
		t.Errorf("1 + 2t + 3t² at 10 is %v", got)
	}
	u := series.Variables(2)[0]
	same(t, "shells", f.Shells(), f.Compose(u, u), 1e-15, 1)
}

func TestOperandsAreNotChanged(t *testing.T) {
	coef := []float64{0.5, 0.25, 0.125}
	a := series.New(coef...)
	coef[0] = 9
	a.Coefficients()[1], a.Orders()[0] = 9, 9
	for _, b := range []series.Series{a.Add(a), a.Mul(a), a.Div(a), a.Scale(2), a.AddConst(1), a.Exp(), a.Pow(0.5), a.Acos(), a.Pow(1.5)} {
		same(t, "operand", a, series.New(0.5, 0.25, 0.125), 0, 0)
		if b.At(0) == a.At(0) {
			t.Errorf("result %v has the operand's constant term", b)
		}
	}
}

func TestPanics(t *testing.T) {
	a, xy := series.New(0, 1, 0), series.Variables(2, 2)
	for name, f := range map[string]func(){
		"no coefficients":    func() { series.New() },
		"zero value":         func() { series.Series{}.Exp() },
		"negative order":     func() { series.Variables(-1) },
		"too many terms":     func() { series.Variables(1<<20, 1<<20) },
		"overflowing order":  func() { series.Variables(math.MaxInt) },
		"index past the box": func() { a.At(3) },
		"too many indices":   func() { a.At(0, 0) },
		"unlike variables":   func() { a.Mul(xy[0]) },
		"1/t":                func() { a.AddConst(1).Div(a) },
		"t^−1":               func() { a.Pow(-1) },
		"√t":                 func() { a.Pow(0.5) },
		"√(t−1)":             func() { a.AddConst(-1).Pow(0.5) },
		"√x²":                func() { xy[0].Pow(2).Pow(0.5) },
		"NaN power":          func() { a.Pow(math.NaN()) },
		"acos(1−t)":          func() { a.Scale(-1).AddConst(1).Acos() },
		"acos(1+t²)":         func() { a.Pow(2).AddConst(1).Acos() },
		"acos(2)":            func() { series.New(2).Acos() },
		"acos(NaN)":          func() { series.New(math.NaN()).Acos() },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if err, _ := recover().(error); !errors.As(err, new(series.Error)) {
					t.Errorf("panic value %v, want a series.Error", err)
				}
			}()
			f()
		})
	}
}

func BenchmarkAcosOfSum(b *testing.B) {
	t := series.Variables(1024, 1024)
	g := func(t series.Series) series.Series { return t.Acos().Scale(-1 / math.Pi).AddConst(1) }
	u := g(t[0]).Add(g(t[1])).Scale(0.5)
	for b.Loop() {
		u.Acos()
	}
}
