package regress

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func normals(rng *rand.Rand, rows, cols int) *mat.Dense {
	x := mat.NewDense(rows, cols, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	return x
}

func TestAFitInStripsInterpolates(t *testing.T) {
	rng := rand.New(rand.NewPCG(31, 1))
	x, y, k := normals(rng, maxSquarePoints+70, 20), normals(rng, maxSquarePoints+70, 2), kernel.Laplace{Sigma: 4}
	ends := 0
	m, err := Fit(t.Context(), k, x, y, 0, kernel.Progress(func(done, total int) {
		if done == total {
			ends++
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	if fitted, err := m.Predict(t.Context(), x); err != nil || !mat.EqualApprox(fitted, y, 1e-10) || ends != 2 {
		t.Errorf("the fit misses its points (%v), or its progress ended %d times", err, ends)
	}

	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Fit(ctx, k, x, y, 0, kernel.Progress(func(done, total int) {
		if done == total {
			cancel()
		}
	})); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled before its factor, a fit gives %v", err)
	}
}

func TestAFitPastTheMemorySaysWhatWouldFit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(16e9 / 64))
	x := mat.NewDense(60000, 1, nil)
	_, err := Fit(t.Context(), kernel.Laplace{}, x, x, 0)
	if err == nil {
		t.Fatal("no error")
	}
	advice := regexp.MustCompile(`needs 14.8 GB .* about (\d+) rows would fit`).FindStringSubmatch(err.Error())
	if advice == nil {
		t.Fatal(err)
	}
	if rows, _ := strconv.Atoi(advice[1]); checkFit(rows, 1) != nil || checkFit(rows*11/10, 1) == nil {
		t.Errorf("%d rows are not about the most that fit", rows)
	}
}
