package spectrum

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"

	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/tree"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// Multisphere returns the eigenvalues of k for the uniform probability measure
// on a product of unit spheres: that many pixels, with zeta channels each. There
// is one for each multi-index, which gives every pixel a degree; a short one is
// padded with zeros. The eigenfunctions are products of spherical harmonics.
// Multi-indices share their work, so ask for all at once.
//
// k may be [kernel.Windowed], as Network, CGPK, CNTK, Local and Conv are, a
// kernel.MultiDotProduct, or any other kernel that depends on the pixels' dot
// products alone. Its Shape may be left zero, and must be given for an image; a Network
// is read with zeta channels. The error wraps [ErrUnknown] if harmonics are not k's
// eigenfunctions, as for pooling between layers or the GAP head with zero padding,
// and [ErrTooCostly] if the work would explode.
//
// With the GAP head, and for a Conv, the eigenfunctions are sums over shifts.
// All the shifts of a multi-index then name the same ones, and Multiplicity
// counts them: one for each orbit of a product of harmonics.
//
// The package comment says what accuracy to expect.
func Multisphere(ctx context.Context, k kernel.Kernel, zeta, pixels int, indices [][]int) (_ []Eigenvalue, err error) {
	defer parallel.Recover(&err, aKernel)
	m, err := newMultiKernel(ctx, k, zeta, pixels)
	if err != nil {
		return nil, err
	}
	frequencies := make([]frequency, len(indices))
	for i, index := range indices {
		if len(index) > pixels {
			return nil, fmt.Errorf("spectrum: the multi-index %v is longer than the %d pixels", index, pixels)
		}
		if err := checkDegrees(index); err != nil {
			return nil, err
		}
		frequencies[i] = newFrequency(index)
	}
	if err := checkCounts(ctx, zeta, indices...); err != nil {
		return nil, err
	}
	estimates, err := m.eigenvalues(ctx, frequencies)
	if err != nil {
		return nil, err
	}
	group := m.Invariance()
	eigenvalues := make([]Eigenvalue, len(indices))
	for i, e := range estimates {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		eigenvalues[i] = Eigenvalue{e.value, e.err, frequencies[i].orbits(group, zeta)}
	}
	return eigenvalues, nil
}

// A frequency is a multi-index without its zeros: the active pixels and their degrees.
type frequency struct{ support, degrees []int }

func newFrequency(index []int) (f frequency) {
	for pixel, degree := range index {
		if degree > 0 {
			f.support, f.degrees = append(f.support, pixel), append(f.degrees, degree)
		}
	}
	return f
}

// sorted returns f with its pixels in increasing order.
func (f frequency) sorted() frequency {
	g := frequency{slices.Sorted(slices.Values(f.support)), make([]int, len(f.degrees))}
	for i, pixel := range f.support {
		j, _ := slices.BinarySearch(g.support, pixel)
		g.degrees[j] = f.degrees[i]
	}
	return g
}

// mapKey joins lists of equal length into a key for a map.
func mapKey(lists ...[]int) string {
	var key []byte
	for _, list := range lists {
		for _, n := range list {
			key = binary.AppendUvarint(key, uint64(n))
		}
	}
	return string(key)
}

// cycles returns, for each shift in g that maps f to itself, the degree on each of
// the shift's cycles. The products of harmonics that the shift leaves alone are
// those with one harmonic a cycle.
func (f frequency) cycles(g window.Shifts) (fixed [][]int) {
	if len(f.support) == 0 {
		return make([][]int, g.Order())
	}
	for _, perm := range g.Stabilizer(f.support) {
		if window.Fixing([][]int{perm}, f.degrees) == 0 {
			continue
		}
		var degrees []int
		seen := make([]bool, len(perm))
		for start, degree := range f.degrees {
			if !seen[start] {
				degrees = append(degrees, degree)
			}
			for i := start; !seen[i]; i = perm[i] {
				seen[i] = true
			}
		}
		fixed = append(fixed, degrees)
	}
	if fixed == nil { // f lies where no patch reaches, and the shifts do not act
		return [][]int{f.degrees}
	}
	return fixed
}

// orbits counts, by Burnside's lemma, the functions that g leaves alone among
// those of frequency f and its shifts.
func (f frequency) orbits(g window.Shifts, zeta int) *big.Int {
	sum, fixed := new(big.Int), f.cycles(g)
	for _, degrees := range fixed {
		sum.Add(sum, sphere.ExactCount(zeta, degrees...))
	}
	return sum.Quo(sum, big.NewInt(int64(len(fixed))))
}

