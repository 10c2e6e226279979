package linalg

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
)

// epsilon is the spacing of float64 values at 1.
const epsilon = 0x1p-52

// SingularError reports a matrix that is not positive definite to working
// precision.
type SingularError struct {
	// Row, counted from 1, is the first at which the factorisation broke down.
	Row int
}

func (e *SingularError) Error() string {
	return fmt.Sprintf("the matrix is not positive definite to working precision, from row %d", e.Row)
}

// A Factor is the upper triangular U of A = UᵀU.
type Factor struct{ u *Triangle }

// Cholesky overwrites a with its Cholesky factor, as [Triangle.Factorize] does.
func Cholesky(a *mat.SymDense) (*Factor, error) {
	return Whole(a).Factorize(context.Background(), func(int, int) {})
}

// Factorize overwrites t with its Cholesky factor. If t has several strips, it reports its
// progress, and stops between two products once ctx is done.
//
// Rounding can leave a small positive pivot in a singular matrix, so a pivot
// that has cancelled to n·ε of its diagonal entry counts as zero. After a
// [*SingularError] the contents of t are lost.
func (t *Triangle) Factorize(ctx context.Context, progress func(done, total int)) (*Factor, error) {
	if err := checkFinite(t); err != nil {
		return nil, err
	}
	floor := make([]float64, t.n)
	for i := range floor {
		floor[i] = math.Sqrt(float64(t.n) * epsilon * math.Abs(t.At(i, i)))
	}
	for k, s := range t.strips {
		d := s.diagonal.RawSymmetric()
		valid := current().potrf(d.N, d.Data, d.Stride)
		for i := range d.N {
			if i >= valid || !(s.diagonal.At(i, i) > floor[s.top+i]) {
				return nil, &SingularError{Row: s.top + i + 1}
			}
		}
		if s.rest == nil {
			break
		}
		s.solve(blas.Trans, s.rest)
		const parts = 10000
		progress(parts-int(parts*math.Pow(float64(t.n-s.top)/float64(t.n), 3)), parts)
		for _, below := range t.strips[k+1:] {
			above := columns(s.rest, below.top-s.end(), below.end()-s.end())
			if RankK(below.diagonal, -1, above.T(), 1); below.rest != nil {
				Mul(below.rest, -1, above.T(), columns(s.rest, below.end()-s.end(), t.n-s.end()), 1)
			} else if k == len(t.strips)-2 {
				progress(parts, parts)
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
	}
	return &Factor{t}, nil
}

// solve overwrites b with U⁻¹·b or U⁻ᵀ·b, where U is the upper triangle of the strip's diagonal block.
func (s strip) solve(op blas.Transpose, b *mat.Dense) {
	d, g := s.diagonal.RawSymmetric(), b.RawMatrix()
	current().Dtrsm(blas.Left, blas.Upper, op, blas.NonUnit, g.Rows, g.Cols, 1, d.Data, d.Stride, g.Data, g.Stride)
}

// Order returns the number of rows.
func (f *Factor) Order() int { return f.u.n }

// LeastEigenvalue estimates the smallest eigenvalue of UᵀU from above, by
// inverse iteration. The pivots alone can miss a singular matrix, when earlier
// small pivots have magnified the rounding in a later one.
func (f *Factor) LeastEigenvalue() float64 {
	v := make([]float64, f.u.n)
	for i := range v {
		v[i] = math.Sin(float64(i+1) * float64(i+1))
	}
	// For one vector these loops are several times faster than Solve, which packs U.
	forward := func() {
		for i := range v {
			near, far := f.u.row(i)
			v[i] /= near[0]
			floats.AddScaled(v[i+1:i+len(near)], -v[i], near[1:])
			floats.AddScaled(v[i+len(near):], -v[i], far)
		}
	}
	forward()
	for i := len(v) - 1; i >= 0; i-- {
		near, far := f.u.row(i)
		v[i] = (v[i] - floats.Dot(near[1:], v[i+1:i+len(near)]) - floats.Dot(far, v[i+len(near):])) / near[0]
	}
	floats.Scale(1/floats.Norm(v, 2), v)
	forward()
	norm := floats.Norm(v, 2)
	return 1 / (norm * norm)
}

// Leading returns the factor of A's leading n×n block, which shares f's storage.
func (f *Factor) Leading(n int) *Factor { return &Factor{f.u.leading(n)} }

// Solve overwrites b with U⁻¹·b, or with U⁻ᵀ·b if transposed is set. A⁻¹·b is the
// transposed solve followed by the plain one.
func (f *Factor) Solve(transposed bool, b *mat.Dense) {
	f.sweep(b, !transposed, func(s strip, own, later *mat.Dense) {
		if transposed {
			if s.solve(blas.Trans, own); later != nil {
				Mul(later, -1, s.rest.T(), own, 1)
			}
			return
		}
		if later != nil {
			Mul(own, -1, s.rest, later, 1)
		}
		s.solve(blas.NoTrans, own)
	})
}

// TransposeMul overwrites b with Uᵀ·b.
func (f *Factor) TransposeMul(b *mat.Dense) {
	f.sweep(b, true, func(s strip, own, later *mat.Dense) {
		if later != nil {
			Mul(later, 1, s.rest.T(), own, 1)
		}
		d, g := s.diagonal.RawSymmetric(), own.RawMatrix()
		current().Dtrmm(blas.Left, blas.Upper, blas.Trans, blas.NonUnit, g.Rows, g.Cols, 1, d.Data, d.Stride, g.Data, g.Stride)
	})
}

// sweep visits each strip with its rows of b, and those below them, if any.
func (f *Factor) sweep(b *mat.Dense, upward bool, visit func(s strip, own, later *mat.Dense)) {
	if b.RawMatrix().Rows != f.u.n {
		panic(mat.ErrShape)
	}
	order := slices.All(f.u.strips)
	if upward {
		order = slices.Backward(f.u.strips)
	}
	for _, s := range order {
		var later *mat.Dense
		if s.rest != nil {
			later = rows(b, s.end(), f.u.n)
		}
		visit(s, rows(b, s.top, s.end()), later)
	}
}

// Square returns U as one dense matrix. If f has a single strip, the result shares its storage.
func (f *Factor) Square() *mat.TriDense {
	s := f.u.Square().RawSymmetric()
	var u mat.TriDense
	u.SetRawTriangular(blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: s.N, Data: s.Data, Stride: s.Stride})
	return &u
}

// checkFinite reads only the upper triangle: the rest may be memory that was
// never touched, and so costs nothing.
func checkFinite(t *Triangle) error {
	for i := range t.n {
		near, far := t.row(i)
		j := finite.Index(near)
		if k := finite.Index(far); j < 0 && k >= 0 {
			j = len(near) + k
		}
		if j >= 0 {
			return fmt.Errorf("the matrix holds %v at row %d, column %d", t.At(i, i+j), i+1, i+j+1)
		}
	}
	return nil
}
