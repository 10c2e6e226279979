package spectrum

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// latticeShifts is the number of shifted copies of a lattice rule, whose
// scatter estimates the error.
const latticeShifts = 12

// standardErrors is the multiple of that scatter's standard error that is reported.
const standardErrors = 5

// latticeSizes are the numbers of points to try in turn. They are prime.
var latticeSizes = []float64{61, 251, 1021}

// byLattice repeats the integral with shifted copies of a lattice rule. Their
// scatter gives the error on the idle pixels, and one copy at a finer level corrects
// that on the active ones.
func (c *cubature) byLattice(ctx context.Context, b *batch, budget float64) ([]estimate, error) {
	tolerance := 1e-2
	if len(b.active) == 0 {
		tolerance = 1e-5 // the constant is cheap, and a spectrum's tail inherits its error
	}
	missed, err := c.sectionErrors(ctx, b, firstAnswer)
	if err != nil {
		return nil, err
	}
	estimates := make([]estimate, len(b.members))
	for round, size := range latticeSizes {
		if active, _ := b.calls(firstAnswer); round > 0 &&
			(active*latticeShifts*size > budget || latticeWork(len(b.idle), size) > defaultRefineBudget) {
			break
		}
		rules, err := shiftedLattices(ctx, c.zeta, len(b.idle), int(size))
		if err != nil {
			return nil, err
		}
		weights := slices.Repeat([]float64{1 / size}, int(size))
		run := func(level int, points [][]float64) (projection, error) {
			return c.project(ctx, b, level, func() (float64, float64) {
				if ctx.Err() != nil {
					return 0, 0
				}
				return c.overIdle(b, points, weights)
			})
		}
		finer, err := run(firstAnswer+1, rules[0])
		if err != nil {
			return nil, err
		}
		samples := make([][]float64, len(b.members))
		for _, points := range rules {
			found, err := run(firstAnswer, points)
			if err != nil {
				return nil, err
			}
			for j, value := range found.values {
				samples[j] = append(samples[j], value)
			}
		}
		unseen, err := c.beyondLattice(ctx, b, rules[0], finer.values)
		if err != nil {
			return nil, err
		}
		settled := true
		for j, sample := range samples {
			mean, deviation := stat.MeanStdDev(sample, nil)
			scatter := standardErrors*deviation/math.Sqrt(latticeShifts) + 2*unseen[j]
			correction := finer.values[j] - sample[0]
			estimates[j] = finer.withError(j, mean+correction, scatter+math.Abs(correction)+missed[j].value).plus(estimate{err: missed[j].err})
			settled = settled && scatter <= tolerance*math.Abs(mean)+finer.rounding[j]
		}
		if settled {
			break
		}
	}
	return estimates, nil
}

// overIdle returns the weighted sums of the kernel and of its size, over points on the idle pixels of b.
func (c *cubature) overIdle(b *batch, points [][]float64, weights []float64) (sum, abs float64) {
	for j, point := range points {
		for i, pixel := range b.idle {
			c.t[pixel] = point[i]
		}
		value := weights[j] * c.f(c.t)
		sum, abs = sum+value, abs+math.Abs(value)
	}
	return sum, abs
}

// latticeWork is the cost of shiftedLattices, which inverts a beta function for each coordinate.
func latticeWork(pixels int, size float64) float64 {
	return 1500 * latticeShifts * size * float64(pixels)
}

// shiftedLattices returns rules of equal weights for the dot products of several
// uniform pixels. Each is one Korobov lattice, shifted at random and folded by
// the tent map, which makes a smooth integrand periodic.
// The shifts come from a fixed stream, so that an eigenvalue is the same in every run.
func shiftedLattices(ctx context.Context, zeta, pixels, size int) ([][][]float64, error) {
	rng := rand.New(rand.NewPCG(uint64(pixels), uint64(size)))
	generator, h := korobovGenerator(pixels, size), float64(zeta-1)/2
	rules := make([][][]float64, latticeShifts)
	for r := range rules {
		rules[r] = make([][]float64, size)
		for pixel, stride := 0, 1; pixel < pixels; pixel, stride = pixel+1, stride*generator%size {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			shift := rng.Float64()
			for i := range size {
				_, x := math.Modf(float64(i*stride%size)/float64(size) + shift)
				t := 2*mathext.InvRegIncBeta(h, h, math.Abs(2*x-1)) - 1
				rules[r][i] = append(rules[r][i], t)
			}
		}
	}
	return rules, nil
}

// korobovGenerator returns the a for which the points i·(1, a, a², …)/size, modulo 1,
// have the least worst-case error on periodic functions with weak interactions.
func korobovGenerator(dim, size int) int {
	const interaction = 0.5
	best, least := 1, math.Inf(1)
	for a := 2; a <= size/2; a++ {
		var sum float64
		for i := range size {
			product := 1.0
			for j, n := 0, i; j < min(dim, 32); j, n = j+1, n*a%size {
				x := float64(n) / float64(size)
				product *= 1 + interaction*(x*x-x+1.0/6)
			}
			sum += product
		}
		if sum < least {
			best, least = a, sum
		}
	}
	return best
}
