package curve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// The averaged estimator. The prediction at a test point z is w·y, with
// w = (K_S + PλI)⁻¹·k_S(z). Its squared error is quadratic in the teacher, so
// the mean over Gaussian teachers is
//
//	K_T(z,z) − 2·w·k_T(z) + wᵀ·K_T·w + σ²·|w|²,
//
// with noise of variance σ² on the labels. Stopping early changes only w. The teacher's
// Gram matrix is never factorised.

// defaultCacheBytes bounds the teachers' matrices that a trial keeps for later pairs.
// Those that do not fit are formed again.
const defaultCacheBytes = 2 << 30

// matrices are the values of one kernel on the points of a trial.
type matrices struct {
	gram     *mat.SymDense // training × training
	cross    *mat.Dense    // training × test
	diagonal []float64     // test; only for a teacher
}

func matricesBytes(t trial) float64 {
	p := float64(t.largest())
	return 8 * p * (p + float64(t.testPoints))
}

// keptLimit returns the number of kernels whose matrices may be kept.
func (e *experiment) keptLimit(t trial) int { return max(1, int(e.cacheBytes/matricesBytes(t))) }

func (e *experiment) averagedBytes(t trial) float64 {
	teachers := map[int]bool{}
	for i, teacher := range e.teacher {
		if !e.matched(i) {
			teachers[teacher] = true
		}
	}
	p, m := float64(t.largest()), float64(t.testPoints)
	bytes := float64(1+min(len(teachers), e.keptLimit(t)))*matricesBytes(t) + 8*(p*m+(p+m)*float64(e.domain.Dims()))
	bytes += fitsBytes(t, e.time)
	if t.ridged() || t.noise > 0 || len(teachers) > 0 {
		for _, size := range t.sizes {
			bytes += 8 * float64(size) * m
		}
	}
	return bytes
}

// An averagedTrial forms the matrices of one trial, and keeps them for as long as
// a later pair needs them.
type averagedTrial struct {
	*experiment
	trial
	train, test *mat.Dense
	kept        map[int]matrices
	uses        []int // by kernel: how many uses are still to come, as a student or as a teacher
}

func (e *experiment) averaged(ctx context.Context, t trial, wanted []int, emit func(int, result) error) (err error) {
	w := &averagedTrial{experiment: e, trial: t, kept: map[int]matrices{}, uses: make([]int, len(e.kernels))}
	if w.train, w.test, err = e.points(t); err != nil {
		return err
	}
	for _, i := range wanted {
		if !e.matched(i) {
			w.uses[e.teacher[i]]++
		}
	}
	groups := groupBy(wanted, e.student)
	for _, pairs := range groups {
		w.uses[e.student[pairs[0]]]++
	}
	for _, pairs := range groups {
		if err := w.measureStudent(ctx, pairs, emit); err != nil {
			return err
		}
	}
	return nil
}

// matched reports whether pair i's error follows from the student's fit alone.
func (e *experiment) matched(i int) bool {
	return e.teacher[i] == e.student[i] && !stopsEarly(e.time[i])
}

// get returns the matrices of kernel k, and whether they are kept for others.
func (w *averagedTrial) get(ctx context.Context, k int) (m matrices, kept bool, err error) {
	m, kept = w.kept[k]
	if !kept {
		if m.gram, err = w.gram(ctx, k); err != nil {
			return m, false, err
		}
		if m.cross, err = kernel.Cross(ctx, w.kernels[k], w.train, w.test, kernel.Workers(w.workers)); err != nil {
			return m, false, err
		}
		if slices.Contains(w.teacher, k) {
			if m.diagonal, err = kernel.Diagonal(ctx, w.kernels[k], w.test, kernel.Workers(w.workers)); err != nil {
				return m, false, err
			}
		}
	}
	delete(w.kept, k)
	if kept = w.uses[k] > 0 && len(w.kept) < w.keptLimit(w.trial); kept {
		w.kept[k] = m
	}
	return m, kept, nil
}

func (w *averagedTrial) gram(ctx context.Context, k int) (*mat.SymDense, error) {
	memory.Reclaim(w.largest())
	return kernel.Gram(ctx, w.kernels[k], w.train, kernel.Workers(w.workers))
}

