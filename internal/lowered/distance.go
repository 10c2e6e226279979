package lowered

import "math"

// A Distance is the way in which a [Decay] measures r.
type Distance int

// The distances of kernel.Laplace, kernel.Chordal and kernel.Periodic.
const (
	Euclidean Distance = iota
	Chords
	AllImages // the kernel is summed over the periodic images, and α is 1
)

// Along returns the distance that a difference z in one coordinate makes.
func (d Distance) Along(z float64) float64 {
	switch d {
	case Chords:
		return math.Sin(math.Pi*NearestImage(z)) / math.Pi
	case AllImages:
		return NearestImage(z)
	}
	return z
}

// NearestImage reduces z modulo 1 to [−1/2, 1/2], exactly.
func NearestImage(z float64) float64 { return z - math.RoundToEven(z) }
