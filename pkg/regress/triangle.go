package regress

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
)

const (
	// Up to this many points, a Gram matrix is one square.
	maxSquarePoints = 2048
	// stripRows is enough for products at the full rate of the BLAS. It is a multiple of the
	// side of every tile, so the strips have the tiles of the whole matrix.
	stripRows = 1024
)

// fitBytes returns the memory of a fit: the triangle, the model's copy of the inputs, and room to work.
func fitBytes(points, dim float64) float64 {
	const working = 128 << 20
	if points <= maxSquarePoints {
		return 8 * points * (points + dim)
	}
	return 4*points*(points+stripRows) + 8*points*dim + working
}

// checkFit refuses a fit that would not fit in memory, and says what would.
func checkFit(points, dim int) error {
	err := memory.Check(fmt.Sprintf("regress: a fit of %d points", points), fitBytes(float64(points), float64(dim)))
	if err == nil {
		return nil
	}
	// Round down, so that the advice survives a small change in what is free.
	room, fewer := 0.98*memory.Available(), float64(points)
	for fewer > 0 && fitBytes(fewer, float64(dim)) > room {
		unit := math.Pow(10, max(0, math.Floor(math.Log10(fewer-0.5))-1))
		fewer = unit * (math.Ceil(fewer/unit) - 1)
	}
	return fmt.Errorf("%w; about %.0f rows would fit", err, fewer)
}

// computeShard does the share of the Gram matrix that a [kernel.Shard] asks for, and returns
// [kernel.ErrShardDone]. That takes none of a fit's memory. With no shard it does nothing.
func computeShard(ctx context.Context, k kernel.Kernel, x mat.Matrix, opts []kernel.Option) (err error) {
	if matrix.Apply(opts...).Sharded() {
		_, err = kernel.Gram(ctx, k, x, opts...)
	}
	return err
}

// gramTriangle returns the Gram matrix of x in half the memory of [kernel.Gram], with the same values.
func gramTriangle(ctx context.Context, k kernel.Kernel, x *mat.Dense, opts []kernel.Option) (*linalg.Triangle, error) {
	points, dim := x.Dims()
	if points <= maxSquarePoints {
		return asTriangle(kernel.Gram(ctx, k, x, opts...))
	}
	if err := finite.Check("kernel: x", x); err != nil {
		return nil, err
	}
	t, report := new(linalg.Triangle), matrix.Apply(opts...).Progress
	finished, total := 0, points*(points+1)/2
	next := func(top, left, entries int) []kernel.Option {
		before := finished
		finished += entries
		place := func(s *matrix.Settings) { s.Top, s.Left = top, left }
		return append(slices.Clip(opts), place, kernel.Progress(func(done, of int) {
			report(before+int(float64(entries)*(float64(done)/float64(of))), total)
		}))
	}
	for top := 0; top < points; top += stripRows {
		memory.Reclaim(points)
		end := min(top+stripRows, points)
		own := x.Slice(top, end, 0, dim)
		diagonal, err := kernel.Gram(ctx, k, own, next(top, top, (end-top)*(end-top+1)/2)...)
		if err != nil {
			return nil, err
		}
		var rest *mat.Dense
		if end < points {
			if rest, err = kernel.Cross(ctx, k, own, x.Slice(end, points, 0, dim), next(top, end, (end-top)*(points-end))...); err != nil {
				return nil, err
			}
		}
		t.Append(diagonal, rest)
	}
	return t, nil
}

// asTriangle wraps the result of a function that returns a Gram matrix.
func asTriangle(a *mat.SymDense, err error) (*linalg.Triangle, error) {
	if err != nil {
		return nil, err
	}
	if a == nil || a.IsEmpty() {
		return nil, errNoPoints
	}
	return linalg.Whole(a), nil
}
