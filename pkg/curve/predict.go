package curve

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// Predict returns the error that [Simulate] would measure at each of o.Sizes,
// from the two kernels' spectra and the formula of [Replica]. It draws no point
// and fits no parameter. Of the options it uses only Sizes and Ridge.
//
// The spectrum is known
//   - on [dataset.Torus], and on [dataset.Cube], which holds the same points,
//     for the periodic kernels that [spectrum.TorusModes] takes;
//   - on [dataset.Sphere], for those of [spectrum.SphereModes];
//   - on [dataset.Multisphere], for those of [spectrum.MultisphereModes], with
//     as many channels in their shapes as a pixel has. A [kernel.Network] is given them.
//
// Elsewhere the error wraps [spectrum.ErrUnknown], and for a size that needs more
// modes than are within reach, [spectrum.ErrTooCostly]. For the threshold, the tail
// sum or sizes past the range of an int, call those functions and [Replica].
func Predict(ctx context.Context, teacher, student kernel.Kernel, domain dataset.Sampler, o Options) ([]float64, error) {
	if err := cmp.Or(checkSizes(o.Sizes), o.Ridge.check()); err != nil {
		return nil, err
	}
	modes, err := modesOn(ctx, teacher, student, domain, o.Sizes[len(o.Sizes)-1])
	if err != nil {
		return nil, fmt.Errorf("curve: no prediction: %w", err)
	}
	errs := make([]float64, len(o.Sizes))
	for i, size := range o.Sizes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p := float64(size)
		pred, err := Replica(modes, p, o.Ridge.At(p))
		if err != nil {
			return nil, err
		}
		if !resolves(modes, pred.Threshold) {
			return nil, fmt.Errorf("curve: no prediction at P = %d: %w: only %.0f modes of this spectrum are within reach, too few for so many samples",
				size, spectrum.ErrTooCostly, modes.Count())
		}
		errs[i] = pred.Error
	}
	return errs, nil
}

// modesOn returns a list of modes meant to serve the given number of samples.
func modesOn(ctx context.Context, teacher, student kernel.Kernel, domain dataset.Sampler, samples int) (spectrum.Modes, error) {
	if domain == nil {
		return spectrum.Modes{}, errors.New("there is no domain")
	}
	// Fill in the shapes as a simulation does, so that both read the same pixels.
	teacher, err := resolveOn(teacher, domain)
	if err != nil {
		return spectrum.Modes{}, fmt.Errorf("teacher: %w", err)
	}
	if student, err = resolveOn(student, domain); err != nil {
		return spectrum.Modes{}, fmt.Errorf("student: %w", err)
	}
	switch d := domain.(type) {
	case dataset.Torus, dataset.Cube:
		return spectrum.TorusModes(ctx, teacher, student, d.Dims())
	case dataset.Sphere:
		cutoff, err := spectrum.Cutoff(ctx, student, d.Dim, 1, samples)
		if err != nil {
			return spectrum.Modes{}, err
		}
		return spectrum.SphereModes(ctx, teacher, student, d.Dim, cutoff)
	case dataset.Multisphere:
		if err := cmp.Or(checkChannels(teacher, d.Zeta), checkChannels(student, d.Zeta)); err != nil {
			return spectrum.Modes{}, err
		}
		cutoff, err := spectrum.Cutoff(ctx, student, d.Zeta, d.Pixels, samples)
		if err != nil {
			return spectrum.Modes{}, err
		}
		return spectrum.MultisphereModes(ctx, teacher, student, d.Zeta, d.Pixels, cutoff)
	}
	return spectrum.Modes{}, fmt.Errorf("%w on a domain of type %T", spectrum.ErrUnknown, domain)
}

// checkChannels refuses a resolved kernel whose pixels are not the multisphere's.
func checkChannels(k kernel.Kernel, zeta int) error {
	channels := zeta
	if s, ok := capability.Of[kernel.Symmetric](k); ok && s.Symmetry() == kernel.Isotropic {
		return nil // it has no pixels of its own
	}
	if shaped, ok := capability.Of[kernel.Shaped](k); ok {
		channels = max(shaped.InputShape().Channels, 1)
	}
	if channels != zeta {
		return fmt.Errorf("%w for %v: its shape has %d channels, and a pixel of this multisphere has %d", spectrum.ErrUnknown, k, channels, zeta)
	}
	return nil
}

// resolves reports whether the modes that m leaves out can be taken as unlearnt
// at the threshold θ. They can if even their sum is far below θ, or if the
// listed modes, which are larger, are themselves mostly unlearnt.
func resolves(m spectrum.Modes, theta float64) bool {
	var learnt float64
	for _, mode := range m.List {
		if mode.Eigenvalue > 0 {
			learnt += mode.Multiplicity * mode.Eigenvalue / (mode.Eigenvalue + theta)
		}
	}
	return m.Tail <= theta/100 || learnt <= m.Count()/8
}
