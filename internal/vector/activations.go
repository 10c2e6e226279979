package vector

import "math"

// A Function is an activation σ that has vector code.
type Function int

// The functions. For a pair of pixels with the variances a and b and the covariance c, each
// gives the mean values E σ(u)σ(v) and the mean slopes E σ′(u)σ′(v).
const (
	// Rectifier is linear on each side of 0. With s = √(ab) and u = c/s, its values are
	// s·(Linear·u + Kink·κ1(u)), and its slopes Linear + Kink·κ0(u).
	//
	// The cosine u is never formed. For an angle θ near 0 or π, a relative error δ in s or c
	// moves κ0 by δ/(π sin θ). So the sine counts as 0 if s − |c| is below 2⁻⁴⁸|c|, as rounding
	// leaves it for parallel and opposite patches: then κ0 is exactly 1 or 0, and is within 3e-8
	// of the truth for any others. Where s = 0 the values are 0, and the old tangent must be 0 as well.
	Rectifier Function = iota
	// Erf has the values 2/π·asin(c/s) and the slopes 2/π/√(s² − c²), where s² = (a + 1/2)(b + 1/2).
	Erf
	// GELU and Sin are those of package layer.
	GELU
	Sin
)

// PixelPlanes returns how many numbers f needs of each pixel.
func (f Function) PixelPlanes() int {
	if f == GELU {
		return 3
	}
	return 1
}

// Prepare turns the variances in the first of f's planes into all those numbers.
func (f Function) Prepare(planes []float64) {
	n := len(planes) / f.PixelPlanes()
	for i, a := range planes[:n] {
		switch f {
		case Rectifier:
			planes[i] = math.Sqrt(a)
		case Erf:
			planes[i] = math.Sqrt(a + 0.5)
		case GELU:
			planes[n+i], planes[2*n+i] = math.Sqrt(1+a), 1/(1+a)
		}
	}
}

// An Activation is a function with its parameters, which only a [Rectifier] has.
type Activation struct {
	Function
	Linear, Kink float64
}

// Pairs are rows of pairs of pixels.
type Pairs struct {
	// G holds their covariances, which become the activation's values. Unless T is
	// nil, it becomes slopes·Old + values. Old is G or T.
	G, T, Old []float64
	Pitch     int
	// X and Y hold what [Function.Prepare] makes of the two pixels, in planes that are Step apart.
	X, Y             []float64
	PixelPitch, Step int
}

// kinks are a rectifier's parameters, in the form that the assembly reads.
type kinks struct{ middle, kink, kinkOverPi float64 }

type (
	activationRoutine    func(p Pairs, s Size, k kinks)
	boxActivationRoutine func(p Pairs, s Size, k kinks, b Boxes, lowest []float64)
)

// check panics unless p holds s, and returns the parameters.
func (a Activation) check(p Pairs, s Size) kinks {
	if (View{p.G, p.Pitch}).check(s, 1, 0); p.T != nil {
		View{p.T, p.Pitch}.check(s, 1, 0)
		View{p.Old, p.Pitch}.check(s, 1, 0)
	}
	View{p.X, p.PixelPitch}.check(s, a.PixelPlanes(), p.Step)
	View{p.Y, p.PixelPitch}.check(s, a.PixelPlanes(), p.Step)
	return kinks{a.Linear + a.Kink/2, a.Kink, a.Kink / math.Pi}
}

// Apply takes the pairs through the activation.
func (a Activation) Apply(p Pairs, s Size) {
	[...]activationRoutine{active.rectifier, active.erf, active.gelu, active.sin}[a.Function](p, s, a.check(p, s))
}

// ApplyToBoxes is [Box] from b.G to p.G and, unless b.T is nil, from b.T to p.T, followed by
// [Activation.Apply]. It has their result to the last bit, and reads each plane once.
//
// The scratch must hold one vector. For a rectifier, the result is false only if each lane has a pair that is more
// than 0.001 radians from parallel and from opposite.
func (a Activation) ApplyToBoxes(p Pairs, s Size, b Boxes, scratch []float64) (mayBeAligned bool) {
	if b.check(s); p.Pitch != s.Width || b.T != nil && p.T == nil {
		panic("vector: the planes of the sums differ")
	}
	lowest := scratch[:Lanes]
	[...]boxActivationRoutine{active.boxRectifier, active.boxErf, active.boxGELU, active.boxSin}[a.Function](p, s, a.check(p, s), b, lowest)
	// A rectifier reports its least z, which is 1 − √2·θ at a small angle θ.
	for _, z := range lowest {
		if !(z < 1-0.0015) {
			return true
		}
	}
	return false
}

// PairedSeries sets value to Σ xₙ·yₙ·uⁿ over n < terms, and slope to its derivative in u.
// Element i has its xₙ and yₙ at i + n·step.
func PairedSeries(value, slope, u, x, y []float64, terms, step int) {
	checkLengths(len(u), len(value), len(slope))
	if terms == 0 {
		clear(value)
		clear(slope)
		return
	}
	View{Data: x}.check(Size{1, len(u)}, terms, step)
	View{Data: y}.check(Size{1, len(u)}, terms, step)
	active.pairedSeries(value, slope, u, x, y, terms, step)
}
