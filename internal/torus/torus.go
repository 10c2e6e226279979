// Package torus computes the spectra of periodic kernels, whose eigenfunctions are
// plane waves. Package spectrum documents the results and their accuracy.
package torus

import (
	"context"
	"fmt"
	"math"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/window"
)

// A Kernel is the mean of a constituent over windows.
type Kernel struct {
	window.Grid
	Constituent *lowered.Constituent
	Method      Method
}

// An Eigenvalue belongs to one wave vector, with a bound on its error.
type Eigenvalue struct {
	Value, Error float64
	Multiplicity int
}

// Eigenvalues returns the eigenvalue of k for each wave vector.
func Eigenvalues(ctx context.Context, k Kernel, waves []multi.Index) ([]Eigenvalue, error) {
	t, err := k.expand(ctx)
	if err != nil {
		return nil, err
	}
	if err := t.checkWork(ctx, waves); err != nil {
		return nil, err
	}
	out := make([]Eigenvalue, len(waves))
	for i, n := range waves {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if out[i], err = t.wave(ctx, n); err != nil {
			return nil, err
		}
		if v := out[i].Value; math.IsInf(v, 0) || math.IsNaN(v) {
			return nil, fmt.Errorf("spectrum: the eigenvalue of wave vector %d is out of the range of float64", i+1)
		}
	}
	return out, nil
}

// expanded is a kernel with the Fourier coefficients of its constituent.
type expanded struct {
	Kernel
	coefficients
}

// roughly returns t with the cheaper coefficients that serve a whole spectrum, if it has them.
func (t expanded) roughly() expanded {
	if t.rough != nil {
		t.at = t.rough
	}
	return t
}

// checkWork refuses wave vectors whose eigenvalues would take too long.
func (t expanded) checkWork(ctx context.Context, waves []multi.Index) error {
	var work, mostPlaces float64
	for _, n := range waves {
		placing, places, err := t.PlacementWork(len(n.Pixels))
		if err != nil {
			return err
		}
		work += placing + places*(500+10*float64(t.Size()))
		mostPlaces = max(mostPlaces, places)
	}
	if t.work != nil {
		// A wave vector that no patch holds needs no coefficient.
		work += t.work(func(yield func([]int, float64) bool) {
			for _, n := range waves {
				if len(n.Degrees) <= t.Size() && !yield(n.Degrees, mostPlaces) {
					return
				}
			}
		})
	}
	job := fmt.Sprintf("the eigenvalues of %d wave vectors, on patches of %d values,", len(waves), t.Size())
	return refusal.CheckWork(ctx, work, job, "ask for fewer wave vectors")
}

// constant returns the eigenvalue of the constant function, or 0 if it is negative.
func (t expanded) constant() float64 {
	v, _ := t.at(make([]int, t.Size()))
	return max(v, 0)
}

// wave returns the eigenvalue of the wave vector n.
func (t expanded) wave(ctx context.Context, n multi.Index) (Eigenvalue, error) {
	support, values := n.Pixels, n.Degrees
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
	e.Value, e.Error = t.eigenvalue(ctx, places, values)
	g, ok := t.Shifts()
	if ok && !t.Pooled && (g.Whole() || len(places) > 0) {
		e.Multiplicity = g.Order() / window.Fixing(g.Stabilizer(support), values)
	}
	return e, ctx.Err()
}

// eigenvalue returns Λ, and a bound on its error, for the wave vector whose
// non-zero values sit at the given places in the patches that hold them all.
// It stops short if ctx is done.
func (t expanded) eigenvalue(ctx context.Context, places [][]int, values []int) (value, bound float64) {
	n := make([]int, t.Size())
	for j, place := range places {
		if j%16 == 15 && ctx.Err() != nil {
			break
		}
		clear(n)
		for i, p := range place {
			n[p] = values[i]
		}
		v, b := t.at(n)
		value, bound = value+v, bound+b
	}
	count := float64(t.Count())
	if bound > 0 { // an eigenvalue that underflows is not an exact zero
		bound = (bound+0x1p-53*float64(len(places)-1)*math.Abs(value))/count + math.SmallestNonzeroFloat64
	}
	return value / count, bound
}
