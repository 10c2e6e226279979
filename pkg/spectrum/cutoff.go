package spectrum

import (
	"context"
	"errors"
	"fmt"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
)

const (
	firstCutoff = 3

	// The edge of a list of modes is its largest eigenvalue at the last two total degrees. A search aims for
	// an edge below goalEdgeRatio times the threshold of learning. If that is too costly, it accepts
	// maxEdgeRatio.
	goalEdgeRatio = 0.02
	maxEdgeRatio  = 0.5

	// wideFieldPasses is the work of a prediction for a wide asymmetric kernel, as a multiple of one first
	// answer at its cutoff. It covers the search for the cutoff, the teacher's and the student's modes, and
	// their refinement.
	wideFieldPasses = 5
)

func nextCutoff(cutoff int) int { return min(cutoff+cutoff/3, maxDegree) }

// cutoff returns a total degree that serves learning curves up to the given number of samples: the
// student's eigenvalues at that degree are below 2% of the threshold of
// learning, or 10% for a receptive field of more than 3 pixels. If the spectrum is
// too costly so far out, it settles for 50%, and failing that the error wraps
// [ErrTooCostly]. It wraps [ErrUnknown] if an eigenvalue is unknown.
//
// It tries growing cutoffs in turn. For a kernel that is integrated over more than
// 5 pixels it stops at the cutoff whose spectrum takes a fifth of the budget. It tests that cutoff
// early, on one pixel, so that a hopeless request is refused soon.
func (m *multiKernel) cutoff(ctx context.Context, samples int) (int, error) {
	if last, few := m.largestSubset(); few {
		return last, nil
	}
	s := &multiKernel{Grid: m.Grid, windowSolver: m.windowSolver, head: m.head, known: map[string]estimate{}} // rough eigenvalues will do
	goal, fallback := goalEdgeRatio, 0
	if len(s.Field) > narrowField && !s.onHypercube() {
		goal = 0.1
	}
	last, tooCostly := maxDegree, fmt.Errorf("spectrum: %w: %d samples need degrees beyond %d", ErrTooCostly, samples, maxDegree)
	if s.wideAsymmetric() {
		if last, tooCostly = s.lastCutoff(ctx, samples); last < firstCutoff {
			return 0, tooCostly
		}
	}
	for cutoff := firstCutoff; ; cutoff = nextCutoff(cutoff) {
		modes, edge, err := wholeSpectrum(ctx, s, s, cutoff)
		if errors.Is(err, errUnresolved) && s.refineBudget == 0 {
			s.refineBudget = defaultRefineBudget
			clear(s.known)
			modes, edge, err = wholeSpectrum(ctx, s, s, cutoff)
		}
		if errors.Is(err, ErrTooCostly) && fallback > 0 {
			return fallback, nil
		} else if err != nil {
			return 0, err
		}
		threshold := leastThreshold(modes, samples)
		switch {
		case edge <= goal*threshold, modes.Tail <= 1e-14*modes.Trace():
			return cutoff, nil
		case edge <= maxEdgeRatio*threshold:
			fallback = cutoff
		case fallback == 0 && s.wideAsymmetric():
			// Listing more modes only lowers the threshold.
			if edge, err = s.edgeOnOnePixel(ctx, last); err != nil {
				return 0, err
			} else if edge > maxEdgeRatio*threshold {
				return 0, tooCostly
			}
		}
		if cutoff == last {
			if fallback > 0 {
				return fallback, nil
			}
			return 0, tooCostly
		}
	}
}

// leastThreshold returns the sum of the eigenvalues beyond the first 2P, divided
// by 2P. The threshold of learning from P samples is at least that.
func leastThreshold(modes Modes, samples int) float64 {
	rank := 2 * float64(samples)
	beyond, left := modes.Tail, rank
	for _, mode := range modes.List {
		beyond += mode.Eigenvalue * max(0, mode.Multiplicity-left)
		left = max(0, left-mode.Multiplicity)
	}
	return beyond / rank
}

// lastCutoff returns the largest cutoff within the budget, or 0 if there is none, and the error that
// refuses the next one. It computes no eigenvalue.
func (m *multiKernel) lastCutoff(ctx context.Context, samples int) (last int, tooCostly error) {
	for cutoff := firstCutoff; ; last, cutoff = cutoff, nextCutoff(cutoff) {
		frequencies, _, err := m.enumerate(ctx, cutoff, m.hasWindowAtEveryPixel())
		if err == nil {
			frequencies, err = m.unsolved(ctx, frequencies)
		}
		if err != nil {
			return last, err
		}
		job := fmt.Sprintf("predicting for %d samples, from the spectrum to degree %d or beyond on a receptive field of %d pixels,", samples, cutoff, len(m.Field))
		advice := "use fewer samples, a smaller field, or depth 2, which is cheap with any filter"
		if err := refusal.CheckWork(ctx, wideFieldPasses*m.cost(frequencies), job, advice); err != nil {
			return last, err
		}
	}
}

// edgeOnOnePixel returns a cheap lower bound on the edge of [wholeSpectrum]: the
// larger eigenvalue of the last two degrees, on the middle of the receptive field.
func (m *multiKernel) edgeOnOnePixel(ctx context.Context, cutoff int) (float64, error) {
	pixel := []int{m.Window(0)[m.Field[len(m.Field)/2]]}
	e, err := m.eigenvalues(ctx, []multi.Index{multi.New(pixel, []int{cutoff - 1}), multi.New(pixel, []int{cutoff})})
	if err != nil {
		return 0, err
	}
	return max(e[0].value, e[1].value), nil
}
