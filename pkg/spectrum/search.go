package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A Fit is a regression that a list of modes is to serve.
type Fit struct {
	Samples int
	Ridge   float64 // λ; for a fit that stops at the time t, λ + 1/t
}

// ModesFor returns as much of the student's spectrum as the fits need, with the teacher's power in it. The
// fit with the most samples comes last. The domains are those of [Of], and the kernels those of
// [SphereModes], [LeadingModes] and [TorusModes]. On a multisphere a kernel's shape must have the
// pixels' channels, as in a simulation; a [kernel.Network] is given them.
//
// If the modes for interpolating so many samples are too costly, it settles for the fewer that
// are learnt under the ridges. The list then may not serve a smaller ridge.
func ModesFor(ctx context.Context, teacher, student kernel.Kernel, domain dataset.Sampler, fits ...Fit) (Modes, error) {
	zeta, pixels, err := layoutOf(domain)
	if err != nil {
		return Modes{}, err
	}
	if len(fits) == 0 {
		return Modes{}, errors.New("spectrum: there is no fit to list modes for")
	}
	if _, one := domain.(dataset.Sphere); one {
		pixels = 0
	} else if zeta > 0 {
		if teacher, err = withChannels(teacher, zeta, pixels); err != nil {
			return Modes{}, fmt.Errorf("teacher: %w", err)
		}
		if student, err = withChannels(student, zeta, pixels); err != nil {
			return Modes{}, fmt.Errorf("student: %w", err)
		}
	}
	return search(fits, func(samples int) (Modes, error) {
		switch {
		case zeta == 0:
			return TorusModes(ctx, teacher, student, pixels)
		case pixels == 0:
			return leadingModes(ctx, teacher, student, zeta, 0, samples)
		}
		return LeadingModes(ctx, teacher, student, zeta, pixels, samples)
	})
}

// withChannels fills in k's shape as a simulation does, and refuses one whose pixels are not the multisphere's.
func withChannels(k kernel.Kernel, zeta, pixels int) (kernel.Kernel, error) {
	k, err := kernel.OnPixels(k, pixels, zeta)
	if err != nil {
		return nil, err
	}
	l, err := kernel.Lower(k, lowered.Values(zeta*pixels))
	if err != nil {
		return nil, err
	}
	return k, l.CheckChannels(zeta)
}

// search returns the modes for the fits, given a function that lists those for interpolating a number of
// samples.
//
// With the ridge λ, the threshold θ of P samples is that of P·(1 − λ/θ) samples without a ridge. So if the
// list for P is too costly, the list for that smaller number will do. A short list estimates the number,
// and the lists grow until one is long enough for its own estimate.
func search(fits []Fit, list func(samples int) (Modes, error)) (Modes, error) {
	const first, growth = 64, 64
	last := fits[len(fits)-1]
	modes, tooCostly := list(last.Samples)
	if tooCostly == nil && modes.withoutRounding().needsLongerList(last) {
		if longer, err := list(4 * min(last.Samples, math.MaxInt/4)); err == nil {
			modes = longer
		}
	}
	if !errors.Is(tooCostly, ErrTooCostly) || last.Ridge == 0 {
		return modes.withoutRounding(), tooCostly
	}
	for samples := float64(first); samples < float64(last.Samples); {
		modes, err := list(int(samples))
		if err != nil {
			break
		}
		var needed float64
		for _, fit := range fits {
			theta, _, err := modes.Threshold(float64(fit.Samples), fit.Ridge)
			if err != nil {
				return Modes{}, err
			}
			needed = max(needed, modes.learntCount(theta)+modes.Tail/theta)
		}
		if needed <= samples {
			return modes.withoutRounding(), nil
		}
		samples = math.Ceil(min(1.25*needed, growth*samples))
	}
	return Modes{}, tooCostly
}

// needsLongerList reports whether a list that reaches well below the threshold still leaves
// out too much to serve a fit, as one of few dimensions can.
func (m Modes) needsLongerList(fit Fit) bool {
	theta, _, err := m.Threshold(float64(fit.Samples), fit.Ridge)
	return err == nil && !m.Resolves(theta) && m.learntCount(theta) <= m.Count()/2
}

// withoutRounding sets Tail and Unlearnable to 0 where they are only the rounding errors of a spectrum of
// finite rank.
func (m Modes) withoutRounding() Modes {
	if m.HasFiniteRank() {
		if m.Tail = 0; m.Unlearnable <= traceRounding*m.Power() {
			m.Unlearnable = 0
		}
	}
	return m
}
