// Package linalg is the dense linear algebra of the project: products,
// Cholesky factors, triangular solves and symmetric eigenproblems on gonum's
// matrix types, computed by a native BLAS and LAPACK when one has been opened
// and by gonum otherwise.
//
// Symmetric and triangular matrices use their upper triangle, as in gonum, so a
// Cholesky factorisation is A = UᵀU. Every function honours strides: a slice of
// a larger matrix is worked on where it lies. Mismatched shapes are programming
// errors and panic; data that is not finite gives an error before any
// factorisation sees it. All functions may be called concurrently.
package linalg

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// Mul sets dst = alpha·a·b + beta·dst. A *mat.Dense, or the transpose of one,
// is read in place; any other operand is copied first. dst must have the
// product's shape and share no storage with the operands.
func Mul(dst *mat.Dense, alpha float64, a, b mat.Matrix, beta float64) {
	m, k := a.Dims()
	inner, n := b.Dims()
	c := dst.RawMatrix()
	if inner != k || c.Rows != m || c.Cols != n {
		panic(mat.ErrShape)
	}
	ra, ta := general(a)
	rb, tb := general(b)
	current().Dgemm(ta, tb, m, n, k, alpha, ra.Data, ra.Stride, rb.Data, rb.Stride, beta, c.Data, c.Stride)
}

// Product returns a·b in a new matrix.
func Product(a, b mat.Matrix) *mat.Dense {
	m, _ := a.Dims()
	_, n := b.Dims()
	dst := mat.NewDense(m, n, nil)
	Mul(dst, 1, a, b, 0)
	return dst
}

// RankK sets dst = alpha·a·aᵀ + beta·dst, in half the work of [Mul]. Pass a.T()
// for aᵀ·a.
func RankK(dst *mat.SymDense, alpha float64, a mat.Matrix, beta float64) {
	n, k := a.Dims()
	c := dst.RawSymmetric()
	if c.N != n {
		panic(mat.ErrShape)
	}
	g, t := general(a)
	current().Dsyrk(blas.Upper, t, n, k, alpha, g.Data, g.Stride, beta, c.Data, c.Stride)
}

// QuadraticForms returns wᵀ·a·w for each column w of b. It multiplies by one
// triangle of a, which is half the work of a full product.
func QuadraticForms(a *mat.SymDense, b *mat.Dense) []float64 {
	s := a.RawSymmetric()
	n, m := b.Dims()
	if n != s.N {
		panic(mat.ErrShape)
	}
	upper := mat.DenseCopyOf(b)
	g := upper.RawMatrix()
	current().Dtrmm(blas.Left, blas.Upper, blas.NoTrans, blas.NonUnit, n, m, 1, s.Data, s.Stride, g.Data, g.Stride)
	forms := make([]float64, m)
	for i := range n {
		diagonal, row := a.At(i, i), upper.RawRowView(i)
		for j, w := range b.RawRowView(i) {
			forms[j] += w * (2*row[j] - diagonal*w)
		}
	}
	return forms
}

// Clone returns a copy of a in new storage.
func Clone(a mat.Symmetric) *mat.SymDense {
	dst := mat.NewSymDense(a.SymmetricDim(), nil)
	dst.CopySym(a)
	return dst
}

// FirstRows returns the first n rows of a, sharing its storage.
func FirstRows(a *mat.Dense, n int) *mat.Dense { return rows(a, 0, n) }

// general returns the storage of a, and whether a is its transpose.
func general(a mat.Matrix) (blas64.General, blas.Transpose) {
	if t, ok := a.(mat.Transpose); ok {
		if d, ok := t.Matrix.(*mat.Dense); ok {
			return d.RawMatrix(), blas.Trans
		}
	}
	d, ok := a.(*mat.Dense)
	if !ok {
		d = mat.DenseCopyOf(a)
	}
	return d.RawMatrix(), blas.NoTrans
}
