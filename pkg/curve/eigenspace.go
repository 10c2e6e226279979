package curve

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// An eigenspace is a student's eigenfunctions of one frequency.
type eigenspace struct {
	index   spectrum.Index
	torus   bool
	zeta    int            // the values in a pixel; 1 on the torus
	degrees []int          // of the active pixels
	copies  [][]int        // the coordinates of the active pixels, in each shift that is summed
	wave    *spectrum.Wave // the weights of the shifts, if they are not all 1
}

// maxDegree is the highest degree that package spectrum takes.
const maxDegree = 100_000

// newEigenspace takes a student that is resolved on the domain.
func newEigenspace(ctx context.Context, student kernel.Kernel, domain dataset.Sampler, mode spectrum.Mode) (s eigenspace, err error) {
	l, err := kernel.Lower(student, lowered.Values(domain.Dims()))
	if err != nil {
		return s, err
	}
	switch d := domain.(type) {
	case dataset.Torus, dataset.Cube:
		s.zeta, s.torus = 1, true
	case dataset.Sphere:
		s.zeta = d.Dim
	case dataset.Multisphere:
		if s.zeta, err = d.Zeta, l.CheckChannels(d.Zeta); err != nil {
			return s, err
		}
	default:
		return s, fmt.Errorf("%w on a domain of type %T", spectrum.ErrUnknown, domain)
	}
	highest := maxDegree
	if s.zeta == 1 {
		highest = 1
	}
	entries, err := mode.Index.Entries(domain.Dims() / s.zeta)
	if err != nil {
		return s, err
	}
	s.index = spectrum.IndexOf(entries...)
	var active []int
	valuesOf := func(pixel int) []int { return spectrum.Degrees(pixel*s.zeta, (pixel+1)*s.zeta-1) }
	for pixel, degree := range entries {
		if !s.torus && (degree < 0 || degree > highest) {
			return s, fmt.Errorf("the degrees %s must be from 0 to %d", mode.Index, highest)
		} else if degree != 0 {
			active = append(active, valuesOf(pixel)...)
			s.degrees = append(s.degrees, degree)
		}
	}
	if s.wave, err = spectrum.WaveOf(ctx, student, domain, mode); s.wave == nil {
		s.copies = shiftsOf(l.Grid, active)
		return s, err
	}
	s.copies = make([][]int, len(s.wave.Pixels))
	for i, pixels := range s.wave.Pixels {
		for _, pixel := range pixels {
			s.copies[i] = append(s.copies[i], valuesOf(pixel)...)
		}
	}
	return s, nil
}

// shiftsOf returns the places of some coordinates in each window of a student that
// pools. If it does not, or no window holds them all, they stay where they are.
func shiftsOf(g window.Grid, coordinates []int) [][]int {
	if !g.Pooled || len(coordinates) == 0 {
		return [][]int{coordinates}
	}
	places, _ := g.Placements(coordinates)
	if places == nil {
		return [][]int{coordinates}
	}
	copies := make([][]int, g.Count())
	for id := range copies {
		inWindow := g.Window(id)
		for _, place := range places[0] {
			copies[id] = append(copies[id], inWindow[place])
		}
	}
	return copies
}

// draw returns a random member of s at the rows of x: a product of zonal harmonics about
// random poles, or a plane wave with a random phase.
func (s eigenspace) draw(rng *rand.Rand, x *mat.Dense) []float64 {
	poles := make([]float64, len(s.degrees)*s.zeta)
	dataset.Multisphere{Pixels: len(s.degrees), Zeta: s.zeta}.Draw(rng, poles)
	offset := rng.Float64()
	values, active := make([]float64, rowsOf(x)), make([]float64, len(poles))
	for row := range values {
		point := x.RawRowView(row)
		for shift, coordinates := range s.copies {
			for i, c := range coordinates {
				active[i] = point[c]
			}
			term, phase := 1.0, offset
			for i, degree := range s.degrees {
				if from, to := i*s.zeta, (i+1)*s.zeta; s.torus {
					phase += float64(degree) * active[i]
					term = math.Cos(2 * math.Pi * phase)
				} else {
					term *= sphere.Gegenbauer(s.zeta, degree, floats.Dot(active[from:to], poles[from:to]))
				}
			}
			if s.wave != nil {
				term *= s.wave.Weights[shift]
			}
			values[row] += term
		}
	}
	return values
}
