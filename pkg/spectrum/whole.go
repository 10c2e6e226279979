package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

var errUnresolved = fmt.Errorf("%w: the teacher or the student is too narrow for its eigenvalues to be integrated on these pixels; "+
	"widen it, or write it as a kernel.Laplace or a kernel.Factorizable", ErrUnknown)

// SphereModes returns the spectrum of student on the unit sphere in zeta
// dimensions up to the degree cutoff, with the power along each mode of a Gaussian
// field whose covariance is teacher. The kernels are those of [Sphere].
// [ModesFor] chooses the degree by itself. If an eigenvalue
// of either kernel is unknown, the error wraps [ErrUnknown].
func SphereModes(ctx context.Context, teacher, student kernel.Kernel, zeta, cutoff int) (Modes, error) {
	return modesToCutoff(ctx, teacher, student, zeta, 0, cutoff)
}

// MultisphereModes is [SphereModes] for the kernels and the domain of
// [Multisphere]. The cutoff bounds the sum of the degrees over the pixels. On a
// receptive field of more than 3 pixels, the product of 2k over the positive
// degrees k must also be at most 4·cutoff, which spares the many costly
// multi-indices whose eigenvalues are smaller still. The bound is 2·cutoff for a
// kernel that is integrated over more than 5 pixels, as one deeper than 2 is. The hypercube has no such bound.
//
// The teacher may be a [kernel.Harmonic], or a [kernel.Target], which is projected on
// the harmonics of its pixels. A frequency that holds much of such a teacher's power is
// listed even beyond the cutoff, and gives its index to the mode that it joins.
//
// Tail and Unlearnable are the traces less what is listed. Beyond the cutoff, a
// kernel that pools over n shifts is taken to keep one eigenfunction in n, which
// neglects only the multi-indices that some shift maps to themselves.
func MultisphereModes(ctx context.Context, teacher, student kernel.Kernel, zeta, pixels, cutoff int) (Modes, error) {
	if err := checkPixels(pixels); err != nil {
		return Modes{}, err
	}
	return modesToCutoff(ctx, teacher, student, zeta, pixels, cutoff)
}

// A lister returns the modes of a pair of kernels, and a degree beyond which it lists none.
type lister func(teacher, student *multiKernel) (modes Modes, cutoff int, err error)

func modesToCutoff(ctx context.Context, teacher, student kernel.Kernel, zeta, pixels, cutoff int) (Modes, error) {
	if err := checkDegrees([]int{cutoff}); err != nil {
		return Modes{}, err
	}
	return pairModes(ctx, teacher, student, zeta, pixels, func(t, s *multiKernel) (Modes, int, error) {
		modes, _, err := wholeSpectrum(ctx, t, s, cutoff)
		return modes, cutoff, err
	})
}

// pairModes lists the modes on so many pixels or, if they are 0, on one sphere.
func pairModes(ctx context.Context, teacher, student kernel.Kernel, zeta, pixels int, list lister) (modes Modes, err error) {
	defer parallel.Recover(&err, aKernel)
	s, err := newMultiKernel(student, zeta, pixels)
	if err != nil {
		return Modes{}, fmt.Errorf("student: %w", err)
	}
	defer func() { modes.Solver, modes.Points = s.name, s.distinctPoints(modes) }()
	if l, err := lower(teacher, lowered.Multisphere(zeta, pixels)); err == nil && isTarget(l.Grid, l.Constituent) {
		return s.targetModes(ctx, l.Constituent, list)
	}
	t := s
	if !reflect.DeepEqual(teacher, student) {
		if t, err = newMultiKernel(teacher, zeta, pixels); err != nil {
			return Modes{}, fmt.Errorf("teacher: %w", err)
		}
	}
	if !s.relatedShifts(t) {
		return Modes{}, errUnrelated
	}
	modes, _, err = list(t, s)
	return modes, err
}

