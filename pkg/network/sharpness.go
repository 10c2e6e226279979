package network

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// sharpness returns the largest eigenvalue of K/P before the first step, given the outputs then.
//
// With J for the outputs' gradients K is J·Jᵀ, and power iteration needs no matrix: Jᵀ·v is a
// backward pass, and J·u a difference of two forward ones. The estimate ‖Jᵀ·v‖² is never too
// large. The step that comes of it is stable unless it is under half the truth.
func (t *Training) sharpness(ctx context.Context, outputs []float64) (float64, error) {
	const iterations, nudge = 16, 1e-5
	defer copy(t.model.theta, t.initial.theta)
	v, u := fillNormal(make([]float64, len(outputs)), stream(t.model.seed, -1)), t.next
	var largest float64
	for range iterations {
		length := floats.Norm(v, 2)
		if length == 0 {
			break
		}
		clear(u)
		if err := t.initial.addGradient(ctx, u, t.x, func(i int, _ float64) float64 { return v[i] / length }); err != nil {
			return 0, err
		}
		if length = floats.Norm(u, 2); length == 0 {
			break
		}
		largest = max(largest, length*length)
		floats.AddScaledTo(t.model.theta, t.initial.theta, nudge/length, u)
		moved, err := t.model.outputs(ctx, t.x)
		if err != nil {
			return 0, err
		}
		floats.SubTo(v, moved, outputs)
	}
	return largest / float64(len(outputs)), nil
}
