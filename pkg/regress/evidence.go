package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A likelihood is that of some outputs' targets, each drawn from N(0, a·(K + sI)).
type likelihood struct {
	points, outputs int
	values, power   []float64 // K's eigenvalues on its range, and the targets' squares along each
	nullPower       float64   // their squares in its null space
}

// likelihood returns that of the original points. [mergeRepeats] does not change the nonzero
// eigenvalues or the power along them, and its scatter is the power that it moved out of the null space.
func (p ridgePath) likelihood(outputs []int, points int, scatter *mat.Dense) likelihood {
	l := likelihood{points: points, outputs: len(outputs), values: p.Values, power: make([]float64, len(p.Values))}
	for _, j := range outputs {
		for k := range l.power {
			l.power[k] += p.projected.At(k, j) * p.projected.At(k, j)
		}
		l.nullPower += mat.Dot(p.null.ColView(j), p.null.ColView(j)) + mat.Sum(scatter.ColView(j))
	}
	return l
}

// at returns the log-likelihood at the shift s and the best amplitude a, which is the mean of yᵀ(K + sI)⁻¹y over points and outputs.
func (l likelihood) at(shift float64) float64 {
	form, logDet := l.nullPower/shift, float64(l.points-len(l.values))*math.Log(shift)
	for k, value := range l.values {
		form += l.power[k] / (value + shift)
		logDet += math.Log(value + shift)
	}
	count := float64(l.points * l.outputs)
	return -count/2*(math.Log(2*math.Pi*form/count)+1) - float64(l.outputs)/2*logDet
}

// largest returns the maximum over the shifts from low to high. There may be several peaks, so it
// searches a grid, and then finer grids about the best point.
func (l likelihood) largest(low, high float64) (best float64) {
	shifts, values := make([]float64, 33), make([]float64, 33)
	for range 4 {
		for i, shift := range floats.LogSpan(shifts, low, high) {
			values[i] = l.at(shift)
		}
		i := floats.MaxIdx(values)
		best, low, high = values[i], shifts[max(i-1, 0)], shifts[min(i+1, len(shifts)-1)]
	}
	return best
}
