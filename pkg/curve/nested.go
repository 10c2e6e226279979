package curve

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
)

// nested solves (K + pλI)·w = b on the first p points, for any p.
//
// Without a ridge one factor K = UᵀU serves every p, since the leading block of
// U factors the leading block of K and the first p rows of U⁻ᵀ·b depend on no
// others. A ridge shifts the diagonal by an amount that depends on p, and a
// singular K has no factor: then each p is factorised by itself, which for
// sizes in octaves is a seventh more work.
type nested struct {
	factor *mat.TriDense // U, or nil
	half   *mat.Dense    // U⁻ᵀ·b, with factor

	gram     *mat.SymDense // K, without factor
	b        *mat.Dense
	ridge    Ridge
	singular bool // some p has needed the pseudo-inverse
}

// newNested overwrites the matrix that gram gives, and leaves b as it is.
func newNested(gram linalg.Source, b *mat.Dense, ridge Ridge) (*nested, error) {
	k, err := gram()
	if err != nil {
		return nil, err
	}
	if ridge.Lambda == 0 {
		u, err := linalg.Cholesky(k)
		if err == nil {
			half := mat.DenseCopyOf(b)
			linalg.Solve(u, true, half)
			return &nested{factor: u, half: half, b: b}, nil
		}
		if singular := new(linalg.SingularError); !errors.As(err, &singular) {
			return nil, err
		}
		if k, err = gram(); err != nil {
			return nil, err
		}
	}
	return &nested{gram: k, b: b, ridge: ridge}, nil
}

// solve returns w for the first p points.
func (n *nested) solve(ctx context.Context, p int) (*mat.Dense, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if n.factor != nil {
		w := mat.DenseCopyOf(firstRows(n.half, p))
		linalg.Solve(linalg.Leading(n.factor, p), false, w)
		return w, nil
	}
	reclaim(p)
	f, err := linalg.NewSemidefinite(linalg.CopyOf(leadingBlock(n.gram, p)), n.shift(p))
	if err != nil {
		return nil, fmt.Errorf("curve: the student's Gram matrix on %d points: %w", p, err)
	}
	n.singular = n.singular || f.Rank() < p
	return f.Solve(firstRows(n.b, p)), nil
}

// shift returns pλ.
func (n *nested) shift(p int) float64 { return float64(p) * n.ridge.At(float64(p)) }

// solveNested hands visit the solution for each size in turn, and reports
// whether any of them needed the pseudo-inverse.
func solveNested(ctx context.Context, gram linalg.Source, b *mat.Dense, sizes []int, ridge Ridge, visit func(w *mat.Dense)) (singular bool, err error) {
	n, err := newNested(gram, b, ridge)
	if err != nil {
		return false, err
	}
	for _, p := range sizes {
		w, err := n.solve(ctx, p)
		if err != nil {
			return false, err
		}
		visit(w)
	}
	return n.singular, nil
}

func firstRows(a *mat.Dense, p int) *mat.Dense {
	_, columns := a.Dims()
	return a.Slice(0, p, 0, columns).(*mat.Dense)
}

func leadingBlock(a *mat.SymDense, p int) *mat.SymDense { return a.SliceSym(0, p).(*mat.SymDense) }

// reclaim frees dead matrices before one of order p is made. Left alone, the
// collector would let the heap grow to twice what is live.
func reclaim(p int) {
	if p >= 2048 {
		runtime.GC()
	}
}
