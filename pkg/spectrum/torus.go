package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// maxWaveNumber keeps the square of a wave number exact.
const maxWaveNumber = 1 << 26

// Torus returns the eigenvalue of k for each wave vector n, with data uniform
// on the torus [0, 1)ᵈ. A wave vector has one integer, of either sign, for
// each of the d values of an input.
//
// k is a periodic constituent, or a [kernel.Local] or [kernel.Conv] over one.
// By itself a constituent is the fully connected kernel, and its eigenvalues
// are its Fourier coefficients λ(n). With N patches the eigenvalue is
//
//	Λ(n) = Σ λ(n seen through the patch) / N,
//
// over the patches that hold every non-zero entry of n. That is right for
// every filter size s ≤ d, where Lemmas C.1 and C.2 of Favero, Cagnetta and
// Wyart (2021) need 2s ≤ d+1.
//
// Multiplicity counts the eigenfunctions that the shifts of n give, as those
// lemmas do. For a local kernel each distinct shift of exp(2πi n·x) by a
// multiple of the stride is one; for a convolutional kernel their sum is the
// only one. Other wave vectors, −n among them, may have the same eigenvalue:
// [TorusModes] gathers them.
//
// The coefficients of [kernel.Periodic] and [kernel.Fourier] are closed forms.
// Those of [kernel.Chordal] are integrals of Bessel functions, with about ten
// correct digits at any frequency, for α = 2 and from 0.02 to 1.999. Any other
// constituent must depend on x − y alone, with period 1. It is sampled on a grid
// of up to two million points, which reaches the wave numbers 32767, 255, 31, 7,
// 3, 1 and 1 for patches of 1 to 7 values; Error then bounds the aliasing. A
// negative eigenvalue is returned as it is.
//
// The error wraps [ErrUnknown] for a kernel that plane waves do not
// diagonalise, such as the Laplacian, which is not periodic.
func Torus(ctx context.Context, k kernel.Kernel, waves [][]int) ([]Eigenvalue, error) {
	if len(waves) == 0 {
		return nil, errors.New("spectrum: no wave vector given")
	}
	dim := len(waves[0])
	for _, n := range waves {
		if len(n) != dim {
			return nil, fmt.Errorf("spectrum: the wave vectors %v and %v differ in length", waves[0], n)
		}
		for _, v := range n {
			if v < -maxWaveNumber || v > maxWaveNumber {
				return nil, fmt.Errorf("spectrum: the wave number %d is past the limit of %d", v, maxWaveNumber)
			}
		}
	}
	w, err := newWindowing(k, dim)
	if err != nil {
		return nil, err
	}
	c, err := newCoefficients(ctx, w.constituent, w.patch(), fineStep)
	if err != nil {
		return nil, err
	}
	t := torusKernel{w, c}
	out := make([]Eigenvalue, len(waves))
	for i, n := range waves {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if out[i], err = t.wave(n); err != nil {
			return nil, err
		}
		if v := out[i].Value; math.IsInf(v, 0) || math.IsNaN(v) {
			return nil, fmt.Errorf("spectrum: the eigenvalue of %v is out of the range of float64", n)
		}
	}
	return out, nil
}

// torusKernel is a kernel taken apart into its windows and the Fourier
// coefficients of its constituent.
type torusKernel struct {
	windowing
	coefficients
}

// constant returns the eigenvalue of the constant function, or 0 if it is negative.
func (t torusKernel) constant() float64 {
	v, _ := t.at(make([]int, t.patch()))
	return max(v, 0)
}

// wave returns the eigenvalue of the wave vector n.
func (t torusKernel) wave(n []int) (Eigenvalue, error) {
	var support, values []int
	for i, v := range n {
		if v != 0 {
			support, values = append(support, i), append(values, v)
		}
	}
	e := Eigenvalue{Multiplicity: big.NewInt(1)}
	if len(support) == 0 {
		e.Value, e.Error = t.at(make([]int, t.patch()))
		return e, nil
	}
	places, _ := t.placements(support)
	for _, v := range values {
		if len(places) > 0 && max(v, -v) > t.reach {
			return e, fmt.Errorf("spectrum: the wave number %d is out of reach: a constituent of %d values that has to be sampled is resolved up to %d",
				v, t.patch(), t.reach)
		}
	}
	e.Value, e.Error = t.eigenvalue(places, values)
	g, ok := t.shifts()
	whole := g.period == [2]int{t.rows.side, t.cols.side}
	if ok && !t.shared && (whole || len(places) > 0) {
		e.Multiplicity.SetInt64(int64(g.order() / fixing(g.stabilizer(support), values)))
	}
	return e, nil
}

// eigenvalue returns Λ, and a bound on its error, for the wave vector whose
// non-zero values sit at the given places in the patches that hold them all.
func (t torusKernel) eigenvalue(places [][]int, values []int) (value, bound float64) {
	n := make([]int, t.patch())
	for _, place := range places {
		clear(n)
		for i, p := range place {
			n[p] = values[i]
		}
		v, b := t.at(n)
		value, bound = value+v, bound+b
	}
	count := float64(t.count())
	if bound > 0 { // an eigenvalue that underflows is not an exact zero
		bound = bound/count + math.SmallestNonzeroFloat64
	}
	return value / count, bound
}
