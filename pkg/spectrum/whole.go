package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/convspectra/convspectra/internal/memory"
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
// [Cutoff] chooses a degree that serves a given number of samples. If an eigenvalue
// of either kernel is unknown, the error wraps [ErrUnknown].
func SphereModes(ctx context.Context, teacher, student kernel.Kernel, zeta, cutoff int) (Modes, error) {
	return modesToCutoff(ctx, teacher, student, cutoff, func(k kernel.Kernel) (*multiKernel, error) {
		return newWholeKernel(k, zeta, 1)
	})
}

// MultisphereModes is [SphereModes] for the kernels and the domain of
// [Multisphere]. The cutoff bounds the sum of the degrees over the pixels. On a
// receptive field of more than 3 pixels, the product of 2k over the positive
// degrees k must also be at most 4·cutoff, which spares the many costly
// multi-indices whose eigenvalues are smaller still. The bound is 2·cutoff for a
// kernel that is integrated over more than 5 pixels, as one deeper than 2 is.
//
// The teacher may be a [kernel.Harmonic], or a [kernel.Target], which is projected on
// the harmonics of its pixels. A frequency that holds much of such a teacher's power is
// listed even beyond the cutoff, and gives its index to the mode that it joins.
//
// Tail and Unlearnable are the traces less what is listed. Beyond the cutoff, a
// kernel that pools over n shifts is taken to keep one eigenfunction in n, which
// neglects only the multi-indices that some shift maps to themselves.
func MultisphereModes(ctx context.Context, teacher, student kernel.Kernel, zeta, pixels, cutoff int) (Modes, error) {
	return modesToCutoff(ctx, teacher, student, cutoff, func(k kernel.Kernel) (*multiKernel, error) {
		return newMultiKernel(ctx, k, zeta, pixels)
	})
}

// A lister returns the modes of a pair of kernels, and a degree beyond which it lists none.
type lister func(teacher, student *multiKernel) (modes Modes, cutoff int, err error)

func modesToCutoff(ctx context.Context, teacher, student kernel.Kernel, cutoff int, open func(kernel.Kernel) (*multiKernel, error)) (Modes, error) {
	if err := checkDegrees([]int{cutoff}); err != nil {
		return Modes{}, err
	}
	return pairModes(ctx, teacher, student, open, func(t, s *multiKernel) (Modes, int, error) {
		modes, _, err := wholeSpectrum(ctx, t, s, cutoff)
		return modes, cutoff, err
	})
}

func pairModes(ctx context.Context, teacher, student kernel.Kernel, open func(kernel.Kernel) (*multiKernel, error), list lister) (_ Modes, err error) {
	defer parallel.Recover(&err, aKernel)
	s, err := open(student)
	if err != nil {
		return Modes{}, fmt.Errorf("student: %w", err)
	}
	if isTarget(teacher) {
		return s.targetModes(ctx, teacher, list)
	}
	t := s
	if !reflect.DeepEqual(teacher, student) {
		if t, err = open(teacher); err != nil {
			return Modes{}, fmt.Errorf("teacher: %w", err)
		}
	}
	if _, ok := s.Invariance().Join(t.Invariance()); !ok {
		return Modes{}, fmt.Errorf("%w for a teacher and a student that pool over unrelated shifts", ErrUnknown)
	}
	modes, _, err := list(t, s)
	return modes, err
}

// wholeSpectrum returns the modes of a pair of kernels, and the student's largest
// eigenvalue at the last two total degrees.
func wholeSpectrum(ctx context.Context, teacher, student *multiKernel, cutoff int) (modes Modes, edge float64, err error) {
	frequencies, weights, err := student.enumerate(ctx, cutoff, student.uniform() && teacher.uniform() && teacher.Cols.Side == student.Cols.Side)
	if err != nil {
		return Modes{}, 0, err
	}
	return tally(ctx, teacher, student, frequencies, weights, cutoff)
}

