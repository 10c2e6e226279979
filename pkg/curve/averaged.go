package curve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// The averaged estimator. The prediction at a test point z is w·y, with
// w = (K_S + PλI)⁻¹·k_S(z). Its squared error is quadratic in the teacher, so
// the mean over Gaussian teachers is
//
//	K_T(z,z) − 2·w·k_T(z) + wᵀ·K_T·w.
//
// The teacher's Gram matrix is never factorised.

// keptBytes bounds the teachers' matrices that a trial keeps for later pairs.
// Those that do not fit are formed again.
const keptBytes = 2 << 30

// matrices are the values of one kernel on the points of a trial.
type matrices struct {
	gram     *mat.SymDense // training × training
	cross    *mat.Dense    // training × test
	diagonal []float64     // test
}

func matricesBytes(t trial) float64 {
	p := float64(t.largest())
	return 8 * p * (p + float64(t.testPoints))
}

// keptLimit returns the number of kernels whose matrices may be kept.
func (e *experiment) keptLimit(t trial) int { return max(1, int(e.room/matricesBytes(t))) }

func (e *experiment) averagedBytes(t trial) float64 {
	teachers := map[int]bool{}
	for i, teacher := range e.teacher {
		if teacher != e.student[i] {
			teachers[teacher] = true
		}
	}
	p, m := float64(t.largest()), float64(t.testPoints)
	bytes := float64(1+min(len(teachers), e.keptLimit(t)))*matricesBytes(t) + 8*(p*m+(p+m)*float64(e.domain.Dims()))
	if e.ridge.Lambda > 0 {
		bytes += 8 * p * p
	}
	if e.ridge.Lambda > 0 || len(teachers) > 0 {
		for _, size := range t.sizes {
			bytes += 8 * float64(size) * m
		}
	}
	return bytes
}

// A workshop forms the matrices of one trial, and keeps them for as long as
// a pair is waiting for them.
type workshop struct {
	*experiment
	trial
	train, test *mat.Dense
	kept        map[int]matrices
	waiting     []int // by kernel: the uses still to come, as a student or as the teacher of another
}

func (e *experiment) averaged(ctx context.Context, t trial, wanted []int, emit func(int, result) error) (err error) {
	w := &workshop{experiment: e, trial: t, kept: map[int]matrices{}, waiting: make([]int, len(e.kernels))}
	if w.train, w.test, err = e.points(t); err != nil {
		return err
	}
	for _, i := range wanted {
		if e.teacher[i] != e.student[i] {
			w.waiting[e.teacher[i]]++
		}
	}
	groups := groupBy(wanted, e.student)
	for _, pairs := range groups {
		w.waiting[e.student[pairs[0]]]++
	}
	for _, pairs := range groups {
		weights, singular, err := w.learn(ctx, pairs, emit)
		if err != nil {
			return err
		}
		for _, i := range pairs {
			if e.teacher[i] == e.student[i] {
				continue
			}
			r, err := w.examine(ctx, e.teacher[i], weights)
			if err != nil {
				return err
			}
			r.Singular = singular
			if err := emit(i, r); err != nil {
				return err
			}
		}
	}
	return nil
}

// get returns the matrices of kernel k, and whether they are kept for others.
func (w *workshop) get(ctx context.Context, k int) (m matrices, kept bool, err error) {
	m, kept = w.kept[k]
	if !kept {
		if m.gram, err = w.gram(ctx, k); err != nil {
			return m, false, err
		}
		if m.cross, err = kernel.Cross(ctx, w.kernels[k], w.train, w.test, kernel.Workers(w.workers)); err != nil {
			return m, false, err
		}
		if m.diagonal, err = kernel.Diagonal(ctx, w.kernels[k], w.test, kernel.Workers(w.workers)); err != nil {
			return m, false, err
		}
	}
	delete(w.kept, k)
	if kept = w.waiting[k] > 0 && len(w.kept) < w.keptLimit(w.trial); kept {
		w.kept[k] = m
	}
	return m, kept, nil
}

