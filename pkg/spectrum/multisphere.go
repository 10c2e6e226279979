package spectrum

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Multisphere returns the eigenvalues of k for the uniform probability measure
// on a product of unit spheres: that many pixels, with zeta channels each. There
// is one for each multi-index, which gives every pixel a degree; a short one is
// padded with zeros. The eigenfunctions are products of spherical harmonics.
// Multi-indices share their work, so ask for all at once.
//
// With zeta = 1 it is the hypercube {−1, 1}^pixels. The degrees are then 0 or 1, and an
// eigenfunction is the product of the pixels that have 1.
//
// k may be a kernel.Network, CGPK, CNTK, Local or Conv, a
// kernel.MultiDotProduct, or any other kernel that depends on the pixels' dot
// products alone. Its Shape may be left zero, and must be given for an image; a Network
// is read with zeta channels. The error wraps [ErrUnknown] if harmonics are not k's
// eigenfunctions, as for pooling between layers or the GAP head with zero padding,
// and [ErrTooCostly] if the work would explode.
//
// With the GAP head, and for a Conv, the eigenfunctions are sums over shifts.
// All the shifts of a multi-index then name the same ones, and Multiplicity
// counts them: one for each orbit of a product of harmonics. With a pooled head they are
// waves along the shifts, and an index has several eigenvalues: see [Eigenvalue].Smaller and [WaveOf].
//
// The package comment says what accuracy to expect.
func Multisphere(ctx context.Context, k kernel.Kernel, zeta, pixels int, indices [][]int) ([]Eigenvalue, error) {
	if err := checkPixels(pixels); err != nil {
		return nil, err
	}
	return onSpheres(ctx, k, zeta, pixels, indices)
}

func checkPixels(pixels int) error {
	if pixels < 1 || pixels > maxPixels {
		return fmt.Errorf("spectrum: %d pixels; a multisphere has from 1 to %d", pixels, maxPixels)
	}
	return nil
}

// onSpheres is [Multisphere] or, with 0 pixels, [Sphere].
func onSpheres(ctx context.Context, k kernel.Kernel, zeta, pixels int, indices [][]int) (_ []Eigenvalue, err error) {
	defer parallel.Recover(&err, panicSource)
	m, err := newMultiKernel(k, zeta, pixels)
	if err != nil {
		return nil, err
	}
	frequencies := make([]multi.Index, len(indices))
	for i, index := range indices {
		if len(index) > max(pixels, 1) {
			return nil, fmt.Errorf("spectrum: the multi-index %v is longer than the %d pixels", index, pixels)
		}
		if err := checkIndex(zeta, index); err != nil {
			return nil, err
		}
		frequencies[i] = multi.Of(index)
	}
	if m.head != nil {
		if err := m.checkWaves(ctx, len(indices), 0); err != nil {
			return nil, err
		}
	}
	if err := checkCounts(ctx, zeta, indices...); err != nil {
		return nil, err
	}
	solve := m.eigenvalues
	if pixels == 0 { // there are no windows to average over
		solve = func(ctx context.Context, f []multi.Index) ([]estimate, error) { return m.solve(ctx, f, m.refineBudget) }
	}
	estimates, err := solve(ctx, frequencies)
	if err != nil {
		return nil, err
	}
	eigenvalues := make([]Eigenvalue, len(indices))
	for i, e := range estimates {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		eigenvalues[i] = Eigenvalue{Value: e.value, Error: e.err, Multiplicity: m.multiplicity(frequencies[i]), Solver: m.name}
		if m.head != nil {
			eigenvalues[i] = m.split(frequencies[i], eigenvalues[i])
		}
	}
	return eigenvalues, nil
}

func checkIndex(zeta int, degrees []int) error {
	if zeta == 1 && slices.ContainsFunc(degrees, func(k int) bool { return k > 1 }) {
		return fmt.Errorf("spectrum: the index %s has a degree above 1, and on the hypercube a pixel has only the degrees 0 and 1, "+
			"since its square is 1; 1:1 is the product of two pixels", IndexOf(degrees...))
	}
	return checkDegrees(degrees)
}

// The private code of this package uses these terms:
//
//	frequency     a multi-index on the whole input
//	view          a frequency in the coordinates of one window
//	constituent   the kernel on one window; its field is the pixels that it depends on
//	active, idle  a pixel whose degree is positive, or 0
//	work          estimated nanoseconds on one core
//	first answer  the cheapest result of a solver that comes with an error estimate

// defaultRefineBudget is the work that one request may spend on improving first answers.
// A larger budget does not add to it.
const defaultRefineBudget = float64(refusal.DefaultBudget / 10)

// A multiKernel is a kernel on the multisphere, taken apart into the windows that
// it averages over and the kernel on one window. Its grid has a coordinate
// for each pixel.
type multiKernel struct {
	window.Grid
	windowSolver
	head         *window.Head        // nil unless the head is pooled; the method eigenvalues ignores it, and gives those of the trace head
	refineBudget float64             // for solve
	known        map[string]estimate // eigenvalues of the constituent
	floor        float64             // on the hypercube, the least eigenvalue in a term for which a subset is listed
}

