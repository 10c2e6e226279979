package spectrum

import (
	"context"
	"fmt"
	"math"

	"github.com/convspectra/convspectra/internal/multi"
)

// A ledger gathers eigenfunctions into the modes of a whole spectrum.
type ledger struct {
	modes    Modes // the power of a mode is that of all its eigenfunctions
	position map[float64]int
	cutoff   int
	edge     float64 // the largest eigenvalue at the last two total degrees
}

func newLedger(cutoff int) *ledger { return &ledger{position: map[float64]int{}, cutoff: cutoff} }

// checkResolved refuses an eigenvalue of f that a whole spectrum cannot hold.
func checkResolved(f multi.Index, e estimate) error {
	if e.isUnknown() {
		return errUnresolved
	}
	if e.value < -e.err {
		return fmt.Errorf("spectrum: the teacher or the student is not positive semi-definite: an eigenvalue at the degrees %v is %.3g", f.Degrees, e.value)
	}
	return nil
}

// add takes so many eigenfunctions of frequency f, with the teacher's power along them all. What cannot be resolved is left to the tail.
func (l *ledger) add(f multi.Index, e estimate, count, power float64) {
	if e.value <= e.err/standardErrors || math.IsInf(count, 0) {
		return
	}
	if f.Total() >= l.cutoff-1 {
		l.edge = max(l.edge, e.value)
	}
	j, ok := l.position[e.value]
	if !ok {
		j, l.position[e.value] = len(l.modes.List), len(l.modes.List)
		l.modes.List = append(l.modes.List, Mode{Eigenvalue: e.value, Index: indexOf(f)})
	}
	l.modes.List[j].Multiplicity += count
	l.modes.List[j].Power += power
}

// close returns the modes of the student, for a teacher of that power in all, and their edge.
func (l *ledger) close(ctx context.Context, student *multiKernel, power float64) (modes Modes, edge float64, err error) {
	trace, err := student.trace(ctx, l.cutoff)
	if err != nil {
		return Modes{}, 0, err
	}
	modes = l.modes
	for j := range modes.List {
		modes.List[j].Power /= modes.List[j].Multiplicity
	}
	modes.Sort()
	modes.Tail, modes.Unlearnable = max(0, trace-modes.Trace()), max(0, power-modes.Power())
	return modes, l.edge, modes.Validate()
}
