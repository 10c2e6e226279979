package spectrum

import (
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/torus"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// torusTargetModes is [TorusModes] for a teacher that is one function.
func torusTargetModes(ctx context.Context, f kernel.OneFunction, student kernel.Kernel, dim int) (Modes, error) {
	if _, err := kernel.Resolve(f, dim); err != nil {
		return Modes{}, fmt.Errorf("teacher: %w", err)
	}
	s, err := torusKernel(student, dim)
	if err != nil {
		return Modes{}, fmt.Errorf("student: %w", err)
	}
	p, err := project(ctx, byCoordinate{f}, dim, waveBasis)
	if err != nil {
		return Modes{}, fmt.Errorf("teacher: %w", err)
	}
	t := p.seenBy(s.Grid)
	modes, err := torusModes(ctx, s, s)
	if err != nil {
		return Modes{}, err
	}
	modes.clearPower(t)

	var waves []torus.Wave
	for _, f := range append(frequenciesOf(t.parts), t.beyond...) {
		waves = append(waves, torus.Wave{Support: f.support, Values: f.degrees})
	}
	values, err := torus.Listed(ctx, s, waves)
	if err != nil {
		return Modes{}, err
	}
	for _, value := range values[len(t.parts):] {
		modes.Unresolved.Eigenvalue = max(modes.Unresolved.Eigenvalue, value)
	}
	modes.addPower(t.parts, values, slices.Repeat([]float64{1}, len(t.parts)), 1e-9)
	return modes, modes.Validate()
}

// byCoordinate is a function that names the values which it reads, and not their pixels.
type byCoordinate struct{ kernel.OneFunction }

func (f byCoordinate) String() string { return fmt.Sprint(f.OneFunction) }

func (f byCoordinate) Reads() []int {
	pixels, channels := f.OneFunction.Reads(), max(f.InputShape().Channels, 1)
	if pixels == nil {
		return nil
	}
	coordinates := []int{}
	for _, pixel := range pixels {
		coordinates = append(coordinates, Degrees(pixel*channels, (pixel+1)*channels-1)...)
	}
	return coordinates
}
