package units

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/layer"
	"github.com/convspectra/convspectra/pkg/series"
)

// Slope returns κ′(ρ) for a series ρ. If that is not a power series, it panics with a series.Error.
// If no coefficient of ρ is negative, no terms cancel.
func (r *Response) Slope(rho series.Series) series.Series {
	if r.Rectifier {
		kappa0 := over(rho.Acos().Scale(-1).AddConst(math.Pi), math.Pi)
		if r == ReLU {
			return kappa0
		}
		return over(kappa0.Scale(r.Kink).AddConst(r.Linear), r.Linear+r.Kink)
	}
	start := Constant(rho)
	if !(math.Abs(start) <= 1) {
		r.refuse("its correlation starts at %v", start)
	}
	// inverseRoot returns 1/√(1−u²), the slope of the arc sine.
	inverseRoot := func(u series.Series) series.Series {
		return flat(u, 1).Div(u.Mul(u).Scale(-1).AddConst(1).Pow(0.5))
	}
	var slopes series.Series // E σ′(u)σ′(v)
	switch a := r.in; r.Func.(type) {
	case layer.Erf:
		slopes = inverseRoot(rho.Scale(a / (a + 0.5))).Scale(2 / math.Pi / (a + 0.5))
	case layer.GELU:
		u := rho.Scale(a / (1 + a))
		w := inverseRoot(u)
		asin := w.Integral(u).AddConst(math.Asin(Constant(u)))
		rest := u.Mul(w).Mul(w.Mul(w).Scale(1 / (1 + a)).AddConst(2)).Scale(1 / (1 + a))
		slopes = asin.Add(rest).Scale(1 / (2 * math.Pi)).AddConst(0.25)
	case layer.Sin:
		if a*(1-math.Abs(start)) > 700 {
			r.refuse("its first terms underflow at a variance of %.3g", a)
		}
		slopes = rho.Scale(a).AddConst(-a).Exp().Add(rho.Scale(-a).AddConst(-a).Exp()).Scale(0.5)
	default:
		slopes = r.fromHermite(rho)
	}
	return slopes.Scale(r.in / r.out)
}

// fromHermite returns E σ′(u)σ′(v) by Mehler's formula. It panics if the truncation would be visible at these orders.
func (r *Response) fromHermite(rho series.Series) series.Series {
	const tolerance = 100 * hermiteNoise
	if !r.expanded() { // a user's closed form takes numbers only
		own := *r
		if err := own.tabulate(); err != nil {
			r.refuse("%v", err)
		}
		r = &own
	}
	p := make([]float64, r.degree()+1)
	var tail float64
	for parity, terms := range r.terms.Terms {
		for i, e := range terms {
			n := 2*i + parity
			if p[n] = float64(n+1) * e * e; r.lumped[parity] && i == len(terms)-1 {
				tail += p[n]
			}
		}
	}
	energy, reach := floats.Sum(p), floats.Norm(rho.Pow(float64(max(0, len(p)-2))).Coefficients(), math.Inf(1))
	if !((tail+hermiteNoise*energy)*reach <= tolerance*energy) {
		r.refuse("its Hermite series of degree %d is too short for these orders", len(p))
	}
	return series.New(p...).Compose(rho)
}

// degree returns the degree of the Hermite series of an expanded response's slope.
func (r *Response) degree() int {
	return max(0, 2*len(r.terms.Terms[0])-2, 2*len(r.terms.Terms[1])-1)
}

func (r *Response) refuse(format string, args ...any) {
	panic(series.Error(fmt.Sprintf("%v: ", r.Func) + fmt.Sprintf(format, args...)))
}

// Products estimates the cost of a response on series, in products of series.
func (r *Response) Products() float64 {
	switch r.Func.(type) {
	case nil, layer.ReLU, layer.Leaky, layer.Abs, layer.Erf, layer.Sin:
		return 5
	case layer.GELU:
		return 9
	}
	if r.expanded() {
		return 20 + float64(r.degree())
	}
	return hermiteDegree
}