// measureStudent measures the pairs that share a student.
func (w *averagedTrial) measureStudent(ctx context.Context, pairs []int, emit func(int, result) error) error {
	f, diagonal, warnings, err := w.fitStudent(ctx, pairs)
	if err != nil {
		return err
	}
	groups := groupBy(pairs, w.time)
	for g, group := range groups {
		time, others := w.time[group[0]], slices.DeleteFunc(slices.Clone(group), w.matched)
		var weights []*mat.Dense // by size, with a column for each test point
		if !f.givesVariance() || w.noise > 0 || len(others) > 0 {
			weights = make([]*mat.Dense, len(w.sizes))
			for j := range weights {
				if weights[j], err = f.weights(ctx, j, time); err != nil {
					return err
				}
			}
		}
		singular := f.singularAt(time)
		report := func(i int, r result, err error) error {
			if err != nil {
				return err
			}
			r.Singular, r.Warnings = singular, warnings
			return emit(i, r)
		}
		for _, i := range group {
			if w.matched(i) {
				r, err := matchedResult(f, diagonal, weights)
				if err := report(i, r, err); err != nil {
					return err
				}
			}
		}
		if g == len(groups)-1 {
			*f = fits{} // make room for the teachers
		}
		for _, i := range others {
			r, err := w.testOn(ctx, w.teacher[i], weights, singular)
			if err := report(i, r, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// fitStudent prepares the fits of the student that the pairs share, whose targets are
// its values at the test points. It also returns its diagonal there, if it is a teacher.
func (w *averagedTrial) fitStudent(ctx context.Context, pairs []int) (f *fits, diagonal []float64, warnings []regress.Warning, err error) {
	student := w.student[pairs[0]]
	w.uses[student]--
	m, kept, err := w.get(ctx, student)
	if err != nil {
		return nil, nil, nil, err
	}
	warnings = w.studentWarnings(w.trial, w.kernels[student], w.train, m.gram)
	f, err = newFits(func() (*mat.SymDense, error) {
		gram := m.gram
		switch {
		case kept:
			memory.Reclaim(w.largest())
			return linalg.Clone(gram), nil
		case gram == nil:
			return w.gram(ctx, student)
		}
		m.gram = nil
		return gram, nil
	}, m.cross, w.trial)
	return f, m.diagonal, warnings, err
}

// addNoise adds the labels' share σ²·|w|² to the error at each test point.
func (t trial) addNoise(errs []float64, weights *mat.Dense) {
	if t.noise == 0 {
		return
	}
	for row := range rowsOf(weights) {
		for z, w := range weights.RawRowView(row) {
			errs[z] += t.noise * w * w
		}
	}
}

// matchedResult is the case K_T = K_S, in which the error without noise reduces to
// K(z,z) − w·k(z) − Pλ·|w|². Without a ridge that is the posterior variance, for
// which one factor needs no weights.
func matchedResult(f *fits, diagonal []float64, weights []*mat.Dense) (r result, err error) {
	for j, p := range f.sizes {
		errs, noise := slices.Clone(diagonal), roundingNoise(diagonal, nil, false)
		if f.givesVariance() {
			if errs, err = f.nested.Variance(p, diagonal); err != nil {
				return r, err
			}
		} else {
			noise = roundingNoise(diagonal, weights[j], f.singular)
			shift := float64(p) * f.ridges[j]
			for row := range p {
				cross := f.y.RawRowView(row)
				for z, w := range weights[j].RawRowView(row) {
					errs[z] -= w * (cross[z] + shift*w)
				}
			}
		}
		for z := range errs {
			errs[z] = max(errs[z], 0) // rounding, where the target is learnt exactly
		}
		if weights != nil {
			f.addNoise(errs, weights[j])
		}
		r.add(errs, noise)
	}
	return r, nil
}

// testOn measures a student's weights against a teacher.
func (w *averagedTrial) testOn(ctx context.Context, teacher int, weights []*mat.Dense, singular bool) (r result, err error) {
	w.uses[teacher]--
	m, _, err := w.get(ctx, teacher)
	if err != nil {
		return r, err
	}
	for j, p := range w.sizes {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		errs := linalg.QuadraticForms(m.gram.SliceSym(0, p).(*mat.SymDense), weights[j])
		for row := range p {
			cross := m.cross.RawRowView(row)
			for z, weight := range weights[j].RawRowView(row) {
				errs[z] -= 2 * weight * cross[z]
			}
		}
		largest := floats.Norm(m.diagonal, math.Inf(1)) // a function may well vanish at a point
		for z, variance := range m.diagonal {
			if errs[z] += variance; errs[z] < -1e-3*max(math.Abs(variance), 1e-3*largest) {
				return r, fmt.Errorf("curve: a mean squared error on %d points came to %.3g: the teacher is not positive semi-definite, or the student needs a ridge", p, errs[z])
			}
			errs[z] = max(errs[z], 0)
		}
		w.addNoise(errs, weights[j])
		r.add(errs, roundingNoise(m.diagonal, weights[j], singular))
	}
	return r, nil
}

// roundingNoise returns the rounding error of a mean squared error. Each value of the
// teacher errs in proportion to its diagonal, and the weights multiply those errors.
// They may be nil where they are known to be moderate. A singular fit also misses
// the eigenvalues that rounding hides, which grow with the number of training points.
func roundingNoise(diagonal []float64, weights *mat.Dense, singular bool) float64 {
	points, gain := float64(len(diagonal)), 1.0
	if weights != nil {
		gain += math.Pow(weights.Norm(2), 2) / points
	}
	if singular {
		gain += float64(rowsOf(weights))
	}
	return kernelRounding * gain * floats.Sum(diagonal) / points
}
