package sphere_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/sphere"
)

var rules = map[string]func(zeta, n int) sphere.Rule{"angle": sphere.AngleRule, "Gauss": sphere.GaussRule}

func TestRulesAreWellFormed(t *testing.T) {
	for name, rule := range rules {
		for _, zeta := range []int{2, 3, 10, 3072, 1e6} {
			for _, n := range []int{1, 2, 7, 64, 1001} {
				r := rule(zeta, n)
				if sum := floats.SumCompensated(r.Weight); !within(sum, 1, 1e-15) || slices.Min(r.Weight) < 0 || !slices.IsSorted(r.Dot) {
					t.Errorf("%s(%d,%d): weights sum to %v, or are negative, or the nodes are out of order", name, zeta, n, sum)
				}
				for i, dot := range r.Dot {
					if dot != -r.Dot[n-1-i] || r.Weight[i] != r.Weight[n-1-i] || !within(math.Cos(r.Angle[i]), dot, 1e-15) {
						t.Fatalf("%s(%d,%d): node %d has no mirror image, or the wrong angle", name, zeta, n, i)
					}
				}
			}
		}
	}
}

func TestRulesGiveOrthogonality(t *testing.T) {
	const degree = 30
	for _, zeta := range []int{2, 3, 4, 10, 100, 3072} {
		for name, r := range map[string]sphere.Rule{"angle": sphere.AngleRule(zeta, 2*degree+20), "Gauss": sphere.GaussRule(zeta, degree+1)} {
			for j := range degree + 1 {
				for k := range j + 1 {
					got := r.Mean(func(t float64) float64 { return sphere.Gegenbauer(zeta, j, t) * sphere.Gegenbauer(zeta, k, t) })
					got *= math.Sqrt(sphere.Count(zeta, j, k))
					if j == k {
						got--
					}
					if !within(got, 0, 1e-13) {
						t.Errorf("%s, ζ=%d: degrees %d and %d are off by %v", name, zeta, j, k, got)
					}
				}
			}
		}
	}
}

func TestGaussRuleMonomials(t *testing.T) {
	for _, row := range loadReference(t).Monomials {
		got := sphere.GaussRule(row.Zeta, (row.N+row.K)/2+1).Mean(func(t float64) float64 {
			return math.Pow(t, float64(row.N)) * sphere.Gegenbauer(row.Zeta, row.K, t)
		})
		// The power multiplies the rounding of the nodes by its exponent.
		if !within(got, row.Mu, 2e-16*float64(row.N+row.K+2)) {
			t.Errorf("ζ=%d: E[t^%d Q_%d] = %v, want %v", row.Zeta, row.N, row.K, got, row.Mu)
		}
	}
}

func TestAngleRuleLaplacian(t *testing.T) {
	for _, row := range loadReference(t).Laplace {
		for i, k := range row.K {
			r := sphere.AngleRule(row.Zeta, k+24)
			var got float64
			for j, angle := range r.Angle {
				got += r.Weight[j] * math.Exp(-2*math.Sin(angle/2)) * sphere.Gegenbauer(row.Zeta, k, r.Dot[j])
			}
			// Rounding is relative to the integrand, whose size is 1/√N.
			if !within(got, row.Mu[i], 4e-15/math.Sqrt(sphere.Count(row.Zeta, k))) {
				t.Errorf("ζ=%d: eigenvalue %d is %v, want %v", row.Zeta, k, got, row.Mu[i])
			}
		}
	}
}

func TestAngleRuleInHighDimension(t *testing.T) {
	// The odd part of κ1 is t/2, so its first eigenvalue is E[t²]/2.
	for _, zeta := range []int{2, 3, 100, 3072, 150528} {
		got := sphere.AngleRule(zeta, 20).Mean(func(t float64) float64 {
			return t * (t*(math.Pi-math.Acos(t)) + math.Sqrt(1-t*t)) / math.Pi
		})
		if want := 0.5 / float64(zeta); !within(got, want, 1e-13*want) {
			t.Errorf("ζ=%d: got %v, want %v", zeta, got, want)
		}
	}
}

func TestMultiMean(t *testing.T) {
	// E[t²] = 1/5 and E[t⁴] = 3/35 for ζ = 5.
	got := sphere.GaussRule(5, 3).MultiMean(3, func(t []float64) float64 {
		return (t[0] + t[1]) * (t[0] + t[1]) * math.Pow(t[2], 4)
	})
	if want := 2.0 / 5 * 3 / 35; !within(got, want, 1e-16) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkAngleRule(b *testing.B) {
	for b.Loop() {
		sphere.AngleRule(3, 200)
	}
}
