package spectrum

import (
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/torus"
)

// torusTargetModes is [TorusModes] for a teacher that is one function.
func torusTargetModes(ctx context.Context, f *lowered.Target, s torus.Kernel, dim int) (Modes, error) {
	p, err := project(ctx, f, dim, waveBasis)
	if err != nil {
		return Modes{}, fmt.Errorf("teacher: %w", err)
	}
	t := p.seenBy(s.Grid)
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
	modes.addPower(t.parts, values, slices.Repeat([]float64{1}, len(t.parts)), 1e-9)
	return modes, modes.Validate()
}
