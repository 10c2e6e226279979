package kernel

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestMedianDistance(t *testing.T) {
	x := fromRows([]float64{0, 10, 5}, []float64{1, 13, 5})
	line := uniform(rand.New(rand.NewPCG(1, 1)), 2000, 1)
	for _, c := range []struct {
		k         Kernel
		x         mat.Matrix
		want, tol float64
	}{
		{Laplace{}, x, math.Sqrt(10), 1e-15},
		{Local{Filter: 1}, x, 2, 0}, // of 1 and 3, without the equal patches
		{Conv{Filter: 1}, x, 5, 0},  // of 1, 3, 4, 5, 5, 8, 9, 13
		{Periodic{}, fromRows([]float64{0.05}, []float64{0.95}), 0.1, 1e-15},
		{Chordal{}, fromRows([]float64{0}, []float64{0.5}), 1 / math.Pi, 1e-15},
		{Laplace{}, fromRows([]float64{1}, []float64{1}), 0, 0},
		{Laplace{}, line, 1 - 1/math.Sqrt2, 0.025}, // four standard errors
	} {
		if got := ok(MedianDistance(c.k, c.x)); !(math.Abs(got-c.want) <= c.tol) {
			t.Errorf("%v: got %v, want %v", c.k, got, c.want)
		}
	}
	if k := ok(ParseFor("fc:sigma=auto,alpha=2", Shape{}, x)); k != (Laplace{3.16, 2}) {
		t.Errorf("sigma=auto gives %v", k)
	}
	if _, err := Parse("fc:sigma=auto", Shape{}); !errors.Is(err, ErrNeedsInputs) {
		t.Errorf("without inputs, the error is %v", err)
	}
	for spec, x := range map[string]mat.Matrix{"fc:c=ntk,sigma=auto": x, "local:s=4,sigma=auto": x, "fc:sigma=auto": fromRows([]float64{1})} {
		if k, err := ParseFor(spec, Shape{}, x); err == nil {
			t.Errorf("%s gives %v", spec, k)
		}
	}
}

func TestCrossBlocks(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	x, y := uniform(rng, 300, 1), uniform(rng, 40000, 1)
	next, blocks, last := 0, 0, 0
	err := CrossBlocks(t.Context(), Laplace{}, x, y, func(top int, block *mat.Dense) {
		if want := (Laplace{}).Eval(x.RawRowView(top+1), y.RawRowView(7)); top != next || math.Abs(block.At(1, 7)-want) > 1e-15 {
			t.Errorf("the block at row %d, after %d rows, holds %v for %v", top, next, block.At(1, 7), want)
		}
		next, blocks = next+block.RawMatrix().Rows, blocks+1
	}, Progress(func(done, total int) {
		if done < last || total != 300 {
			t.Errorf("progress goes from %d to %d of %d", last, done, total)
		}
		last = done
	}))
	if err != nil || next != 300 || last != 300 || blocks < 2 {
		t.Errorf("%d blocks of %d rows, progress %d, error %v", blocks, next, last, err)
	}
}
