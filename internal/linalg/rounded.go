package linalg

// This file is for Gram matrices that another program has computed, and may have saved with few digits.

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// EntryError is the largest error, relative to the diagonal, that a Gram matrix's entries may
// have for it still to count as a covariance: four digits must be right.
const EntryError = 1e-4

// CheckCovariance returns an error if a has an eigenvalue that is more negative than independent
// errors of [EntryError] can make it. If there is none, it costs one Cholesky factor.
func CheckCovariance(a mat.Symmetric) error {
	var norm float64 // of the diagonal
	for i := range a.SymmetricDim() {
		norm = math.Hypot(norm, a.At(i, i))
	}
	allowed := 2 * EntryError * norm
	shifted := Clone(a)
	Whole(shifted).Shift(allowed)
	if _, err := Cholesky(shifted); err == nil {
		return nil
	}
	values, err := Eigenvalues(a)
	if err == nil && slices.Min(values) < -allowed {
		err = fmt.Errorf("the matrix is not positive semi-definite, so it is no covariance: its eigenvalues run from %.3g to %.3g", slices.Min(values), slices.Max(values))
	}
	return err
}

// RoundedRange is [NewRange] for any matrix that passes [CheckCovariance]. The most negative
// eigenvalue shows how large the errors are, and only eigenvalues above twice that size are kept.
func RoundedRange(a mat.Symmetric) (Range, error) {
	r, err := NewRange(a)
	indefinite, ok := errors.AsType[*IndefiniteError](err)
	if !ok {
		return r, err
	}
	if err := CheckCovariance(a); err != nil {
		return Range{}, err
	}
	return rangeAbove(-2*indefinite.Least(), indefinite.Values, indefinite.Vectors), nil
}
