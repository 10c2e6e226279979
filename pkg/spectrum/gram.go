package spectrum

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
)

// Gram returns the eigenvalues of k/n, largest first, for a Gram matrix k of n
// points. They are the kernel's eigenvalues for the uniform measure on those
// points, and so estimate the leading ones for the distribution that the
// points came from. Where k is singular, rounding leaves values of either sign
// about 1e-16 times the largest.
func Gram(k mat.Symmetric) ([]float64, error) {
	n, err := gramOrder(k, 1)
	if err != nil {
		return nil, err
	}
	values, err := linalg.Eigenvalues(k)
	if err != nil {
		return nil, fmt.Errorf("spectrum: the Gram matrix: %w", err)
	}
	floats.Scale(1/float64(n), values)
	return values, nil
}

// GramModes returns the spectrum of [Gram] with the power of the targets y
// along each eigenvector. y has a row for each point, and the powers of its
// columns add up; it may be nil. Eigenvalues that rounding can account for, even
// in a matrix that was saved with few digits, are left out, and the power along
// their eigenvectors is unlearnable. The total power is the mean over the points
// of |y|². The columns of vectors are the eigenvectors of the listed modes; it is
// nil if there are none.
func GramModes(k mat.Symmetric, y mat.Matrix) (m Modes, vectors *mat.Dense, err error) {
	n, err := gramOrder(k, 4)
	if err != nil {
		return Modes{}, nil, err
	}
	if y == nil {
		y = mat.NewDense(n, 1, nil)
	}
	if rows, _ := y.Dims(); rows != n {
		return Modes{}, nil, fmt.Errorf("spectrum: the targets have %d rows for %d points", rows, n)
	}
	if err := finite.Check("spectrum: the targets", y); err != nil {
		return Modes{}, nil, err
	}
	r, err := linalg.RoundedRange(k)
	if err != nil {
		return Modes{}, nil, fmt.Errorf("spectrum: the Gram matrix: %w", err)
	}

	residual := mat.DenseCopyOf(y)
	if len(r.Values) > 0 {
		c := linalg.Product(r.Vectors.T(), residual)
		for i, value := range r.Values {
			row := c.RawRowView(i)
			m.List = append(m.List, Mode{Eigenvalue: value / float64(n), Multiplicity: 1, Power: floats.Dot(row, row) / float64(n)})
		}
		linalg.Mul(residual, -1, r.Vectors, c, 1)
	}
	if len(r.Values) < n {
		data := residual.RawMatrix().Data
		m.Unlearnable = floats.Dot(data, data) / float64(n)
	}
	return m, r.Vectors, m.Validate()
}

// GramModesFor is [GramModes] for targets that are a Gaussian field with the given covariance, such as
// a teacher's Gram matrix on the same points. The power along each eigenvector is its mean over the targets.
func GramModesFor(k mat.Symmetric, covariance *mat.SymDense) (m Modes, err error) {
	n, err := gramOrder(k, 4)
	if err != nil {
		return Modes{}, err
	}
	if covariance == nil || covariance.SymmetricDim() != n {
		return Modes{}, fmt.Errorf("spectrum: the covariance must have a row for each of the %d points", n)
	}
	r, err := linalg.RoundedRange(k)
	if err != nil {
		return Modes{}, fmt.Errorf("spectrum: the Gram matrix: %w", err)
	}
	total := mat.Trace(covariance) / float64(n)
	if len(r.Values) > 0 {
		for i, power := range linalg.QuadraticForms(covariance, r.Vectors) {
			if power /= float64(n); power < -linalg.EntryError*total {
				return Modes{}, errors.New("spectrum: the covariance of the targets is not positive semi-definite")
			}
			m.List = append(m.List, Mode{Eigenvalue: r.Values[i] / float64(n), Multiplicity: 1, Power: max(0, power)})
		}
	}
	if rest := total - m.Power(); len(r.Values) < n && rest > traceRounding*total {
		m.Unlearnable = rest
	}
	return m, m.Validate()
}

// gramOrder returns the order of k, once it is known that the given number of
// matrices of its size fit in memory.
func gramOrder(k mat.Symmetric, copies float64) (int, error) {
	if k == nil || k.SymmetricDim() == 0 {
		return 0, errors.New("spectrum: the Gram matrix is empty")
	}
	n := k.SymmetricDim()
	return n, memory.Check(fmt.Sprintf("the spectrum of a Gram matrix of %d points", n), 8*copies*float64(n)*float64(n))
}
