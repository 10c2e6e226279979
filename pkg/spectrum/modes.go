package spectrum

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/refusal"
)

// ErrUnknown is wrapped by the error returned for a valid kernel whose
// spectrum on the requested domain this package cannot compute.
var ErrUnknown = refusal.ErrUnknown

// A Mode is a set of eigenfunctions of a student kernel that share one
// eigenvalue, with the part of a target function that lies along them.
type Mode struct {
	// Eigenvalue is the student's, for the probability measure of the data.
	Eigenvalue float64

	// Multiplicity is the number of eigenfunctions. It need not be whole, so
	// that one Mode can stand for a narrow band of a dense spectrum.
	Multiplicity float64

	// Power is the mean square E|c|² of the target's coefficient along each
	// of them. The Mode holds Multiplicity·Power of the target in all.
	Power float64

	// Index is the frequency of the eigenfunctions. Where several share the eigenvalue,
	// as the shifts and mirror images of a pattern may, it is one of them.
	// It is empty for a band, and for the modes of a Gram matrix.
	Index Index
}

// Modes is a student's spectrum together with a teacher's power in the
// student's eigenfunctions: all that the replica formula needs to know about
// a regression problem.
//
// A spectrum is usually infinite, and List holds its upper part. The rest is
// summed up in two numbers, which describe it well as long as the number of
// samples stays far below Count.
type Modes struct {
	// List holds the modes in any order. The functions of this package
	// return them by decreasing eigenvalue.
	List []Mode

	// Tail is the sum of the student's eigenvalues that List leaves out.
	// With P samples it acts as a ridge Tail/P.
	Tail float64

	// Unlearnable is the target's power outside List: along the modes left
	// out, and outside the student's span. It acts as noise on the labels.
	Unlearnable float64

	// Points is the number of different inputs, if the domain is finite as the hypercube is, and otherwise 0.
	// A training set then repeats points, which the replica formula allows for. Points is at least Count. If they
	// are equal, Points counts the classes of inputs that the student tells apart, and Unlearnable is the target's
	// variance within those classes.
	Points float64

	// Unresolved is zero unless the target is a function that had to be projected on the modes.
	Unresolved Unresolved

	// Solver names the method that found the student's eigenvalues. It is empty for a Gram matrix.
	Solver string
}

// Unresolved describes what the projection of a function misses. [Modes] counts the power
// above the projection's degree as unlearnable, which is right while that degree is not learnt.
type Unresolved struct {
	// Power is the mean square of the function less its projection, at random points.
	Power float64

	// Eigenvalue is the student's largest just above the projection's degree, on one of
	// the function's pixels. It is 0 if the student's list ends sooner.
	Eigenvalue float64
}

// Count returns the number of eigenfunctions in m.List whose eigenvalue is
// positive.
func (m Modes) Count() float64 {
	var n float64
	for _, mode := range m.List {
		if mode.Eigenvalue > 0 {
			n += mode.Multiplicity
		}
	}
	return n
}

// Trace returns the sum of all the student's eigenvalues, Tail included. It
// equals the mean of K(x, x) over the data.
func (m Modes) Trace() float64 {
	sum := m.Tail
	for _, mode := range slices.Backward(m.List) {
		sum += mode.Multiplicity * mode.Eigenvalue
	}
	return sum
}

// Power returns the mean square of the target, Unlearnable included. It is
// the error of a student that has seen no data.
func (m Modes) Power() float64 {
	sum := m.Unlearnable
	for _, mode := range slices.Backward(m.List) {
		sum += mode.Multiplicity * mode.Power
	}
	return sum
}

// Sort orders m.List by decreasing eigenvalue, in place.
func (m Modes) Sort() {
	slices.SortStableFunc(m.List, func(a, b Mode) int { return cmp.Compare(b.Eigenvalue, a.Eigenvalue) })
}

// Validate returns an error that names the first number in m that is
// negative, infinite or NaN, and nil if there is none.
func (m Modes) Validate() error {
	bad := func(v float64) bool { return !(v >= 0) || math.IsInf(v, 1) }
	for i, mode := range m.List {
		if bad(mode.Eigenvalue) || bad(mode.Multiplicity) || bad(mode.Power) {
			return fmt.Errorf("spectrum: List[%d] is %+v: each number must be finite and not negative", i, mode)
		}
	}
	if bad(m.Points) {
		return fmt.Errorf("spectrum: Points is %g: it must be finite and not negative", m.Points)
	}
	if bad(m.Tail) {
		return fmt.Errorf("spectrum: Tail is %g: it must be finite and not negative", m.Tail)
	}
	if bad(m.Unlearnable) {
		return fmt.Errorf("spectrum: Unlearnable is %g: it must be finite and not negative", m.Unlearnable)
	}
	return nil
}