// newMultiKernel lowers k on so many pixels or, if they are 0, on one sphere, and chooses its solver.
func newMultiKernel(k kernel.Kernel, zeta, pixels int) (*multiKernel, error) {
	if err := checkChannels(zeta, pixels); err != nil {
		return nil, err
	}
	l, err := lower(k, lowered.Multisphere(zeta, pixels))
	if err != nil {
		return nil, err
	}
	return withSolver(l, zeta)
}

// withSolver chooses the solver of a kernel that is lowered on unit pixels of zeta channels.
func withSolver(l *lowered.Kernel, zeta int) (*multiKernel, error) {
	s, err := newWindowSolver(l.Constituent, zeta, l.Size())
	return &multiKernel{Grid: l.Grid, windowSolver: s, head: l.Head, refineBudget: defaultRefineBudget, known: map[string]estimate{}}, err
}

// lower refuses a kernel whose pooling leaves no known eigenfunctions.
func lower(k kernel.Kernel, on lowered.Inputs) (*lowered.Kernel, error) {
	l, err := kernel.Lower(k, on)
	if errors.Is(err, units.ErrPooled) {
		return nil, errPooled
	} else if err != nil {
		return nil, err
	}
	if _, ok := l.Shifts(); l.Pooled && !ok {
		return nil, errUneven
	}
	return l, nil
}

// eigenvalues returns for each frequency the mean, over the windows, of the patch
// kernel's eigenvalue at the frequency seen through the window. A window that misses an
// active pixel adds 0 (Geifman et al., Theorem E.1).
func (m *multiKernel) eigenvalues(ctx context.Context, frequencies []multi.Index) ([]estimate, error) {
	var work float64
	for _, f := range frequencies {
		placing, places, err := m.PlacementWork(len(f.Pixels))
		if err != nil {
			return nil, err
		}
		work += placing + places*(200+70*float64(len(f.Pixels)))
	}
	job := fmt.Sprintf("moving %d multi-indices across the receptive field", len(frequencies))
	if err := refusal.CheckWork(ctx, 4*work, job, "ask for fewer"); err != nil {
		return nil, err
	}
	wanted, err := m.unsolved(ctx, frequencies)
	if err != nil {
		return nil, err
	}
	if len(wanted) > 0 {
		found, err := m.solve(ctx, wanted, min(m.refineBudget, refusal.Budget(ctx)/10))
		if err != nil {
			return nil, err
		}
		for i, view := range wanted {
			m.known[view.Key()] = found[i]
		}
	}
	estimates := make([]estimate, len(frequencies))
	for i, f := range frequencies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, view := range m.views(f) {
			estimates[i] = estimates[i].plus(m.known[view.Key()])
		}
		if len(f.Pixels) > 0 {
			estimates[i] = estimates[i].scaled(1 / float64(m.Count()))
		}
	}
	return estimates, nil
}

// unsolved returns the distinct views of the frequencies whose eigenvalues are not yet known.
func (m *multiKernel) unsolved(ctx context.Context, frequencies []multi.Index) (wanted []multi.Index, err error) {
	pending := map[string]bool{}
	for _, f := range frequencies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, view := range m.views(f) {
			key := view.Key()
			if _, ok := m.known[key]; !ok && !pending[key] {
				wanted, pending[key] = append(wanted, view), true
			}
		}
	}
	return wanted, nil
}

// views returns f as seen through each window that holds it, in the canonical form
// of the constituent's symmetry. The constant looks the same through all, and comes once.
func (m *multiKernel) views(f multi.Index) []multi.Index {
	if len(f.Pixels) == 0 {
		return []multi.Index{f}
	}
	places, _ := m.Placements(f.Pixels)
	views := make([]multi.Index, len(places))
	for i, place := range places {
		views[i] = m.canonical(multi.New(place, f.Degrees))
	}
	return views
}

// inWindow returns the frequency that looks like view through the window id.
func (m *multiKernel) inWindow(id int, view multi.Index) multi.Index {
	f := multi.New(make([]int, len(view.Pixels)), view.Degrees)
	for i, p := range view.Pixels {
		f.Pixels[i] = m.Pixel(id, p)
	}
	return f
}

// canonical returns the representative of the views that the constituent's symmetries map f to. They share
// an eigenvalue.
func (s windowSolver) canonical(f multi.Index) multi.Index {
	if s.rough != nil && f.Within(s.Field) {
		return s.tree.Canonical(f).Sorted()
	}
	if f = f.Sorted(); s.Symmetry == lowered.Asymmetric || !f.Within(s.Field) {
		return f
	}
	if s.Symmetry >= lowered.Exchangeable {
		return multi.New(s.Field[:len(f.Pixels)], slices.Sorted(slices.Values(f.Degrees)))
	}
	g := multi.Index{Degrees: f.Degrees}
	for _, pixel := range f.Pixels {
		g.Pixels = append(g.Pixels, window.Mirror(s.Field, pixel))
	}
	if g = g.Sorted(); g.Key() < f.Key() {
		return g
	}
	return f
}
