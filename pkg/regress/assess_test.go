package regress

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// waves has a smooth and a quiet target with deterministic noise, on 40 points of which the last repeats the first.
func waves() (x, y *mat.Dense) {
	x, y = mat.NewDense(40, 2, nil), mat.NewDense(40, 2, nil)
	for row := range 40 {
		i, at := float64(row), float64(row%39)
		a, b := math.Sin(1.7*at), math.Cos(2.9*at)
		x.SetRow(row, []float64{a, b})
		y.SetRow(row, []float64{3*math.Sin(2*a) + b + 0.4*math.Sin(11*i*i), a*b + 0.1*math.Cos(7*i*i)})
	}
	return x, y
}

// The values are the log_marginal_likelihood_value_ of scikit-learn 1.9.0's GaussianProcessRegressor, with a free
// ConstantKernel times the fixed kernel, a free WhiteKernel and alpha=0: for each target, and for both together.
func TestEvidenceMatchesScikitLearn(t *testing.T) {
	x, y := waves()
	for alpha, want := range map[float64][3]float64{
		1: {-40.61551793697656, 12.713555385654743, -56.22954976486492},
		2: {-26.86118406846829, 28.01598128914965, -28.5118926835935},
	} {
		gram := must(kernel.Gram(t.Context(), kernel.Laplace{Sigma: 1.5, Alpha: alpha}, x))
		own, shared := must(Assess(gram, y, Settings{LeaveOneOut: true})), must(Assess(gram, y, Settings{Ridge: 1, SharedRidge: true}))
		near(t, "the evidence", column(own.Evidence, shared.Evidence), column(want[0]+want[1], want[2]), 1e-6)
	}
}

func TestEvidenceIsTheLargestDensity(t *testing.T) {
	x, y := waves()
	gram, target := must(kernel.Gram(t.Context(), kernel.Laplace{Alpha: 2}, x)), mat.Col(nil, 0, y)
	best := math.Inf(-1)
	for _, amplitude := range floats.LogSpan(make([]float64, 40), 0.5, 20) {
		for _, noise := range floats.LogSpan(make([]float64, 40), 0.02, 0.3) {
			covariance := mat.NewSymDense(40, nil)
			covariance.ScaleSym(amplitude, gram)
			covariance.AddSym(covariance, mat.NewDiagDense(40, slices.Repeat([]float64{noise}, 40)))
			var lu mat.LU
			var solved mat.VecDense
			if lu.Factorize(covariance); lu.SolveVecTo(&solved, false, y.ColView(0)) == nil {
				logDet, _ := lu.LogDet()
				best = max(best, -(mat.Dot(y.ColView(0), &solved)+logDet+40*math.Log(2*math.Pi))/2)
			}
		}
	}
	// Half a step of the grid is under 0.05 in each logarithm, and the curvature at most 20.
	if got := must(Assess(gram, column(target...), Settings{LeaveOneOut: true})).Evidence; !(best <= got && got < best+0.05) {
		t.Errorf("the evidence is %v, and the best density on a grid %v", got, best)
	}
}

func TestAssessmentIsThatOfSeparateFits(t *testing.T) {
	x, y := waves()
	x, y = linalg.FirstRows(x, 39), linalg.FirstRows(y, 39)
	k := kernel.Laplace{Alpha: 2}
	a := must(Assess(must(kernel.Gram(t.Context(), k, x)), y, Settings{LeaveOneOut: true}))
	losses := func(factor float64) []float64 {
		sums := make([]float64, 39)
		for i := range sums {
			others := slices.Delete(subsample.All(39), i, i+1)
			for j, ridge := range a.Ridges {
				m := must(Fit(t.Context(), k, subsample.Pick(x, others), subsample.Pick(y, others), factor*ridge*39/38))
				sums[i] += math.Pow(must(m.Predict(t.Context(), x.Slice(i, i+1, 0, 2))).At(0, j)-y.At(i, j), 2)
			}
		}
		return sums
	}
	mean, deviation := stat.MeanStdDev(losses(1), nil)
	near(t, "the error and its standard error", column(a.Error, a.StdErr), column(mean, deviation/math.Sqrt(39)), 1e-9)
	for _, factor := range []float64{0.1, 10} {
		if other := stat.Mean(losses(factor), nil); other <= a.Error {
			t.Errorf("%g times the ridges give %v, and they give %v", factor, other, a.Error)
		}
	}
}

// For targets from the kernel's own process, the best Pλ is the variance of the noise.
func TestRidgeFromASampleKeepsTheNoise(t *testing.T) {
	if testing.Short() || !linalg.Native() {
		t.Skip("it diagonalises 2048 points")
	}
	const points, noise = 4200, 0.25
	rng := rand.New(rand.NewPCG(20, 1))
	x, y := normal(rng, points, 400), normal(rng, points, 1)
	y.Scale(math.Sqrt(noise), y)
	linalg.Mul(y, 1.0/20, x, normal(rng, 400, 1), 1)
	x.Scale(1.0/20, x)
	gram := mat.NewSymDense(points, nil)
	linalg.RankK(gram, 1, x, 0)
	// The sample's own λ would add over twice as much.
	if shift := points * must(Assess(gram, y, Settings{LeaveOneOut: true})).Ridges[0]; !(shift > noise/1.6 && shift < 1.6*noise) {
		t.Errorf("the ridge adds %v to the diagonal, and the noise is %v", shift, noise)
	}
}

func TestUncertaintyOfAGaussianProcess(t *testing.T) {
	const train, test, fields, amplitude, noise = 150, 100, 40, 9.0, 0.04
	rng, k := rand.New(rand.NewPCG(20, 2)), kernel.Laplace{Sigma: 2}
	x := normal(rng, train+test, 2)
	f := must(Field(rng, must(kernel.Gram(t.Context(), k, x)), fields))
	y := normal(rng, train+test, fields)
	y.Apply(func(i, j int, e float64) float64 { return math.Sqrt(amplitude) * (f.At(i, j) + math.Sqrt(noise)*e) }, y)
	m, z := must(Fit(t.Context(), k, linalg.FirstRows(x, train), linalg.FirstRows(y, train), noise/train)), x.Slice(train, train+test, 0, 2)
	predicted, u := must(m.Predict(t.Context(), z)), must(m.Uncertainty(t.Context(), z))
	var squares, held float64
	for j := range fields {
		variance, width := u.Variance(j), must(u.HalfWidth(j, 0.8))
		for i := range test {
			squares += math.Pow(predicted.At(i, j)-math.Sqrt(amplitude)*f.At(train+i, j), 2) / variance[i] / (test * fields)
			if math.Abs(predicted.At(i, j)-y.At(train+i, j)) <= width[i] {
				held += 1.0 / (test * fields)
			}
		}
	}
	// 4000 correlated errors and 6000 residuals give standard errors of about 0.035 and 0.01.
	if math.Abs(squares-1) > 0.12 || math.Abs(held-0.8) > 0.03 {
		t.Errorf("the squared errors are %v times the variances, and the 80%% intervals hold %v", squares, held)
	}
}
