package torus

import (
	"context"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/refusal"
)

// sampledSides gives the points an axis of the grid on which a user's
// constituent is sampled, by the size of its patch.
var sampledSides = [...]int{1: 1 << 17, 2: 1024, 3: 128, 4: 32, 5: 16, 6: 8, 7: 8}

// sampledCoefficients is the discrete Fourier transform of a constituent.
//
// On a grid of N points an axis the transform at n is the sum of λ(n + Nm)
// over all integer m. For a kernel with a cusp the aliases m ≠ 0 fall only as
// a power of N, but for |nₐ| < N/4 their sum hardly depends on n. So it is
// estimated once, at n = 0, by Aitken's extrapolation from the grids N/4, N/2
// and N, and taken off every coefficient.
type sampledCoefficients struct {
	dim, side int
	dft       []float64
	alias     float64 // the estimate at n = 0
	floor     float64 // the part of the error bound common to all n
}

// sampleCoefficients transforms the constituent c on patches of dim values.
func sampleCoefficients(ctx context.Context, c *lowered.Constituent, dim int) (*sampledCoefficients, error) {
	if err := checkPeriodic(c, dim); err != nil {
		return nil, err
	}
	if dim >= len(sampledSides) {
		return nil, fmt.Errorf("spectrum: %w: sampling a constituent of %d values takes 8^%d evaluations or more, and the limit is %d values; "+
			"the chordal, periodic and Fourier constituents need no sampling", refusal.ErrTooCostly, dim, dim, len(sampledSides)-1)
	}
	side := sampledSides[dim]
	grid := make([]complex128, int(math.Pow(float64(side), float64(dim))))
	z, zero := make([]float64, dim), make([]float64, dim)
	var largest float64
	for i := range grid {
		if i%64 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for a, rest := dim-1, i; a >= 0; a, rest = a-1, rest/side {
			z[a] = float64(rest%side) / float64(side)
		}
		v := c.Eval(z, zero)
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("spectrum: the constituent is %g at x − y = %v", v, z)
		}
		grid[i], largest = complex(v, 0), max(largest, math.Abs(v))
	}

	fft, line := fourier.NewCmplxFFT(side), make([]complex128, side)
	for stride := 1; stride < len(grid); stride *= side {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for l := range len(grid) / side {
			start := l/stride*stride*side + l%stride
			for i := range line {
				line[i] = grid[start+i*stride]
			}
			for i, v := range fft.Coefficients(line, line) {
				grid[start+i*stride] = v
			}
		}
	}
	s := &sampledCoefficients{dim: dim, side: side, dft: make([]float64, len(grid))}
	for i, v := range grid {
		s.dft[i] = real(v) / float64(len(grid))
	}

	n := make([]int, dim)
	fine, half, quarter := s.coarsened(n, 1), s.coarsened(n, 2), s.coarsened(n, 4)
	if ratio := (quarter - half) / (half - fine); ratio > 2 {
		s.alias = (half - fine) / (ratio - 1)
	}
	s.floor = math.Abs(half-fine) + 0x1p-48*largest
	between, err := s.missBetween(ctx, c)
	s.floor = max(s.floor, 4*between)
	return s, err
}

// missBetween returns the median distance of c from its interpolant, at random points. Nested grids all
// alias the frequency n + Nm to n, so comparing them cannot detect such a wave. It shows only between the
// grid points.
func (s *sampledCoefficients) missBetween(ctx context.Context, c *lowered.Constituent) (float64, error) {
	rng := rand.New(rand.NewPCG(1, 1))
	misses, z, zero := make([]float64, 15), make([]float64, s.dim), make([]float64, s.dim)
	waves := make([]complex128, s.dim*s.side)
	for i := range misses {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		for a := range z {
			z[a] = float64(rng.Uint32()) / (1 << 32) // so that n·z is exact
			for n := -s.side / 2; n < s.side/2; n++ {
				_, turn := math.Modf(float64(n) * z[a])
				waves[a*s.side+(n+s.side)%s.side] = cmplx.Rect(1, 2*math.Pi*turn)
			}
		}
		misses[i] = math.Abs(c.Eval(z, zero) - real(sumWaves(s.dft, waves, s.side)))
	}
	slices.Sort(misses)
	return misses[len(misses)/2], nil
}

// sumWaves returns the sum of a box of coefficients times their plane waves, given
// side factors for each axis in turn.
func sumWaves(box []float64, waves []complex128, side int) (sum complex128) {
	block := len(box) / side
	for n, wave := range waves[:side] {
		if block == 1 {
			sum += wave * complex(box[n], 0)
		} else {
			sum += wave * sumWaves(box[n*block:(n+1)*block], waves[side:], side)
		}
	}
	return sum
}

// coarsened returns the transform at n on the grid of side/factor points an
// axis, which is the sum of the fine transform over n's aliases.
func (s *sampledCoefficients) coarsened(n []int, factor int) float64 {
	var sum func(axis, index int) float64
	sum = func(axis, index int) (total float64) {
		if axis == s.dim {
			return s.dft[index]
		}
		for m := range factor {
			total += sum(axis+1, index*s.side+(n[axis]+s.side+m*s.side/factor)%s.side)
		}
		return total
	}
	return sum(0, 0)
}

// at returns λ(n). The bound is the change from the grid of half the side, at
// n and at 0, plus rounding, or what the grid misses between its points.
func (s *sampledCoefficients) at(n []int) (value, bound float64) {
	fine := s.coarsened(n, 1)
	return fine - s.alias, math.Abs(s.coarsened(n, 2)-fine) + s.floor
}

// checkPeriodic tests, at a few points in general position, that c is
// symmetric and unchanged when both its arguments move round the torus.
func checkPeriodic(c *lowered.Constituent, dim int) error {
	if c.Eval == nil {
		return errNotPeriodic
	}
	x, y, z, zero := make([]float64, dim), make([]float64, dim), make([]float64, dim), make([]float64, dim)
	scale := math.Abs(c.Eval(zero, zero))
	for trial := range 16 {
		for a := range dim {
			// Close pairs too, across the seam, where a narrow kernel is not yet 0.
			i := float64(trial*dim + a + 1)
			reach := math.Pow(0.25, float64(trial/2))
			_, u := math.Modf(i * i * math.Phi)
			_, v := math.Modf(i * i * math.Sqrt2)
			x[a], y[a] = reach*u, reach*v
			if (trial+a)%2 == 1 {
				y[a] = 1 - y[a]
			}
			z[a] = x[a] - y[a] - math.Floor(x[a]-y[a])
		}
		want := c.Eval(z, zero)
		for _, got := range []float64{c.Eval(x, y), c.Eval(y, x)} {
			if math.Abs(got-want) > 1e-7*scale {
				return errNotPeriodic
			}
		}
	}
	return nil
}

var errNotPeriodic = fmt.Errorf("%w on the torus: the constituent must be a symmetric function of x − y with period 1, as c=chordal and "+
	"c=periodic are; a network or a Laplacian has its spectrum on spheres: take the multisphere for its domain, as spectrum.Multisphere does", refusal.ErrUnknown)
