package spectrum

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/convspectra/convspectra/internal/refusal"
)

// Limits on a request. Past them, functions return an error at once.
const (
	maxZeta   = 1 << 20
	maxDegree = 100_000
	maxPixels = 1 << 16
)

const (
	epsilon = 0x1p-52

	// underflow is the absolute error allowed for results so small that
	// their intermediate values leave the normal range of float64.
	underflow = 1e-300
)

// panicSource names the culprit in the error that a recovered panic becomes.
const panicSource = "spectrum: a kernel"

// ErrTooCostly is wrapped by the error returned, before any work is done, for a
// request that would take more than about a minute, or than [WithBudget] allows.
var ErrTooCostly = refusal.ErrTooCostly

// An Eigenvalue is one eigenvalue of a kernel's integral operator under the
// uniform probability measure.
type Eigenvalue struct {
	Value float64

	// Error estimates, generously, the absolute error of Value. It is 0 only
	// when Value is exact. A Value of 0 with a positive Error is too small to
	// be resolved, and may or may not vanish.
	//
	// Error is +Inf if it is unknown, because the kernel is too narrow for the
	// method to resolve. Value then means nothing.
	Error float64

	// Multiplicity is the number of eigenfunctions that the frequency names.
	Multiplicity *big.Int

	// Solver names the method that found it. The package comment lists them.
	Solver string

	// Smaller is nil unless the kernel has a pooled head, which gives the shifts of one frequency several
	// eigenvalues. The largest is then this one, and these are the other positive ones, in decreasing order.
	Smaller []Eigenvalue
}

// Values returns the Value of each eigenvalue.
func Values(eigenvalues []Eigenvalue) []float64 {
	values := make([]float64, len(eigenvalues))
	for i, e := range eigenvalues {
		values[i] = e.Value
	}
	return values
}

// Degrees returns lo, lo+1, …, hi.
func Degrees(lo, hi int) []int {
	var degrees []int
	for k := lo; k <= hi; k++ {
		degrees = append(degrees, k)
	}
	return degrees
}

// An estimate is a number with its absolute error.
type estimate struct{ value, err float64 }

// unknown is the estimate with an infinite error.
var unknown = estimate{0, math.Inf(1)}

func (a estimate) isUnknown() bool { return math.IsInf(a.err, 1) }

func (a estimate) plus(b estimate) estimate {
	if a.isUnknown() || b.isUnknown() {
		return unknown
	}
	sum := a.value + b.value
	return estimate{sum, a.err + b.err + epsilon*math.Abs(sum)}
}

func (a estimate) times(b estimate) estimate {
	if a == (estimate{}) || b == (estimate{}) {
		return estimate{}
	}
	if a.isUnknown() || b.isUnknown() {
		return unknown
	}
	product := a.value * b.value
	err := math.Abs(a.value)*b.err + math.Abs(b.value)*a.err + a.err*b.err
	return estimate{product, max(err+epsilon*math.Abs(product), underflow)}
}

func (a estimate) scaled(c float64) estimate { return a.times(estimate{value: c}) }

// within reports whether a's relative error is at most tol, or as near to that
// as the range of float64 allows.
func (a estimate) within(tol float64) bool {
	return a.err <= tol*math.Abs(a.value)+4*underflow
}

// better returns the estimate with the smaller error, and a if b's is NaN.
func (a estimate) better(b estimate) estimate {
	if b.err < a.err {
		return b
	}
	return a
}

// withRounding adds a bound on rounding errors to a, and replaces a value that
// is mere rounding by zero.
func (a estimate) withRounding(bound float64) estimate {
	if math.Abs(a.value) <= bound {
		return estimate{0, a.err + bound + math.Abs(a.value)}
	}
	return estimate{a.value, a.err + bound}
}

func checkZeta(zeta int) error {
	if zeta < 2 || zeta > maxZeta {
		return fmt.Errorf("spectrum: zeta is %d; a sphere lies in 2 to %d dimensions", zeta, maxZeta)
	}
	return nil
}

// checkChannels is [checkZeta], but also takes the one channel of the hypercube. A single sphere has 0
// pixels.
func checkChannels(zeta, pixels int) error {
	if zeta == 1 && pixels > 0 {
		return nil
	}
	return checkZeta(zeta)
}

func checkDegrees(degrees []int) error {
	for _, k := range degrees {
		if k < 0 || k > maxDegree {
			return fmt.Errorf("spectrum: the degree %d is not between 0 and %d", k, maxDegree)
		}
	}
	return nil
}

// checkCounts refuses multiplicities whose exact values would take too long.
func checkCounts(ctx context.Context, zeta int, indices ...[]int) error {
	var work float64
	for _, index := range indices {
		for _, k := range index {
			factors := float64(min(k, zeta))
			work += factors * (100 + 2*factors)
		}
	}
	return refusal.CheckWork(ctx, work, "writing out the multiplicities", "ask for fewer or lower degrees")
}
