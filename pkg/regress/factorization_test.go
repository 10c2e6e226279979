package regress

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// pseudoSolve returns a⁺·y by gonum's singular value decomposition.
func pseudoSolve(a, y mat.Matrix) *mat.Dense {
	var svd mat.SVD
	svd.Factorize(a, mat.SVDThin)
	var w mat.Dense
	svd.SolveTo(&w, y, svd.Rank(1e-10))
	return &w
}

// eachSystem calls f with a regular, a singular and a ridged system on 12 points.
func eachSystem(t *testing.T, f func(fac *Factorization, a *mat.SymDense, y *mat.Dense)) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct {
		features, rank int
		ridge          float64
	}{{30, 12, 0}, {5, 5, 0}, {5, 12, 0.1}} {
		var a mat.SymDense
		a.SymOuterK(1, normal(rng, 12, c.features))
		fac := must(Factorize(&a, c.ridge))
		if fac.Rank() != c.rank || fac.Singular() != (c.rank < 12) {
			t.Errorf("%+v: the rank is %d", c, fac.Rank())
		}
		for i := range 12 {
			a.SetSym(i, i, a.At(i, i)+12*c.ridge)
		}
		f(fac, &a, normal(rng, 12, 2))
	}
}

func TestLeadingBlocksSolveTheSmallerSystems(t *testing.T) {
	eachSystem(t, func(f *Factorization, a *mat.SymDense, y *mat.Dense) {
		nested := must(f.Nested(y))
		for _, p := range []int{1, 4, 9, 12} {
			first := y.Slice(0, p, 0, 2)
			want := pseudoSolve(a.SliceSym(0, p), first)
			near(t, "Leading", must(must(f.Leading(p)).Solve(first)), want, 1e-10)
			near(t, "Nested", must(nested.Solve(p)), want, 1e-10)
			var explained mat.Dense
			explained.Mul(first.T(), want)
			near(t, "Variance", column(must(nested.Variance(p, []float64{7, 8}))...), column(7-explained.At(0, 0), 8-explained.At(1, 1)), 1e-10)
		}
	})
}

func TestFilterAndRoot(t *testing.T) {
	eachSystem(t, func(f *Factorization, a *mat.SymDense, y *mat.Dense) {
		var decay, want, product mat.Dense
		decay.Scale(-0.1, a)
		decay.Exp(mat.DenseCopyOf(&decay))
		want.Mul(&decay, y)
		want.Sub(y, &want)
		near(t, "Filter", must(f.apply(y, func(v float64) float64 { return -math.Expm1(-0.1 * v) }, nil)), &want, 1e-11)

		identity := mat.NewDiagDense(12, nil)
		for i := range 12 {
			identity.SetDiag(i, 1)
		}
		root := must(f.Root(identity))
		product.Mul(root, root.T())
		near(t, "Root", &product, a, 1e-11)
	})
}

func TestFactorizationRefusals(t *testing.T) {
	eachSystem(t, func(f *Factorization, a *mat.SymDense, y *mat.Dense) {
		nested := must(f.Nested(y))
		failure := func(_ any, err error) error { return err }
		for i, err := range []error{
			failure(Factorize(nil, 0)),
			failure(Factorize(a, -1)),
			failure(FactorizeFunc(func() (*mat.SymDense, error) { return nil, nil }, 0)),
			failure(f.Leading(0)),
			failure(f.Leading(13)),
			failure(f.Solve(column(1, 2))),
			failure(f.apply(y, func(float64) float64 { return math.NaN() }, nil)),
			failure(f.Nested(nil)),
			failure(nested.Solve(13)),
			failure(nested.Variance(3, []float64{1})),
		} {
			if err == nil {
				t.Errorf("call %d is not refused", i)
			}
		}
	})
}
