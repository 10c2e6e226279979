package network

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/memory"
)

// ErrDiverged is wrapped by the error of a training whose step is too long.
var ErrDiverged = errors.New("gradient descent diverged")

// Descent says how a network is trained. Each step uses all P points, and descends the loss
//
//	(1/2P)·Σ(f(xᵢ) − yᵢ)² + (λ/2)·‖θ − θ₀‖²,
//
// where θ are the parameters and θ₀ their initial values.
type Descent struct {
	// Step is the learning rate, and the time that a step takes. If it is 0 it becomes
	// 1/(Λ + λ), where Λ is the largest eigenvalue of the initial NTK's Gram matrix over P.
	// That is half of what is stable in a wide network.
	//
	// After n steps no longer than that, descent and gradient flow differ by up to 0.37/n
	// of a mode's initial error. Early times therefore need a shorter step.
	Step float64
	// Ridge is λ.
	Ridge float64
	// FromZero subtracts the network's initial function from its output, so that training starts from the zero
	// function, as regression does.
	FromZero bool
	// Progress, if not nil, is called after each step of [Training.Advance].
	Progress func(done, total int)
}

// A Training is the state of gradient descent on a network. It is not safe for concurrent use.
type Training struct {
	descent        Descent
	model, initial *instance
	x              *mat.Dense
	targets        []float64 // for the model's own output

	time, loss, firstLoss float64
	gradient              []float64 // of the loss
	// The parameters before a step, and the gradient after it.
	previous, next []float64
}

// Train draws the network's weights, and returns its training on the rows of x and their
// targets y, at time 0. It keeps a copy of both.
func (n Finite) Train(ctx context.Context, x *mat.Dense, y []float64, d Descent) (*Training, error) {
	in, err := newInputs(ctx, n.Width, x, x)
	if err != nil {
		return nil, err
	}
	if err := d.check(in.n, y); err != nil {
		return nil, err
	}
	l, err := n.layout(in.dim)
	if err != nil {
		return nil, err
	}
	if err := memory.Check(fmt.Sprintf("network: training at width %d", n.Width), 8*(5*l.parameters+l.held+l.peak)); err != nil {
		return nil, err
	}
	t := &Training{descent: d, model: l.draw(), x: mat.DenseCopyOf(x), targets: slices.Clone(y)}
	count := len(t.model.theta)
	l, _ = n.layout(in.dim) // A layout holds one set of weights, so the copy needs its own.
	t.initial = l.draw()
	t.gradient, t.previous, t.next = make([]float64, count), make([]float64, count), make([]float64, count)
	outputs, err := t.initial.outputs(ctx, x)
	if err != nil {
		return nil, err
	}
	if d.FromZero {
		floats.Add(t.targets, outputs)
	}
	if t.loss, err = t.evaluate(ctx, t.gradient); err != nil {
		return nil, err
	}
	if t.firstLoss = t.loss; math.IsInf(t.loss, 0) {
		return nil, errors.New("network: the targets or the outputs are too large: their squares overflow")
	}
	if d.Step == 0 {
		sharpness, err := t.sharpness(ctx, outputs)
		if err != nil {
			return nil, err
		}
		if math.IsInf(sharpness, 0) {
			return nil, errOverflow
		}
		t.descent.Step = 1 / (sharpness + d.Ridge)
	}
	return t, nil
}

func (d Descent) check(points int, y []float64) error {
	switch i := finite.Index(y); {
	case len(y) != points:
		return fmt.Errorf("network: there are %d points but %d targets", points, len(y))
	case i >= 0:
		return fmt.Errorf("network: target %d is %v", i+1, y[i])
	case !(d.Step >= 0) || math.IsInf(d.Step, 0):
		return fmt.Errorf("network: the step must be finite and positive, or 0 to have it chosen, not %v", d.Step)
	case !(d.Ridge >= 0) || math.IsInf(d.Ridge, 0):
		return fmt.Errorf("network: the ridge must be finite and at least 0, not %v", d.Ridge)
	}
	return nil
}

// evaluate returns the loss at the model's parameters, and overwrites gradient with its gradient.
func (t *Training) evaluate(ctx context.Context, gradient []float64) (loss float64, err error) {
	floats.SubTo(gradient, t.model.theta, t.initial.theta)
	loss = t.descent.Ridge / 2 * floats.Dot(gradient, gradient)
	floats.Scale(t.descent.Ridge, gradient)
	points := float64(len(t.targets))
	err = t.model.addGradient(ctx, gradient, t.x, func(i int, f float64) float64 {
		residual := f - t.targets[i]
		loss += residual * residual / (2 * points)
		return residual / points
	})
	return loss, err
}

// maxSteps in one call would take hours, even for a tiny network.
const maxSteps = 1e9

// Advance trains on until the given time, in equal steps that are no longer than [Training.Step].
//
// Gradient flow never raises the loss. A step that overflows, or leaves the loss above twice
// its value at time 0, gives an error that wraps [ErrDiverged]. After that or any other error,
// the training stands at the last step that succeeded.
func (t *Training) Advance(ctx context.Context, time float64) error {
	if !(time >= t.time) || math.IsInf(time, 0) {
		return fmt.Errorf("network: the training has reached time %v, and cannot advance to %v", t.time, time)
	}
	span := time - t.time
	// A span that is a whole number of steps, but for rounding, takes no more than those.
	count := math.Ceil(span / t.descent.Step * (1 - 1e-12))
	if count > maxSteps {
		return fmt.Errorf("network: time %v is %.3g steps of %.3g away, and the limit is %g", time, count, t.descent.Step, maxSteps)
	}
	start, steps := t.time, int(count)
	for i := 1; i <= steps; i++ {
		if err := t.descend(ctx, span/count); err != nil {
			return err
		}
		if t.time = min(time, start+span*float64(i)/count); t.descent.Progress != nil {
			t.descent.Progress(i, steps)
		}
	}
	t.time = time
	return nil
}

// descend takes one step, or changes nothing.
func (t *Training) descend(ctx context.Context, step float64) error {
	copy(t.previous, t.model.theta)
	floats.AddScaled(t.model.theta, -step, t.gradient)
	loss, err := t.evaluate(ctx, t.next)
	if err == nil && loss <= 2*t.firstLoss {
		t.loss, t.gradient, t.next = loss, t.next, t.gradient
		return nil
	}
	copy(t.model.theta, t.previous)
	symptom := fmt.Sprintf("the loss rose to %.3g, from %.3g at the start", loss, t.firstLoss)
	if errors.As(err, new(overflow)) {
		symptom = "the network overflowed"
	} else if err != nil {
		return err
	}
	return fmt.Errorf("network: %w at time %.4g: %s; train again with a step below %.3g", ErrDiverged, t.time+step, symptom, step)
}

// Time returns the sum of the steps so far.
func (t *Training) Time() float64 { return t.time }

// Step returns the longest step that is taken: [Descent.Step], or the one chosen in its place.
// That is +Inf if no parameter moves the outputs.
func (t *Training) Step() float64 { return t.descent.Step }

// Loss returns the loss of [Descent] at the present time.
func (t *Training) Loss() float64 { return t.loss }

// Predict returns the trained function at each row of x.
func (t *Training) Predict(ctx context.Context, x *mat.Dense) ([]float64, error) {
	f, err := t.model.outputs(ctx, x)
	if err != nil || !t.descent.FromZero {
		return f, err
	}
	initial, err := t.initial.outputs(ctx, x)
	if err != nil {
		return nil, err
	}
	floats.Sub(f, initial)
	return f, nil
}
