package spectrum

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/parallel"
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
	defer parallel.Recover(&err, panicSource)
	s, err := newMultiKernel(student, zeta, pixels)
	if err != nil {
		return Modes{}, fmt.Errorf("student: %w", err)
	}
	defer func() { modes.Solver, modes.Points = s.name, s.distinctPoints(modes) }()
	l := &lowered.Kernel{Grid: s.Grid, Constituent: s.Constituent}
	same := reflect.DeepEqual(teacher, student)
	if !same {
		if l, err = lower(teacher, lowered.Multisphere(zeta, pixels)); err != nil {
			return Modes{}, fmt.Errorf("teacher: %w", err)
		}
	}
	if isTarget(l.Grid, l.Constituent) {
		return s.targetModes(ctx, l.Constituent, list)
	}
	t := s
	if !same {
		if t, err = withSolver(l, zeta); err != nil {
			return Modes{}, fmt.Errorf("teacher: %w", err)
		}
	}
	if !s.relatedShifts(t) {
		return Modes{}, errUnrelated
	}
	modes, _, err = list(t, s)
	return modes, err
}

// An eigenspace is count eigenfunctions of the student that share a frequency and an
// eigenvalue, with the teacher's power along all of them together.
type eigenspace struct {
	index multi.Index
	estimate
	count, power float64
}

// resolved reports whether s can be listed. One whose eigenvalue is lost in its error is left to the tail.
func (s eigenspace) resolved() bool { return s.value > s.err/standardErrors && !math.IsInf(s.count, 0) }

// checkEigenvalue refuses an eigenvalue of f that is unknown or negative.
func checkEigenvalue(f multi.Index, e estimate) error {
	if e.isUnknown() {
		return errUnresolved
	}
	if e.value < -e.err {
		return fmt.Errorf("spectrum: the teacher or the student is not positive semi-definite: an eigenvalue at the degrees %v is %.3g", f.Degrees, e.value)
	}
	return nil
}

// wholeSpectrum returns the modes of a pair of kernels up to a total degree. It also returns
// their edge, which is the student's largest eigenvalue at the last two total degrees.
func wholeSpectrum(ctx context.Context, teacher, student *multiKernel, cutoff int) (modes Modes, edge float64, err error) {
	firstWindowOnly := student.head != nil || student.hasWindowAtEveryPixel() && teacher.hasWindowAtEveryPixel() && teacher.Cols.Side == student.Cols.Side
	frequencies, weights, err := student.enumerate(ctx, cutoff, firstWindowOnly)
	if err != nil {
		return Modes{}, 0, err
	}
	return modesAt(ctx, teacher, student, frequencies, weights, cutoff)
}

// modesAt is [wholeSpectrum] for given frequencies, each of which counts as often as its
// weight. Eigenspaces with equal eigenvalues are merged into one mode.
func modesAt(ctx context.Context, teacher, student *multiKernel, frequencies []multi.Index, weights []float64, cutoff int) (modes Modes, edge float64, err error) {
	position := map[float64]int{}
	add := func(s eigenspace) {
		if !s.resolved() {
			return
		}
		if s.index.Total() >= cutoff-1 {
			edge = max(edge, s.value)
		}
		j, ok := position[s.value]
		if !ok {
			j, position[s.value] = len(modes.List), len(modes.List)
			modes.List = append(modes.List, Mode{Eigenvalue: s.value, Index: indexOf(s.index)})
		}
		modes.List[j].Multiplicity += s.count
		modes.List[j].Power += s.power
	}
	if student.head != nil {
		err = student.eachWaveSpace(ctx, teacher, frequencies, add)
	} else {
		err = student.eachEigenspace(ctx, teacher, frequencies, weights, add)
	}
	if err != nil {
		return Modes{}, 0, err
	}
	for j := range modes.List {
		modes.List[j].Power /= modes.List[j].Multiplicity
	}
	modes.Sort()

	power, err := teacher.trace(ctx, cutoff)
	if err != nil {
		return Modes{}, 0, err
	}
	trace, err := student.trace(ctx, cutoff)
	if err != nil {
		return Modes{}, 0, err
	}
	modes.Tail, modes.Unlearnable = max(0, trace-modes.Trace()), max(0, power-modes.Power())
	return modes, edge, modes.Validate()
}

// eachEigenspace visits the eigenspace of the student m at each frequency.
func (m *multiKernel) eachEigenspace(ctx context.Context, teacher *multiKernel, frequencies []multi.Index, weights []float64, visit func(eigenspace)) error {
	eigenvalues, err := m.eigenvalues(ctx, frequencies)
	if err != nil {
		return err
	}
	powers, err := teacher.powers(ctx, m, frequencies, weights)
	if err != nil {
		return err
	}
	for i, f := range frequencies {
		if err := cmp.Or(ctx.Err(), checkEigenvalue(f, eigenvalues[i]), checkEigenvalue(f, powers[i])); err != nil {
			return err
		}
		visit(eigenspace{f, eigenvalues[i], weights[i] * m.meanSharedCount(m, f), weights[i] * max(0, powers[i].value)})
	}
	return nil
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
		if m.head != nil && e.value > 0 && !student.commutesWith(m.shifts()) {
			powers[i] = e.scaled(m.powerAtIndex(frequencies[i]) / e.value)
		} else if count := student.sharedCount(m, frequencies[i]); !math.IsInf(count, 0) {
			powers[i] = e.scaled(count)
		}
	}
	return powers, err
}