// wholeSpectrum returns the modes of a pair of kernels, and the student's largest
// eigenvalue at the last two total degrees.
func wholeSpectrum(ctx context.Context, teacher, student *multiKernel, cutoff int) (modes Modes, edge float64, err error) {
	if student.head != nil {
		return wholeWaves(ctx, teacher, student, cutoff)
	}
	frequencies, weights, err := student.enumerate(ctx, cutoff, student.uniform() && teacher.uniform() && teacher.Cols.Side == student.Cols.Side)
	if err != nil {
		return Modes{}, 0, err
	}
	return tally(ctx, teacher, student, frequencies, weights, cutoff)
}

// tally is [wholeSpectrum] for given frequencies, each of which counts as often as its weight.
func tally(ctx context.Context, teacher, student *multiKernel, frequencies []multi.Index, weights []float64, cutoff int) (modes Modes, edge float64, err error) {
	eigenvalues, err := student.eigenvalues(ctx, frequencies)
	if err != nil {
		return Modes{}, 0, err
	}
	powers, err := teacher.powers(ctx, student, frequencies, weights)
	if err != nil {
		return Modes{}, 0, err
	}
	l := newLedger(cutoff)
	for i, f := range frequencies {
		if err := firstError(ctx.Err(), checkResolved(f, eigenvalues[i]), checkResolved(f, powers[i])); err != nil {
			return Modes{}, 0, err
		}
		l.add(f, eigenvalues[i], weights[i]*student.commonListed(student, f), weights[i]*max(0, powers[i].value))
	}
	power, err := teacher.trace(ctx, cutoff)
	if err != nil {
		return Modes{}, 0, err
	}
	return l.close(ctx, student, power)
}

// powers returns the power of the teacher m in the student's eigenfunctions of each frequency.
func (m *multiKernel) powers(ctx context.Context, student *multiKernel, frequencies []multi.Index, weights []float64) ([]estimate, error) {
	if student.fullyConnected() {
		return m.powersBySize(ctx, student, weights)
	}
	if m.head != nil {
		if err := m.checkWaves(ctx, len(frequencies), 0); err != nil {
			return nil, err
		}
	}
	powers, err := m.eigenvalues(ctx, frequencies)
	for i, e := range powers {
		if m.head != nil && e.value > 0 && !student.ignores(m.shifts()) {
			powers[i] = e.scaled(m.powerInPlace(frequencies[i]) / e.value)
		} else if count := student.common(m, frequencies[i]); !math.IsInf(count, 0) {
			powers[i] = e.scaled(count)
		}
	}
	return powers, err
}

// spread returns the product of 2k over the degrees k.
func spread(degrees []int) float64 {
	product := 1.0
	for _, degree := range degrees {
		product *= 2 * float64(degree)
	}
	return product
}

// wideAsymmetric reports whether m is integrated over so many unlike pixels that each
// further active one multiplies the work of a spectrum by ten or more.
func (m *multiKernel) wideAsymmetric() bool {
	return m.cost != nil && m.Symmetry < lowered.Exchangeable && len(m.Field) > 5
}

// uniform reports whether m has a window at every pixel.
func (m *multiKernel) uniform() bool { return m.Count() == m.Rows.Side*m.Cols.Side }

