package spectrum

import "math"

// laplace is exp(−(r/σ)^α) on a sphere, where r = 2 sin(θ/2) is the chord.
type laplace struct{ sigma, alpha float64 }

func (laplace) vanishes(int) bool { return false }

func (l laplace) scale() float64 { return min(1, l.sigma) }

func (laplace) roundings() float64 { return 32 }

func (laplace) work(order int) float64 {
	n := float64(order + 1)
	return 200 + 40*n + n*n/4
}

// cusps expands the exponential. The kernel is smooth at t = −1.
func (l laplace) cusps() ([]cusp, error) {
	cusps := make([]cusp, 100)
	c, coefficient := math.Pow(2/l.sigma, l.alpha), 1.0
	for j := range cusps {
		n := float64(j + 1)
		coefficient *= -c / n
		cusps[j] = cusp{power: n * l.alpha / 2, plus: coefficient}
	}
	return cusps, nil
}

func (l laplace) exponent(a angle) float64 {
	return math.Pow(2*math.Sin(a.theta/2)/l.sigma, l.alpha)
}

func (l laplace) at(a angle) float64 { return math.Exp(-l.exponent(a)) }

// coefficients uses K(t + w(1−t)) = exp(−x(1−w)^(α/2)), where x is the exponent at t.
func (l laplace) coefficients(dst []float64, a angle) {
	x := l.exponent(a)
	if x > 1e3+20*float64(len(dst)) {
		clear(dst) // every coefficient underflows
		return
	}
	root := make([]float64, len(dst))
	root[0] = 1
	for j := 1; j < len(root); j++ {
		root[j] = root[j-1] * (float64(j-1) - l.alpha/2) / float64(j)
	}
	expSeries(dst, -x, -x, reversedSlopes(root))
	half := math.Cos(a.theta / 2)
	rescale(dst, half*half)
}
