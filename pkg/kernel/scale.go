package kernel

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/internal/lowered"
)

// MedianDistance returns the median distance between the patches that k compares in
// different rows of x, which is a natural σ. Equal patches are left out, and if there
// are no others it is 0. The constituent of k must be a [Laplace], [Chordal] or [Periodic], and measures the
// distance in its own way.
//
// If there are more than 4096 pairs of patches, it samples that many, with a fixed seed.
func MedianDistance(k Kernel, x mat.Matrix) (float64, error) {
	const sample = 4096
	if x == nil {
		return 0, errNilInputs
	}
	n, dim := x.Dims()
	l, err := Lower(k, lowered.Values(dim))
	if err != nil {
		return 0, err
	}
	if l.Constituent.Decay == nil {
		return 0, fmt.Errorf("kernel: a %T has no σ, and no distance", k)
	}
	grid, metric := l.Grid, l.Constituent.Decay.Distance
	others := 1 // the number of patches that each patch is compared with
	if grid.Pooled {
		others = grid.Count()
	}

	var distances []float64
	add := func(i, j, patch, shift int) {
		var sum float64
		theirs := grid.Window((patch + shift) % grid.Count())
		for c, mine := range grid.Window(patch) {
			d := metric.Along(x.At(i, mine) - x.At(j, theirs[c]))
			sum += d * d
		}
		if sum != 0 {
			distances = append(distances, math.Sqrt(sum))
		}
	}
	if float64(n)*float64(n-1)/2*float64(grid.Count())*float64(others) <= sample {
		for i := range n {
			for m := range i * grid.Count() * others {
				add(i, m%i, m/i/others, m/i%others)
			}
		}
	} else {
		// Where most patches are equal, as on a blank background, more are drawn.
		rng := rand.New(rand.NewPCG(1, 1))
		for drawn := 0; len(distances) < sample && drawn < 16*sample; drawn++ {
			i := rng.IntN(n)
			add(i, (i+1+rng.IntN(n-1))%n, rng.IntN(grid.Count()), rng.IntN(others))
		}
	}
	if finite.Index(distances) >= 0 {
		return 0, errors.New("kernel: the distances between the inputs are not all finite")
	}
	if len(distances) == 0 {
		return 0, nil
	}
	slices.Sort(distances)
	return (distances[(len(distances)-1)/2] + distances[len(distances)/2]) / 2, nil
}
