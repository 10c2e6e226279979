package spectrum

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Wave is a combination of the shifts of a pattern. Shift i has the weight Weights[i], and
// puts the pattern's active pixels, taken in increasing order, on Pixels[i].
type Wave struct {
	Eigenvalue float64
	Pixels     [][]int
	Weights    []float64
}

// WaveOf returns an eigenfunction of a network with a pooled head: the combination of the shifts of
// mode.Index whose eigenvalue is nearest mode.Eigenvalue. Its weights have Euclidean norm 1. WaveOf
// returns nil for any other kernel or domain, and if the index has no positive eigenvalue or is the
// constant.
func WaveOf(ctx context.Context, k kernel.Kernel, domain dataset.Sampler, mode Mode) (_ *Wave, err error) {
	defer parallel.Recover(&err, panicSource)
	d, ok := domain.(dataset.Multisphere)
	if !ok || d.Dims() == 0 {
		return nil, nil
	}
	l, _ := lower(k, lowered.Multisphere(d.Zeta, d.Pixels))
	if l == nil || l.Head == nil {
		return nil, nil
	}
	entries, err := mode.Index.parse(d.Pixels)
	if err = cmp.Or(err, checkChannels(d.Zeta, d.Pixels), checkIndex(d.Zeta, entries)); err != nil {
		return nil, err
	}
	m, err := withSolver(l, d.Zeta)
	if err != nil {
		return nil, err
	}
	f := multi.Of(entries)
	found, err := m.eigenvalues(ctx, []multi.Index{f})
	if err != nil || len(f.Pixels) == 0 || !(found[0].value > 0) {
		return nil, err
	}
	groups := m.waves(f)
	if groups == nil {
		return nil, nil
	}
	distance := func(group []wave) float64 { return math.Abs(group[0].value - mode.Eigenvalue) }
	w := slices.MinFunc(groups, func(a, b []wave) int { return cmp.Compare(distance(a), distance(b)) })[0]

	// The kernel is real, so the real and the imaginary part are both eigenfunctions.
	places, _ := m.Placements(f.Pixels)
	from, result := m.Holder(f.Pixels[0], places[0][0]), &Wave{Eigenvalue: w.value}
	var imaginary []float64
	for id := range m.Count() {
		var sum complex128
		for i, nu := range w.frequencies {
			sum += w.vector[i] * m.head.Wave(nu, m.head.Difference(id, from))
		}
		result.Pixels = append(result.Pixels, m.inWindow(id, multi.Index{Pixels: places[0]}).Pixels)
		result.Weights, imaginary = append(result.Weights, real(sum)), append(imaginary, imag(sum))
	}
	if floats.Norm(imaginary, 2) > 2*floats.Norm(result.Weights, 2) {
		result.Weights = imaginary
	}
	floats.Scale(1/floats.Norm(result.Weights, 2), result.Weights)
	return result, nil
}
