package network

import (
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestResolveChecksNetworks(t *testing.T) {
	for _, c := range []struct {
		k      kernel.Kernel
		phrase string
	}{
		{FC{}, "width"},
		{kernel.Local{Constituent: FC{}, Filter: 2}, "width"},
		{&Conv{Width: 8, Filter: 5}, "does not fit"},
		{Local{Width: 8}, "filter size"},
		{Deep{Width: 8}, "depth"},
	} {
		_, errResolve := kernel.Resolve(c.k, 4)
		_, errGram := kernel.Gram(t.Context(), c.k, mat.NewDense(3, 4, nil))
		_, errDiagonal := kernel.Diagonal(t.Context(), c.k, mat.NewDense(3, 4, nil))
		for _, err := range []error{errResolve, errGram, errDiagonal} {
			if err == nil || !strings.Contains(err.Error(), c.phrase) {
				t.Errorf("%v: got %v, want %q", c.k, err, c.phrase)
			}
		}
	}
}

func TestPointsAreSharedAmongTheGivenWorkers(t *testing.T) {
	x := mat.NewDense(200, 1, nil)
	for _, workers := range []int{1, 5} {
		in, err := newInputs(parallel.WithWorkers(t.Context(), workers), 1, x, x)
		if err != nil {
			t.Fatal(err)
		}
		var shares atomic.Int64
		if in.inParallel(func(int, int) { shares.Add(1) }); shares.Load() != int64(workers) {
			t.Errorf("%d workers took %d shares", workers, shares.Load())
		}
	}
}
