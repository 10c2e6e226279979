package linalg

import (
	"sort"

	"gonum.org/v1/gonum/mat"
)

// A Triangle is the upper triangle of a matrix, in strips of rows that each start at the
// diagonal. With many strips it takes half the memory of a square, and every part of it is
// still a rectangle for the BLAS. It is a [mat.Symmetric] until [Triangle.Factorize] overwrites it.
type Triangle struct {
	n      int
	strips []strip
}

type strip struct {
	top      int
	diagonal *mat.SymDense
	rest     *mat.Dense // the columns to its right; nil in the last strip
}

func (s strip) end() int { return s.top + s.diagonal.SymmetricDim() }

// Whole returns a as a triangle of one strip, which shares its storage.
func Whole(a *mat.SymDense) *Triangle {
	t := new(Triangle)
	t.Append(a, nil)
	return t
}

// Append takes over the next strip: a block on the diagonal, and all the columns to its right, or nil.
func (t *Triangle) Append(diagonal *mat.SymDense, rest *mat.Dense) {
	t.strips = append(t.strips, strip{t.n, diagonal, rest})
	t.n += diagonal.SymmetricDim()
}

// SymmetricDim returns the number of rows.
func (t *Triangle) SymmetricDim() int { return t.n }

// Dims returns the number of rows twice.
func (t *Triangle) Dims() (rows, cols int) { return t.n, t.n }

// T returns t.
func (t *Triangle) T() mat.Matrix { return t }

// At returns the entry in the upper triangle, of i, j or of j, i.
func (t *Triangle) At(i, j int) float64 {
	i, j = min(i, j), max(i, j)
	near, far := t.row(i)
	if j-i < len(near) {
		return near[j-i]
	}
	return far[j-i-len(near)]
}

// row returns row i from the diagonal on: near is the part in the diagonal block, and far the rest.
func (t *Triangle) row(i int) (near, far []float64) {
	s := &t.strips[sort.Search(len(t.strips), func(k int) bool { return t.strips[k].top > i })-1]
	d := s.diagonal.RawSymmetric()
	if i -= s.top; s.rest != nil {
		far = s.rest.RawRowView(i)
	}
	return d.Data[i*d.Stride+i : i*d.Stride+d.N], far
}

// Shift adds to the diagonal.
func (t *Triangle) Shift(by float64) {
	for i := range t.n {
		near, _ := t.row(i)
		near[0] += by
	}
}

// Square returns t as one dense matrix. If t has a single strip, the result shares its storage.
func (t *Triangle) Square() *mat.SymDense {
	if len(t.strips) == 1 {
		return t.strips[0].diagonal
	}
	a := mat.NewSymDense(t.n, nil)
	for i := range t.n {
		near, far := t.row(i)
		row := a.RawSymmetric().Data[i*t.n+i:]
		copy(row[copy(row, near):], far)
	}
	return a
}

// leading returns the first n rows and columns, sharing their storage.
func (t *Triangle) leading(n int) *Triangle {
	lead := new(Triangle)
	for _, s := range t.strips {
		if s.end() >= n {
			lead.Append(s.diagonal.SliceSym(0, n-s.top).(*mat.SymDense), nil)
			break
		}
		lead.Append(s.diagonal, columns(s.rest, 0, n-s.end()))
	}
	return lead
}

func columns(a *mat.Dense, from, to int) *mat.Dense {
	return a.Slice(0, a.RawMatrix().Rows, from, to).(*mat.Dense)
}

func rows(a *mat.Dense, from, to int) *mat.Dense {
	return a.Slice(from, to, 0, a.RawMatrix().Cols).(*mat.Dense)
}