// share is orbits divided equally among the distinct shifts of f.
func (f frequency) share(g window.Shifts, zeta int) float64 {
	var sum float64
	for _, degrees := range f.cycles(g) {
		sum += sphere.Count(zeta, degrees...)
	}
	return sum / float64(g.Order())
}

// defaultSpare is the work that one request may spend on improving first answers.
// A larger budget does not add to it.
const defaultSpare = float64(refusal.DefaultBudget / 10)

// A multiKernel is a kernel on the multisphere, taken apart into the windows that
// it averages over and the kernel on one window. Its grid has a coordinate
// for each pixel.
type multiKernel struct {
	window.Grid
	windowSolver
	zeta  int
	spare float64             // for solve
	known map[string]estimate // eigenvalues of the constituent
}

// eigenvalues returns for each frequency the mean, over the windows, of the patch
// kernel's eigenvalue at the frequency seen through the window. A window that misses an
// active pixel adds 0 (Geifman et al., Theorem E.1).
func (m *multiKernel) eigenvalues(ctx context.Context, frequencies []frequency) ([]estimate, error) {
	var work float64
	for _, f := range frequencies {
		placing, places, err := m.PlacementWork(len(f.support))
		if err != nil {
			return nil, err
		}
		work += placing + places*(200+70*float64(len(f.support)))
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
		found, err := m.solve(ctx, wanted, min(m.spare, refusal.Budget(ctx)/10))
		if err != nil {
			return nil, err
		}
		for i, view := range wanted {
			m.known[mapKey(view.support, view.degrees)] = found[i]
		}
	}
	estimates := make([]estimate, len(frequencies))
	for i, f := range frequencies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, view := range m.views(f) {
			estimates[i] = estimates[i].plus(m.known[mapKey(view.support, view.degrees)])
		}
		if len(f.support) > 0 {
			estimates[i] = estimates[i].scaled(1 / float64(m.Count()))
		}
	}
	return estimates, nil
}

// unsolved returns the distinct views of the frequencies whose eigenvalues are not yet known.
func (m *multiKernel) unsolved(ctx context.Context, frequencies []frequency) (wanted []frequency, err error) {
	pending := map[string]bool{}
	for _, f := range frequencies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, view := range m.views(f) {
			key := mapKey(view.support, view.degrees)
			if _, ok := m.known[key]; !ok && !pending[key] {
				wanted, pending[key] = append(wanted, view), true
			}
		}
	}
	return wanted, nil
}

// views returns f as seen through each window that holds it, in the canonical form
// of the constituent's symmetry. The constant looks the same through all, and comes once.
func (m *multiKernel) views(f frequency) []frequency {
	if len(f.support) == 0 {
		return []frequency{f}
	}
	places, _ := m.Placements(f.support)
	views := make([]frequency, len(places))
	for i, place := range places {
		views[i] = m.canonical(frequency{place, f.degrees})
	}
	return views
}

// within reports whether f's pixels are all among some increasing ones.
func (f frequency) within(field []int) bool {
	return !slices.ContainsFunc(f.support, func(p int) bool { _, ok := slices.BinarySearch(field, p); return !ok })
}

// mirror returns the pixel that is as far from the end of a field as p is from its start.
func mirror(field []int, p int) int {
	i, _ := slices.BinarySearch(field, p)
	return field[len(field)-1-i]
}

// canonical returns one and the same member of each class of frequencies that s's symmetry makes equivalent.
func (s windowSolver) canonical(f frequency) frequency {
	if s.rough != nil && f.within(s.field) {
		first := s.tree.Canonical(tree.Index{Pixels: f.support, Degrees: f.degrees})
		return frequency{first.Pixels, first.Degrees}.sorted()
	}
	if f = f.sorted(); s.symmetry == kernel.Asymmetric || !f.within(s.field) {
		return f
	}
	if s.symmetry >= kernel.Exchangeable {
		return frequency{s.field[:len(f.support)], slices.Sorted(slices.Values(f.degrees))}
	}
	g := frequency{degrees: f.degrees}
	for _, pixel := range f.support {
		g.support = append(g.support, mirror(s.field, pixel))
	}
	if g = g.sorted(); mapKey(g.support, g.degrees) < mapKey(f.support, f.degrees) {
		return g
	}
	return f
}
