package regress

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestDiagnose(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	x, far, y, offset := normal(rng, 300, 8), new(mat.Dense), mat.NewDense(300, 1, nil), new(mat.Dense)
	far.Apply(func(_, _ int, v float64) float64 { return v + 1e7 }, x)
	y.Apply(func(i, _ int, _ float64) float64 { return 1 + math.Sin(x.At(i, 0)) }, y)
	offset.Apply(func(_, _ int, v float64) float64 { return v + 100 }, y)
	for i, c := range []struct {
		k    kernel.Kernel
		x, y mat.Matrix
		want []Cause
	}{
		{kernel.Laplace{Sigma: 4}, x, y, nil},
		{kernel.Laplace{Sigma: 0.02}, x.Slice(0, 300, 0, 1), mat.NewDense(300, 1, nil), nil}, // narrow, on close points
		{kernel.Conv{Filter: 2}, x, y, nil},
		{kernel.NTK{Depth: 3}, x, y, nil},
		{kernel.CNTK{Depth: 5}, x, y, nil}, // its receptive field holds the input
		{kernel.CNTK{Depth: 2, Head: kernel.GAP}, x, y, nil},
		{must(kernel.Parse("ntk[conv(3) relu pool(2) pixel dense]", kernel.Shape{})), x, y, []Cause{Corner}},
		{must(kernel.Parse("ntk[conv(99) relu pixel dense]", kernel.Shape{})), x, y, nil},
		{must(kernel.Parse("ntk[conv(2,pad=circular) relu flatten dense]", kernel.Shape{})), x, y, nil},
		{kernel.Laplace{Sigma: 0.1}, x, y, []Cause{Narrow}},
		{&kernel.Local{Constituent: &kernel.Laplace{Sigma: 0.01}, Filter: 4}, x, offset, []Cause{Narrow}},
		{kernel.Func(kernel.Laplace{Sigma: 0.1}.Eval), x, y, []Cause{Narrow}},
		{kernel.Laplace{Sigma: 1e3, Alpha: 2}, x, y, []Cause{Flat}},
		{kernel.NTK{Depth: 2}, far, y, []Cause{Flat}},
		{kernel.Laplace{Sigma: 4}, x, offset, []Cause{NoIntercept}},
		{kernel.CNTK{Depth: 5, Pad: kernel.ZeroPad}, x, offset, []Cause{Corner, NoIntercept}},
	} {
		var got []Cause
		for _, w := range must(Fit(t.Context(), c.k, c.x, c.y, 1e-6)).Warnings() {
			got = append(got, w.Cause)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("case %d: the causes are %v, want %v", i, got, c.want)
		}
	}
}

// An NTK of one layer is, on opposite points, an even part plus a linear one. So x, −x, y
// and −y on one line span two dimensions, and three such pairs in the plane five.
func TestParallelAndOppositePointsAreSingular(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for trial := range 300 {
		dim, k, rank := 2+rng.IntN(40), kernel.NTK{Depth: 1 + rng.IntN(5)}, 2
		x := normal(rng, 3+rng.IntN(3), dim)
		for i := 1; i < x.RawMatrix().Rows; i++ {
			scale := (0.2 + rng.Float64()) * float64(1-2*(i%2))
			for j := range dim {
				x.Set(i, j, scale*x.At(0, j))
			}
		}
		if trial%2 == 1 {
			x, k, rank = normal(rng, 6, 2), kernel.NTK{Depth: 1}, 5
			for i := range 3 {
				x.SetRow(i+3, []float64{-0.7 * x.At(i, 0), -0.7 * x.At(i, 1)})
			}
		}
		if got := must(Fit(t.Context(), k, x, normal(rng, x.RawMatrix().Rows, 1), 0)).Rank; got != rank {
			t.Errorf("trial %d, %v: the rank is %d, want %d", trial, k, got, rank)
		}
	}
}

func TestTwinsAreLeftOutTogether(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	origin := []int{0, 1, 0, 2, 3, 1, 0, 4} // of each row
	distinct, y, x := normal(rng, 5, 2), normal(rng, len(origin), 2), mat.NewDense(len(origin), 2, nil)
	for i, o := range origin {
		x.SetRow(i, distinct.RawRowView(o))
	}
	gram := must(kernel.Gram(t.Context(), kernel.Laplace{}, x))
	ridge, got, err := ChooseRidge(gram, y)
	if err != nil {
		t.Fatal(err)
	}
	var want float64
	for i := range origin {
		var others, targets []float64
		for j := range origin {
			if origin[j] != origin[i] {
				others, targets = append(others, x.RawRowView(j)...), append(targets, y.RawRowView(j)...)
			}
		}
		n := len(others) / 2
		m := must(Fit(t.Context(), kernel.Laplace{}, mat.NewDense(n, 2, others), mat.NewDense(n, 2, targets), ridge*float64(len(origin))/float64(n)))
		residual := must(m.Predict(t.Context(), x.Slice(i, i+1, 0, 2)))
		residual.Sub(residual, y.Slice(i, i+1, 0, 2))
		want += math.Pow(residual.Norm(2), 2) / float64(2*len(origin))
	}
	if ridge == 0 || math.Abs(got-want) > 1e-10 {
		t.Errorf("at the ridge %v the mean square is %v, and %v by refitting", ridge, got, want)
	}
}

// The fit must return while its work is still held up.
func TestCancellingDoesNotWaitForTheWork(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for _, loo := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		stuck := kernel.Func(func(_, _ []float64) float64 { cancel(); <-release; return 1 })
		var err error
		if x := column(1, 2); loo {
			_, err = FitWith(ctx, stuck, x, x, Settings{LeaveOneOut: true})
		} else {
			_, err = Fit(ctx, stuck, x, x, 0)
		}
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got the error %v", err)
		}
	}
}

// The points that a diagnosis samples miss some of 300 classes.
func TestCentredTargetsNeedNoIntercept(t *testing.T) {
	const n = 300
	x, y := mat.NewDense(n, 1, nil), mat.NewDense(n, n, nil)
	y.Apply(func(_, _ int, _ float64) float64 { return -1.0 / n }, y)
	for i := range n {
		x.Set(i, 0, float64(i))
		y.Set(i, i, 1-1.0/n)
	}
	if warnings := must(Fit(t.Context(), kernel.Laplace{}, x, y, 0)).Warnings(); warnings != nil {
		t.Errorf("got the warnings %v", warnings)
	}
}
