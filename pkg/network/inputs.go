package network

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// maxWidth is a thousand times the widest network in either paper.
const maxWidth = 1 << 30

// inputs are the two sides of a kernel matrix as one list of points, so that
// each point passes through the network once. The left side is the first n
// points and the right side the last m; for a Gram matrix they coincide.
type inputs struct {
	points [][]float64
	n, m   int
	dim    int

	workers int // the goroutines, and the threads of OpenBLAS, that may work on them
}

func checkWidth(width int) error {
	if width < 1 || width > maxWidth {
		return fmt.Errorf("network: the width must be from 1 to %d, not %d", maxWidth, width)
	}
	return nil
}

// validate checks a network's width, and its architecture as that of its limit.
func validate(width int, limit kernel.Kernel, dim int) error {
	if err := checkWidth(width); err != nil || dim == 0 {
		return err
	}
	_, err := kernel.Resolve(limit, dim)
	return err
}

func newInputs(ctx context.Context, width int, x, y *mat.Dense) (inputs, error) {
	if err := checkWidth(width); err != nil {
		return inputs{}, err
	}
	if x == nil || y == nil || x.IsEmpty() || y.IsEmpty() {
		return inputs{}, errors.New("network: no points")
	}
	n, dim := x.Dims()
	m, other := y.Dims()
	if dim != other {
		return inputs{}, fmt.Errorf("network: x has rows of %d values and y of %d", dim, other)
	}
	if err := finite.Check("network: x", x); err != nil {
		return inputs{}, err
	}
	if err := finite.Check("network: y", y); err != nil {
		return inputs{}, err
	}
	in := inputs{n: n, m: m, dim: dim, workers: parallel.Workers(ctx)}
	for i := range n {
		in.points = append(in.points, x.RawRowView(i))
	}
	if x != y {
		for i := range m {
			in.points = append(in.points, y.RawRowView(i))
		}
	}
	return in, nil
}

func (in inputs) gram() bool { return len(in.points) == in.n }

// checkMemory refuses a job that holds the given number of kernel matrices and
// of other values.
func (in inputs) checkMemory(matrices int, values float64) error {
	what := fmt.Sprintf("the %d×%d kernel matrix of this network", in.n, in.m)
	return memory.Check(what, 8*(float64(matrices)*float64(in.n)*float64(in.m)+values))
}

// sides splits a matrix with a row for each point into its left and right side.
func (in inputs) sides(features *mat.Dense) (left, right mat.Matrix) {
	rows, cols := features.Dims()
	return features.Slice(0, in.n, 0, cols), features.Slice(rows-in.m, rows, 0, cols)
}

// addProducts adds the inner products of the points' features to sum. Of a
// Gram matrix it updates the upper triangle alone.
func (in inputs) addProducts(sum, features *mat.Dense) {
	if in.gram() {
		linalg.RankK(mat.NewSymDense(in.n, sum.RawMatrix().Data), 1, features, 1)
		return
	}
	left, right := in.sides(features)
	linalg.Mul(sum, 1, left, right.T(), 1)
}

// finish scales a sum, fills in a Gram matrix from its upper triangle, and
// reports a result that overflowed.
func (in inputs) finish(sum *mat.Dense, scale float64) (*mat.Dense, error) {
	sum.Scale(scale, sum)
	if in.gram() {
		for i := range in.n {
			for j := range i {
				sum.Set(i, j, sum.At(j, i))
			}
		}
	}
	if err := finite.Check("the kernel matrix", sum); err != nil {
		return nil, fmt.Errorf("network: the inputs or the weights are too large: %w", err)
	}
	return sum, nil
}

// blockColumns returns how many features a point gets in one block of units:
// enough to keep the matrix products at full speed, in about 16 MB if it can.
func (in inputs) blockColumns() int {
	return min(max((2<<20)/len(in.points), 512), 2048)
}

// inParallel shares the points out among the processors, in ranges lo ≤ i < hi.
func (in inputs) inParallel(work func(lo, hi int)) {
	const minShare = 16
	total := len(in.points)
	workers := min(in.workers, total/minShare)
	if workers < 2 {
		work(0, total)
		return
	}
	var group sync.WaitGroup
	for w := range workers {
		group.Go(func() { work(total*w/workers, total*(w+1)/workers) })
	}
	group.Wait()
}

// eval is the Eval method of every network.
func eval(net kernel.Batch, x, y []float64) float64 {
	k, err := net.Cross(context.Background(), mat.NewDense(1, len(x), x), mat.NewDense(1, len(y), y))
	if err != nil {
		panic(err)
	}
	return k.At(0, 0)
}
