package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/torus"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// maxWaveNumber keeps the square of a wave number exact.
const maxWaveNumber = 1 << 26

// Torus returns the eigenvalue of k for each wave vector n, with data uniform
// on the torus [0, 1)ᵈ. A wave vector has one integer, of either sign, for
// each of the d values of an input.
//
// k is a periodic constituent, or a kernel.Local or kernel.Conv of one.
// By itself a constituent is the fully connected kernel, and its eigenvalues
// are its Fourier coefficients λ(n). With N patches the eigenvalue is
//
//	Λ(n) = Σ λ(n seen through the patch) / N,
//
// over the patches that hold every non-zero entry of n. That is right for
// every filter size s ≤ d, where Lemmas C.1 and C.2 of Favero, Cagnetta and
// Wyart (2021) need 2s ≤ d+1.
//
// Multiplicity counts the eigenfunctions that the shifts of n give, as those
// lemmas do. For a local kernel each distinct shift of exp(2πi n·x) by a
// multiple of the stride is one; for a convolutional kernel their sum is the
// only one. Other wave vectors, −n among them, may have the same eigenvalue:
// [TorusModes] gathers them.
//
// The coefficients of [kernel.Periodic] and of a [kernel.FourierSeries] are closed forms.
// Those of [kernel.Chordal] are integrals of Bessel functions, with about ten
// correct digits at any frequency, for α = 2 and from 0.02 to 1.999. Any other
// constituent must depend on x − y alone, with period 1. It is sampled on a grid
// of up to two million points, which reaches the wave numbers 32767, 255, 31, 7,
// 3, 1 and 1 for patches of 1 to 7 values; Error then bounds the aliasing. A
// negative eigenvalue is returned as it is.
//
// The error wraps [ErrUnknown] for a kernel that plane waves do not
// diagonalise, such as the Laplacian, which is not periodic.
func Torus(ctx context.Context, k kernel.Kernel, waves [][]int) ([]Eigenvalue, error) {
	if len(waves) == 0 {
		return nil, errors.New("spectrum: no wave vector given")
	}
	for _, n := range waves {
		if len(n) != len(waves[0]) {
			return nil, fmt.Errorf("spectrum: the wave vectors %v and %v differ in length", waves[0], n)
		}
	}
	return onTorus(ctx, k, len(waves[0]), waves)
}

// onTorus is [Torus] for wave vectors that may leave out their last zeros.
func onTorus(ctx context.Context, k kernel.Kernel, dim int, waves [][]int) (_ []Eigenvalue, err error) {
	defer parallel.Recover(&err, panicSource)
	sparse := make([]multi.Index, len(waves))
	for i, n := range waves {
		sparse[i] = multi.Of(n)
		for _, v := range n {
			if v < -maxWaveNumber || v > maxWaveNumber {
				return nil, fmt.Errorf("spectrum: the wave number %d is past the limit of %d", v, maxWaveNumber)
			}
		}
	}
	t, solver, err := torusKernel(k, dim)
	if err != nil {
		return nil, err
	}
	found, err := torus.Eigenvalues(ctx, t, sparse)
	if err != nil {
		return nil, err
	}
	out := make([]Eigenvalue, len(found))
	for i, e := range found {
		out[i] = Eigenvalue{Value: e.Value, Error: e.Error, Multiplicity: big.NewInt(int64(e.Multiplicity)), Solver: solver}
	}
	return out, nil
}

