package graph

import "github.com/convspectra/convspectra/pkg/layer"

// An Activation is a layer's function, with what is known of its form.
type Activation struct {
	// Func is nil for the √2·ReLU of the presets.
	Func layer.Activation
	// Rectifier says that the function is linear on each side of 0. Then, at the correlation ρ,
	//
	//	E σ(u)σ(v) = √(ab)·(Linear·ρ + Kink·κ1(ρ))    E σ′(u)σ′(v) = Linear + Kink·κ0(ρ).
	Rectifier    bool
	Linear, Kink float64
}

func classify(f layer.Activation) Activation {
	var leak float64
	switch f := f.(type) {
	case layer.ReLU:
	case layer.Leaky:
		leak = f.A
	case layer.Abs:
		leak = -1
	default:
		return Activation{Func: f}
	}
	return Activation{f, true, leak, (1 - leak) * (1 - leak) / 2}
}