// spread returns the product of 2k over the degrees k. At one total degree, a larger spread tends to mean
// a smaller eigenvalue.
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

// ignoresPixelOrder reports whether m's constituent reads the whole input, and treats all its pixels alike.
func (m *multiKernel) ignoresPixelOrder() bool {
	return m.Symmetry >= lowered.Exchangeable && len(m.Field) == m.InputPixels()
}

// hasWindowAtEveryPixel reports whether m has a window at every pixel, so that they are all shifts of the
// first.
func (m *multiKernel) hasWindowAtEveryPixel() bool { return m.Count() == m.InputPixels() }

// enumerate lists the frequencies up to a total degree that lie within a window.
// One that several windows hold comes once for each, with weights that sum to 1.
// With firstWindowOnly, the first window stands for all, and its weights are that much larger.
func (m *multiKernel) enumerate(ctx context.Context, cutoff int, firstWindowOnly bool) (frequencies []multi.Index, weights []float64, err error) {
	frequencies, weights = []multi.Index{{}}, []float64{1}
	if len(m.Field) == 0 {
		return frequencies, weights, nil
	}
	if m.fullyConnected() { // One subset of each size stands for all.
		for k := 1; k <= min(cutoff, len(m.Field)) && logBinomial(len(m.Field), k) < math.Log(1/underflow); k++ {
			count, _ := new(big.Int).Binomial(int64(len(m.Field)), int64(k)).Float64()
			frequencies, weights = append(frequencies, subset(m.Field[:k])), append(weights, count)
		}
		return frequencies, weights, nil
	}
	windows, list := m.Count(), m.indicesInField
	if firstWindowOnly {
		windows = 1
	}
	if m.onHypercube() {
		list = m.subsetsInField
	}
	views, err := list(ctx, cutoff, windows)
	if err != nil {
		return nil, nil, err
	}
	for id := range windows {
		for _, view := range views {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			f := m.inWindow(id, view)
			frequencies = append(frequencies, f)
			weights = append(weights, float64(m.Count()/windows)/float64(m.windowsHolding(f)))
		}
	}
	return frequencies, weights, nil
}

// indicesInField returns the multi-indices on m's receptive field up to a total degree, apart from
// the constant. It refuses a list that would be too costly to repeat in so many windows.
func (m *multiKernel) indicesInField(ctx context.Context, cutoff, windows int) (views []multi.Index, err error) {
	size := float64(windows) * math.Exp(logBinomial(cutoff+len(m.Field), cutoff))
	job := fmt.Sprintf("listing %.3g multi-indices on a receptive field of %d pixels", size, len(m.Field))
	work, bytes := size*(3e4+20*float64(len(m.Field))), size*(150+16*float64(min(cutoff, len(m.Field))))
	if err := checkCost(ctx, work, bytes, job, "use a lower cutoff"); err != nil {
		return nil, err
	}
	wide := len(m.Field) > narrowField
	if !wide { // A wide field's list is short, so its solver soon refuses it anyway.
		if err := m.checkCutoffCost(ctx, cutoff); err != nil {
			return nil, err
		}
	}
	maxSpread := 4 * float64(cutoff)
	if m.wideAsymmetric() {
		maxSpread /= 2
	}
	for index := range sphere.Indices(len(m.Field), cutoff) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		view := multi.Of(index)
		if len(view.Pixels) == 0 || wide && spread(view.Degrees) > maxSpread {
			continue
		}
		for i, j := range view.Pixels {
			view.Pixels[i] = m.Field[j]
		}
		views = append(views, view)
	}
	return views, nil
}

// checkCutoffCost refuses a cutoff whose costliest frequencies are over the budget, before the rest are
// listed. It calls the solver with a cancelled context: a solver checks its budget first, and then stops
// without doing the work.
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

// trace returns the mean of K(x, x). A mean over n shifts keeps about one eigenfunction in n, and so
// divides the trace by n. The frequencies at which it keeps another share are corrected up to the cutoff.
func (m *multiKernel) trace(ctx context.Context, cutoff int) (float64, error) {
	group := m.Invariance()
	order := float64(group.Order())
	if m.head != nil {
		group, order = m.shifts(), 1/m.head.MeanGain()
	}
	diagonal, err := m.diagonal()
	if group.Order() == 1 && !m.isCyclic() || err != nil {
		return diagonal, err
	}
	// A shift fixes a frequency other than the constant only if a window reaches half way round an axis.
	reaches := func(a window.Axis) bool { return a.Count > 1 && 2*a.Size > a.Period() }
	switch last, few := m.largestSubset(); {
	case m.isCyclic():
		order, cutoff = float64(m.Cyclic.Shifts()), max(cutoff, multi.Of(m.Pattern).Total())
	case !reaches(m.Rows) && !reaches(m.Cols):
		cutoff = 0
	case few:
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
		uneven := m.isCyclic() || m.fullyConnected() || len(fixingPeriods(f, group)) > 1
		if count := sphere.Count(m.zeta, f.Degrees...); uneven && !math.IsInf(count, 0) {
			periodic, surplus = append(periodic, f), append(surplus, allWeights[i]*(m.meanSharedCount(m, f)-count/order))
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