// TorusModes returns the whole spectrum of student on the torus [0, 1)ᵈ, for
// d = dim, with the power in each mode of a Gaussian target whose covariance is
// teacher. The kernels are those that [Torus] takes, with patches of up to 16
// values. They may differ in constituent, filter, stride and weight sharing;
// what the student cannot express is counted as unlearnable.
//
// When both constituents are [kernel.Chordal] or [kernel.Periodic], the list
// is exact in its upper part (the first 2000 modes or more), and goes on in
// narrow bands of fractional multiplicity. It serves up to 10³⁰ samples. It
// keeps the trace to about 1e-7 for patches of up to 3 values and 1e-3 for
// larger ones, and the power beyond any rank to about 1%. A student with α = 2
// has the exact part only. A constituent so rough (α well below 0.1) or so
// narrow that the bands miss its trace is refused.
//
// The teacher may also be a [kernel.Target], which is projected on plane waves.
//
// With any other constituent the list holds about half a million wave vectors
// at most, those in a box around 0. The spectrum of [kernel.Fourier]
// constituents that fit in it is complete, and exact to rounding error. For
// a constituent too narrow for the grid that samples it, the error wraps [ErrUnknown].
func TorusModes(ctx context.Context, teacher, student kernel.Kernel, dim int) (modes Modes, err error) {
	defer parallel.Recover(&err, panicSource)
	if teacher, err = dataset.KernelOn(teacher, dataset.Torus{Dim: dim}); err != nil {
		return Modes{}, fmt.Errorf("teacher: %w", err)
	}
	t, _, err := torusKernel(teacher, dim)
	if err != nil {
		return Modes{}, fmt.Errorf("teacher: %w", err)
	}
	s, solver, err := torusKernel(student, dim)
	if err != nil {
		return Modes{}, fmt.Errorf("student: %w", err)
	}
	if isTarget(t.Grid, t.Constituent) {
		modes, err = torusTargetModes(ctx, t.Constituent.Target, s, dim)
	} else {
		modes, err = torusModes(ctx, t, s)
	}
	modes.Solver = solver
	return modes, err
}

// torusTargetModes is [TorusModes] for a teacher that is one function.
func torusTargetModes(ctx context.Context, f *lowered.Target, s torus.Kernel, dim int) (Modes, error) {
	p, err := project(ctx, f, dim, waveBasis)
	if err != nil {
		return Modes{}, fmt.Errorf("teacher: %w", err)
	}
	t := p.byFrequency(s.Grid)
	modes, err := torusModes(ctx, s, s)
	if err != nil {
		return Modes{}, err
	}
	modes.clearPower(t)

	values, err := torus.Listed(ctx, s, append(frequenciesOf(t.parts), t.beyond...))
	if err != nil {
		return Modes{}, err
	}
	for _, value := range values[len(t.parts):] {
		modes.Unresolved.Eigenvalue = max(modes.Unresolved.Eigenvalue, value)
	}
	spaces := make([]eigenspace, len(t.parts))
	for i, p := range t.parts {
		spaces[i] = eigenspace{p.Index, estimate{value: values[i]}, 1, p.power}
	}
	modes.addPower(spaces, 1e-9)
	return modes, modes.Validate()
}

func torusModes(ctx context.Context, teacher, student torus.Kernel) (Modes, error) {
	found, err := torus.Modes(ctx, teacher, student)
	if err != nil {
		return Modes{}, err
	}
	m := Modes{List: make([]Mode, len(found.List)), Tail: found.Tail, Unlearnable: found.Unlearnable}
	for i, mode := range found.List {
		m.List[i] = Mode{Eigenvalue: mode.Eigenvalue, Multiplicity: mode.Multiplicity, Power: mode.Power}
		if mode.Wave.Degrees != nil {
			m.List[i].Index = indexOf(mode.Wave)
		}
	}
	if err := m.Validate(); err != nil {
		return Modes{}, fmt.Errorf("spectrum: the spectrum is out of the range of float64: %w", err)
	}
	return m, nil
}

// torusKernel lowers k on the torus, and chooses its solver.
func torusKernel(k kernel.Kernel, dim int) (_ torus.Kernel, solver string, err error) {
	l, err := lower(k, lowered.Values(dim))
	if err != nil {
		return torus.Kernel{}, "", err
	}
	s := problem{Constituent: l.Constituent}.solver()
	return torus.Kernel{Grid: l.Grid, Constituent: l.Constituent, Method: s.onTorus}, s.name, nil
}