// enumerate lists the frequencies up to a total degree that lie within a window.
// One that several windows hold comes once for each, with weights that sum to 1.
// If alike, the first window stands for all, and its weights are that much larger.
func (m *multiKernel) enumerate(ctx context.Context, cutoff int, alike bool) (frequencies []multi.Index, weights []float64, err error) {
	frequencies, weights = []multi.Index{{}}, []float64{1}
	if len(m.Field) == 0 {
		return frequencies, weights, nil
	}
	windows := m.Count()
	if alike {
		windows = 1
	}
	if m.onHypercube() {
		return m.enumerateSubsets(ctx, cutoff, windows)
	}
	size := float64(windows) * math.Exp(combin.LogGeneralizedBinomial(float64(cutoff+len(m.Field)), float64(cutoff)))
	job := fmt.Sprintf("listing %.3g multi-indices on a receptive field of %d pixels", size, len(m.Field))
	if err := refusal.CheckWork(ctx, size*(3e4+20*float64(len(m.Field))), job, "use a lower cutoff"); err != nil {
		return nil, nil, err
	}
	if err := memory.Check(job, size*(150+16*float64(min(cutoff, len(m.Field))))); err != nil {
		return nil, nil, fmt.Errorf("spectrum: %w: %w; use a lower cutoff", ErrTooCostly, err)
	}
	wide := len(m.Field) > narrowField // its list is short, and the solver soon sees it
	if !wide {
		if err := m.checkCutoffCost(ctx, cutoff); err != nil {
			return nil, nil, err
		}
	}
	widest := 4 * float64(cutoff)
	if m.wideAsymmetric() {
		widest /= 2
	}
	for id := range windows {
		pixels := m.Window(id)
		for index := range sphere.Indices(len(m.Field), cutoff) {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			f := multi.Of(index)
			if len(f.Pixels) == 0 || wide && spread(f.Degrees) > widest {
				continue
			}
			for i, j := range f.Pixels {
				f.Pixels[i] = pixels[m.Field[j]]
			}
			frequencies = append(frequencies, f)
			weights = append(weights, float64(m.Count()/windows)/float64(m.windowsHolding(f)))
		}
	}
	return frequencies, weights, nil
}

// checkCutoffCost refuses a cutoff whose costliest frequencies are too costly, before the
// rest are listed. A solver weighs a job first, and then stops at a finished context.
func (m *multiKernel) checkCutoffCost(ctx context.Context, cutoff int) error {
	active := min(len(m.Field), cutoff)
	var costliest []multi.Index
	for i := range active {
		f := multi.New(m.Field[:active], slices.Repeat([]int{1}, active))
		f.Degrees[i] += cutoff - active
		costliest = append(costliest, m.canonical(f))
	}
	finished, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := m.solve(finished, costliest, 0); errors.Is(err, ErrTooCostly) {
		return err
	}
	return nil
}

// windowsHolding returns the number of windows whose receptive field holds f.
func (m *multiKernel) windowsHolding(f multi.Index) (windows int) {
	places, _ := m.Placements(f.Pixels)
	for _, place := range places {
		if m.holds(multi.Index{Pixels: place}) {
			windows++
		}
	}
	return windows
}

// trace returns the mean of K(x, x). A mean over n windows divides it by n, apart
// from the frequencies that some shift maps to themselves, which are added up to the cutoff.
func (m *multiKernel) trace(ctx context.Context, cutoff int) (float64, error) {
	if m.isCyclic() {
		return m.cyclicTrace(ctx, cutoff)
	}
	group := m.Invariance()
	order := float64(group.Order())
	if m.head != nil {
		group, order = m.shifts(), 1/m.head.MeanGain()
	}
	diagonal, err := m.diagonal()
	if group.Order() == 1 || err != nil {
		return diagonal, err
	}
	// A window that holds such a frequency reaches half way round an axis.
	reaches := func(a window.Axis) bool { return a.Count > 1 && 2*a.Size > a.Period() }
	if !reaches(m.Rows) && !reaches(m.Cols) {
		cutoff = 0
	} else if last, few := m.wholeCutoff(); few {
		cutoff = last
	}
	all, allWeights, err := m.enumerate(ctx, cutoff, true)
	if err != nil {
		return 0, err
	}
	var (
		periodic []multi.Index
		surplus  []float64
	)
	for i, f := range all {
		if count := sphere.Count(m.zeta, f.Degrees...); (m.fullyConnected() || len(cycles(f, group)) > 1) && !math.IsInf(count, 0) {
			periodic, surplus = append(periodic, f), append(surplus, allWeights[i]*(m.commonListed(m, f)-count/order))
		}
	}
	eigenvalues, err := m.eigenvalues(ctx, periodic)
	sum := diagonal / order
	for i, e := range eigenvalues {
		if e.isUnknown() {
			return 0, errUnresolved
		}
		sum += surplus[i] * e.value
	}
	return sum, err
}
