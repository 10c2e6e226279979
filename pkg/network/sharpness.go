package network

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// sharpness estimates the largest eigenvalue of K/P, where K is the initial NTK's Gram matrix, given the initial
// outputs.
//
// K is J·Jᵀ, where J is the Jacobian of the outputs, so power iteration needs no matrix: Jᵀ·v is a backward pass,
// and J·u a finite difference of two forward passes. The estimate ‖Jᵀ·v‖² is a lower bound. The step that is
// chosen from it is stable as long as it is at least half the true eigenvalue.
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