// tally is [wholeSpectrum] for given frequencies, each of which counts as often as its weight.
func tally(ctx context.Context, teacher, student *multiKernel, frequencies []frequency, weights []float64, cutoff int) (modes Modes, edge float64, err error) {
	own := student.Invariance()
	joint, _ := own.Join(teacher.Invariance())
	eigenvalues, err := student.eigenvalues(ctx, frequencies)
	if err != nil {
		return Modes{}, 0, err
	}
	powers, err := teacher.eigenvalues(ctx, frequencies)
	if err != nil {
		return Modes{}, 0, err
	}
	position := map[float64]int{}
	for i, f := range frequencies {
		e, power := eigenvalues[i], powers[i]
		if err := ctx.Err(); err != nil {
			return Modes{}, 0, err
		}
		if e.isUnknown() || power.isUnknown() {
			return Modes{}, 0, errUnresolved
		}
		if e.value < -e.err || power.value < -power.err {
			return Modes{}, 0, fmt.Errorf("spectrum: the teacher or the student is not positive semi-definite: "+
				"their eigenvalues at the degrees %v are %.3g and %.3g", f.degrees, power.value, e.value)
		}
		count := weights[i] * f.share(own, student.zeta)
		if e.value <= e.err/standardErrors || math.IsInf(count, 0) {
			continue // what cannot be resolved is left to the tail
		}
		if total(f.degrees) >= cutoff-1 {
			edge = max(edge, e.value)
		}
		j, ok := position[e.value]
		if !ok {
			j, position[e.value] = len(modes.List), len(modes.List)
			modes.List = append(modes.List, Mode{Eigenvalue: e.value, Index: f.index()})
		}
		modes.List[j].Multiplicity += count
		modes.List[j].Power += weights[i] * f.share(joint, student.zeta) * max(0, power.value)
	}
	for j := range modes.List {
		modes.List[j].Power /= modes.List[j].Multiplicity
	}
	modes.Sort()
	studentTrace, err := student.trace(ctx, cutoff)
	if err != nil {
		return Modes{}, 0, err
	}
	teacherTrace, err := teacher.trace(ctx, cutoff)
	if err != nil {
		return Modes{}, 0, err
	}
	modes.Tail, modes.Unlearnable = max(0, studentTrace-modes.Trace()), max(0, teacherTrace-modes.Power())
	return modes, edge, modes.Validate()
}

func total(degrees []int) (sum int) {
	for _, degree := range degrees {
		sum += degree
	}
	return sum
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
	return m.cost != nil && m.symmetry < kernel.Exchangeable && len(m.field) > 5
}

// uniform reports whether m has a window at every pixel.
func (m *multiKernel) uniform() bool { return m.Count() == m.Rows.Side*m.Cols.Side }

// enumerate lists the frequencies up to a total degree that lie within a window.
// One that several windows hold comes once for each, with weights that sum to 1.
// If alike, the first window stands for all, and its weights are that much larger.
func (m *multiKernel) enumerate(ctx context.Context, cutoff int, alike bool) (frequencies []frequency, weights []float64, err error) {
	frequencies, weights = []frequency{{}}, []float64{1}
	if len(m.field) == 0 {
		return frequencies, weights, nil
	}
	windows := m.Count()
	if alike {
		windows = 1
	}
	size := float64(windows) * math.Exp(combin.LogGeneralizedBinomial(float64(cutoff+len(m.field)), float64(cutoff)))
	job := fmt.Sprintf("listing %.3g multi-indices on a receptive field of %d pixels", size, len(m.field))
	if err := refusal.CheckWork(ctx, size*(3e4+20*float64(len(m.field))), job, "use a lower cutoff"); err != nil {
		return nil, nil, err
	}
	if err := memory.Check(job, size*(150+16*float64(min(cutoff, len(m.field))))); err != nil {
		return nil, nil, fmt.Errorf("spectrum: %w: %w; use a lower cutoff", ErrTooCostly, err)
	}
	wide := len(m.field) > narrowField // its list is short, and the solver soon sees it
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
		for index := range sphere.Indices(len(m.field), cutoff) {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			f := newFrequency(index)
			if len(f.support) == 0 || wide && spread(f.degrees) > widest {
				continue
			}
			for i, j := range f.support {
				f.support[i] = pixels[m.field[j]]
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
	active := min(len(m.field), cutoff)
	var costliest []frequency
	for i := range active {
		f := frequency{m.field[:active], slices.Repeat([]int{1}, active)}
		f.degrees[i] += cutoff - active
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
func (m *multiKernel) windowsHolding(f frequency) (windows int) {
	places, _ := m.Placements(f.support)
	for _, place := range places {
		if (frequency{support: place}).within(m.field) {
			windows++
		}
	}
	return windows
}

// trace returns the mean of K(x, x). Pooling over n shifts divides it by n, apart
// from the frequencies that some shift maps to themselves, which are added up to the cutoff.
func (m *multiKernel) trace(ctx context.Context, cutoff int) (float64, error) {
	group := m.Invariance()
	order := float64(group.Order())
	if order == 1 {
		return m.diagonal, nil
	}
	// A window that holds such a frequency reaches half way round an axis.
	reaches := func(a window.Axis) bool { return a.Count > 1 && 2*a.Size > a.Period() }
	if !reaches(m.Rows) && !reaches(m.Cols) {
		cutoff = 0
	}
	all, allWeights, err := m.enumerate(ctx, cutoff, true)
	if err != nil {
		return 0, err
	}
	var (
		periodic []frequency
		surplus  []float64
	)
	for i, f := range all {
		if count := sphere.Count(m.zeta, f.degrees...); len(f.cycles(group)) > 1 && !math.IsInf(count, 0) {
			periodic, surplus = append(periodic, f), append(surplus, allWeights[i]*(f.share(group, m.zeta)-count/order))
		}
	}
	eigenvalues, err := m.eigenvalues(ctx, periodic)
	sum := m.diagonal / order
	for i, e := range eigenvalues {
		if e.isUnknown() {
			return 0, errUnresolved
		}
		sum += surplus[i] * e.value
	}
	return sum, err
}