func (w *workshop) gram(ctx context.Context, k int) (*mat.SymDense, error) {
	reclaim(w.largest())
	return kernel.Gram(ctx, w.kernels[k], w.train, kernel.Workers(w.workers))
}

// learn factorises the student that the pairs share, and emits those in which
// it is its own teacher. If there are others it returns its weights, for each
// size a matrix with a column for each test point.
func (w *workshop) learn(ctx context.Context, pairs []int, emit func(int, result) error) (weights []*mat.Dense, singular bool, err error) {
	student := w.student[pairs[0]]
	w.waiting[student]--
	m, kept, err := w.get(ctx, student)
	if err != nil {
		return nil, false, err
	}
	n, err := newNested(func() (*mat.SymDense, error) {
		gram := m.gram
		switch {
		case kept:
			reclaim(w.largest())
			return linalg.Clone(gram), nil
		case gram == nil:
			return w.gram(ctx, student)
		}
		m.gram = nil
		return gram, nil
	}, m.cross, w.ridge)
	if err != nil {
		return nil, false, err
	}

	matched := slices.DeleteFunc(slices.Clone(pairs), func(i int) bool { return w.teacher[i] != student })
	if n.factor == nil || len(matched) < len(pairs) {
		weights = make([]*mat.Dense, len(w.sizes))
		for j, p := range w.sizes {
			if weights[j], err = n.solve(ctx, p); err != nil {
				return nil, false, err
			}
		}
	}
	for _, i := range matched {
		if err := emit(i, matchedResult(n, m.diagonal, w.sizes, weights)); err != nil {
			return nil, false, err
		}
	}
	return weights, n.singular, nil
}

// matchedResult is the case K_T = K_S, in which the error reduces to
// K(z,z) − w·k(z) − Pλ·|w|². With one factor for all sizes, w·k(z) is a running
// sum of squares down a column of U⁻ᵀ·k(z), and no weights are needed.
func matchedResult(n *nested, diagonal []float64, sizes []int, weights []*mat.Dense) result {
	r := result{Singular: n.singular}
	errs, row := slices.Clone(diagonal), 0
	for j, p := range sizes {
		if n.factor == nil {
			errs, row = slices.Clone(diagonal), 0
		}
		for shift := n.shift(p); row < p; row++ {
			if n.factor != nil {
				for z, v := range n.half.RawRowView(row) {
					errs[z] -= v * v
				}
				continue
			}
			cross := n.b.RawRowView(row)
			for z, w := range weights[j].RawRowView(row) {
				errs[z] -= w * (cross[z] + shift*w)
			}
		}
		for z := range errs {
			errs[z] = max(errs[z], 0) // rounding, where the target is learnt exactly
		}
		r.add(errs)
	}
	return r
}

// examine measures a student's weights against a teacher that differs from it.
func (w *workshop) examine(ctx context.Context, teacher int, weights []*mat.Dense) (r result, err error) {
	w.waiting[teacher]--
	m, _, err := w.get(ctx, teacher)
	if err != nil {
		return r, err
	}
	for j, p := range w.sizes {
		if err := ctx.Err(); err != nil {
			return r, err
		}
		errs := linalg.QuadraticForms(leadingBlock(m.gram, p), weights[j])
		for row := range p {
			cross := m.cross.RawRowView(row)
			for z, weight := range weights[j].RawRowView(row) {
				errs[z] -= 2 * weight * cross[z]
			}
		}
		for z, variance := range m.diagonal {
			if errs[z] += variance; errs[z] < -1e-3*math.Abs(variance) {
				return r, fmt.Errorf("curve: a mean squared error on %d points came to %.3g: the teacher is not positive semi-definite, or the student needs a ridge", p, errs[z])
			}
			errs[z] = max(errs[z], 0)
		}
		r.add(errs)
	}
	return r, nil
}
