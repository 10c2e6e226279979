package kernel

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// The limits of a Fourier constituent. One evaluation visits every stored
// coefficient, so a table near the limit takes milliseconds a pair of patches.
const (
	maxFourierDim   = 16
	maxFourierTerms = 1 << 22
)

// A FourierSeries is a periodic kernel that knows its Fourier coefficients, as [Fourier] does.
type FourierSeries interface {
	Kernel
	// Dims returns the number of values in an input, and the wave number beyond which
	// every coefficient vanishes: math.MaxInt if there is none.
	Dims() (dim, cutoff int)
	// Coefficient returns the coefficient of exp(2πi n·(x−y)), right to rounding error.
	Coefficient(n []int) float64
}

// Fourier is a periodic constituent given by finitely many Fourier
// coefficients,
//
//	C(x, y) = Σ λ(n) exp(2πi n·(x−y)),  over integer n with every |nₐ| ≤ M.
//
// It has two uses. On a grid of 2M+1 points an axis, sums of such kernels are
// integrated exactly, so a claim about a spectrum can be tested to rounding
// error. And coefficients that fall as |n|^−(s+α) give a teacher of any
// smoothness α, where Laplace and Chordal stop at 2.
//
// Make one with NewFourier. It has no spec that Parse reads.
type Fourier struct {
	dim, cutoff int
	values      []float64 // λ(n) for n in [0, cutoff]^dim, last axis fastest
}

// NewFourier returns the constituent on patches of dim values whose
// coefficients are λ(n) = coefficient(|n₁|, …, |n_dim|) up to M = cutoff.
// The coefficients must be finite and not negative, which makes the kernel
// positive semi-definite. dim is at most 16, and (cutoff+1)^dim at most 2²².
func NewFourier(dim, cutoff int, coefficient func(n []int) float64) (Fourier, error) {
	terms := math.Pow(float64(cutoff)+1, float64(dim))
	switch {
	case dim < 1 || dim > maxFourierDim:
		return Fourier{}, fmt.Errorf("kernel: a Fourier constituent takes patches of 1 to %d values, not %d", maxFourierDim, dim)
	case cutoff < 0:
		return Fourier{}, fmt.Errorf("kernel: the cutoff of a Fourier constituent is %d: it must not be negative", cutoff)
	case terms > maxFourierTerms:
		return Fourier{}, fmt.Errorf("kernel: a Fourier constituent of %d values with cutoff %d needs %.3g coefficients, and the limit is %d",
			dim, cutoff, terms, maxFourierTerms)
	case coefficient == nil:
		return Fourier{}, errors.New("kernel: a Fourier constituent needs a function for its coefficients")
	}
	k := Fourier{dim: dim, cutoff: cutoff, values: make([]float64, int(terms))}
	n := make([]int, dim)
	for i := range k.values {
		for a, rest := dim-1, i; a >= 0; a, rest = a-1, rest/(cutoff+1) {
			n[a] = rest % (cutoff + 1)
		}
		v := coefficient(slices.Clone(n))
		if !(v >= 0) || math.IsInf(v, 1) {
			return Fourier{}, fmt.Errorf("kernel: the Fourier coefficient at %v is %g: it must be finite and not negative", n, v)
		}
		k.values[i] = v
	}
	return k, nil
}

// Dims returns the number of values in a patch and the cutoff M. Both are 0
// for the zero value.
func (k Fourier) Dims() (dim, cutoff int) {
	if k.values == nil {
		return 0, 0
	}
	return k.dim, k.cutoff
}

// Coefficient returns λ(n), which is 0 beyond the cutoff. It panics unless n
// has one entry for each value of a patch.
func (k Fourier) Coefficient(n []int) float64 {
	if _, err := Resolve(k, len(n)); err != nil {
		panic(err)
	}
	m, i := k.cutoff, 0
	for _, v := range n {
		if v < -m || v > m {
			return 0
		}
		i = i*(m+1) + max(v, -v)
	}
	return k.values[i]
}

// Eval returns C(x, y). It panics unless x and y are patches of the size
// given to NewFourier.
func (k Fourier) Eval(x, y []float64) float64 {
	mustResolve(k, x, y)
	var phases [maxFourierDim]complex128
	for a := range x {
		z := x[a] - y[a]
		sin, cos := math.Sincos(2 * math.Pi * (z - math.Round(z)))
		phases[a] = complex(cos, sin)
	}
	return cosineSum(k.values, phases[:len(x)], k.cutoff+1)
}

// String describes k. A digest of the coefficients tells two such kernels apart.
func (k Fourier) String() string {
	if k.values == nil {
		return "fourier()"
	}
	bits, _ := binary.Append(nil, binary.LittleEndian, k.values) // it takes any []float64
	digest := sha256.Sum256(bits)
	return fmt.Sprintf("fourier(dim=%d,cutoff=%d,digest=%x)", k.dim, k.cutoff, digest[:8])
}

// check reports whether k takes patches of dim values.
func (k Fourier) check(dim int) error {
	if k.values == nil {
		return errors.New("a Fourier constituent must come from NewFourier")
	}
	if dim != anyDim && dim != k.dim {
		return fmt.Errorf("the Fourier constituent takes patches of %d values, not %d", k.dim, dim)
	}
	return nil
}

// cosineSum returns Σ λ(|n|) Π phaseₐ^nₐ over n in (−side, side) on each axis,
// one axis at a time. Horner's rule on the unit circle adds the small terms
// first and, unlike the three-term recurrence for cosines, loses no digits
// near a phase of 1, where a learning curve is decided.
func cosineSum(values []float64, phases []complex128, side int) float64 {
	block := len(values) / side
	var sum complex128
	for n := side - 1; ; n-- {
		term := values[n*block]
		if block > 1 {
			term = cosineSum(values[n*block:(n+1)*block], phases[1:], side)
		}
		if n == 0 {
			return term + 2*real(sum)
		}
		sum = (sum + complex(term, 0)) * phases[0]
	}
}
