// Package torus computes the spectra of periodic kernels, whose eigenfunctions are
// plane waves. Package spectrum documents the results and their accuracy.
package torus

import (
	"context"
	"fmt"
	"math"

	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Kernel is the mean of a resolved constituent over windows.
type Kernel struct {
	window.Grid
	Constituent kernel.Kernel
}

// An Eigenvalue is that of one wave vector, with a bound on its error.
type Eigenvalue struct {
	Value, Error float64
	Multiplicity int
}

// Eigenvalues returns the eigenvalue of k for each wave vector.
func Eigenvalues(ctx context.Context, k Kernel, waves [][]int) ([]Eigenvalue, error) {
	c, err := newCoefficients(ctx, k.Constituent, k.Size(), fineStep)
	if err != nil {
		return nil, err
	}
	t := expanded{k, c}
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

// expanded is a kernel with the Fourier coefficients of its constituent.
type expanded struct {
	Kernel
	coefficients
}

// constant returns the eigenvalue of the constant function, or 0 if it is negative.
func (t expanded) constant() float64 {
	v, _ := t.at(make([]int, t.Size()))
	return max(v, 0)
}

// wave returns the eigenvalue of the wave vector n.
func (t expanded) wave(n []int) (Eigenvalue, error) {
	var support, values []int
	for i, v := range n {
		if v != 0 {
			support, values = append(support, i), append(values, v)
		}
	}
	e := Eigenvalue{Multiplicity: 1}
	if len(support) == 0 {
		e.Value, e.Error = t.at(make([]int, t.Size()))
		return e, nil
	}
	places, _ := t.Placements(support)
	for _, v := range values {
		if len(places) > 0 && max(v, -v) > t.reach {
			return e, fmt.Errorf("spectrum: the wave number %d is out of reach: a constituent of %d values that has to be sampled is resolved up to %d",
				v, t.Size(), t.reach)
		}
	}
	e.Value, e.Error = t.eigenvalue(places, values)
	g, ok := t.Shifts()
	if ok && !t.Pooled && (g.Whole() || len(places) > 0) {
		e.Multiplicity = g.Order() / window.Fixing(g.Stabilizer(support), values)
	}
	return e, nil
}

// eigenvalue returns Λ, and a bound on its error, for the wave vector whose
// non-zero values sit at the given places in the patches that hold them all.
func (t expanded) eigenvalue(places [][]int, values []int) (value, bound float64) {
	n := make([]int, t.Size())
	for _, place := range places {
		clear(n)
		for i, p := range place {
			n[p] = values[i]
		}
		v, b := t.at(n)
		value, bound = value+v, bound+b
	}
	count := float64(t.Count())
	if bound > 0 { // an eigenvalue that underflows is not an exact zero
		bound = bound/count + math.SmallestNonzeroFloat64
	}
	return value / count, bound
}
