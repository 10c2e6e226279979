package linalg

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/memory"
)

// maxVectors is the largest order whose eigenvector workspace, 2n²+6n+1
// values, LAPACK can index with 32 bits.
const maxVectors = 32766

// Eigenvalues returns the eigenvalues of a, largest first. It works on a copy.
func Eigenvalues(a mat.Symmetric) ([]float64, error) {
	values, _, err := decompose(a, false)
	return values, err
}

// Eigen returns the eigenvalues of a, largest first, and the orthonormal
// eigenvectors as the columns of a matrix, in the same order. It leaves a as it
// is, and needs room for three more matrices of its size.
func Eigen(a mat.Symmetric) (values []float64, vectors *mat.Dense, err error) {
	n := a.SymmetricDim()
	if n > maxVectors {
		return nil, nil, fmt.Errorf("eigenvectors are limited to matrices of order %d, not %d", maxVectors, n)
	}
	values, data, err := decompose(a, true)
	if err != nil {
		return nil, nil, err
	}
	vectors = mat.NewDense(n, n, data)
	for i := range n {
		slices.Reverse(vectors.RawRowView(i))
	}
	return values, vectors, nil
}

func decompose(a mat.Symmetric, wantVectors bool) (values, data []float64, err error) {
	n := a.SymmetricDim()
	if n == 0 {
		return nil, nil, errors.New("the matrix is empty")
	}
	copies := 1.0
	if wantVectors {
		copies = 3
	}
	if err := memory.Check(fmt.Sprintf("the eigenproblem of a %d×%d matrix", n, n), copies*8*float64(n)*float64(n)); err != nil {
		return nil, nil, err
	}
	work := Clone(a)
	if err := checkFinite(Whole(work)); err != nil {
		return nil, nil, err
	}
	if n < MinThreaded {
		defer LimitThreads(1)()
	}
	values, data = make([]float64, n), work.RawSymmetric().Data
	if !current().syev(wantVectors, n, data, values) {
		return nil, nil, errors.New("the eigenvalue iteration did not converge")
	}
	slices.Reverse(values)
	return values, data, nil
}
