package regress

import (
	"errors"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestStripsHaveTheTilesOfTheWholeMatrix(t *testing.T) {
	x, k, dir := normals(rand.New(rand.NewPCG(32, 1)), maxSquarePoints+70, 2), kernel.Laplace{}, t.TempDir()
	want, err := kernel.Gram(t.Context(), k, x, kernel.Store(dir, nil))
	if err != nil {
		t.Fatal(err)
	}
	got, err := gramTriangle(t.Context(), k, x, []kernel.Option{kernel.Store(dir, nil)})
	if err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(dir); len(files) != 6 || !mat.Equal(got, want) {
		t.Errorf("the strips differ, or there are %d tiles and not 6", len(files))
	}
}

func TestAShardOfAFitNeedsNoRoomForIt(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(500e6))
	x, k, dir := normals(rand.New(rand.NewPCG(32, 2)), 60000, 1), kernel.Laplace{}, t.TempDir()
	opts := []kernel.Option{kernel.Store(dir, nil), kernel.Shard(0, 59*60/2)}
	_, fit := Fit(t.Context(), k, x, x, 0, opts...)
	_, loo := FitWith(t.Context(), k, x, x, Settings{LeaveOneOut: true}, opts...)
	_, flow := FitFlow(t.Context(), k, x, x, 0, opts...)
	_, posterior := FitWith(t.Context(), k, x, x, Settings{KeepFactor: true}, opts...)
	for _, err := range []error{fit, loo, flow, posterior} {
		if files, _ := os.ReadDir(dir); !errors.Is(err, kernel.ErrShardDone) || len(files) != 1 {
			t.Errorf("%d tiles, and %v", len(files), err)
		}
	}
}
