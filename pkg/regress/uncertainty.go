package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// calibrationPoints is the most training points whose residuals calibrate an [Uncertainty].
const calibrationPoints = 2048

// An Uncertainty is a model's variance at some points, calibrated to the units of its targets. The calibration
// uses the standardised leave-one-out residuals of the training points: each residual divided by the
// standard deviation that the model gave it, noise included.
type Uncertainty struct {
	outputs []*calibration // outputs with the same ridge share one
}

// A calibration holds the uncertainty under one ridge.
type calibration struct {
	variance []float64  // in the kernel's units
	noise    float64    // Pλ
	scores   *mat.Dense // the standardised residuals; only the columns of the outputs with this ridge are valid
	singular bool
}

// Uncertainty returns the model's uncertainty at the rows of x. For each different ridge, it costs what
// [Model.Variance] does with up to 4096 more rows.
func (m *Model) Uncertainty(ctx context.Context, x mat.Matrix, opts ...kernel.Option) (_ *Uncertainty, err error) {
	ridges := m.Ridges
	if ridges == nil {
		ridges = slices.Repeat([]float64{m.Ridge}, m.Weights.RawMatrix().Cols)
	}
	u := &Uncertainty{make([]*calibration, len(ridges))}
	for j, ridge := range ridges {
		if first := slices.Index(ridges, ridge); first < j {
			u.outputs[j] = u.outputs[first]
		} else if u.outputs[j], err = m.calibrate(ctx, ridge, x, opts); err != nil {
			return nil, err
		}
	}
	return u, nil
}

func (m *Model) calibrate(ctx context.Context, ridge float64, x mat.Matrix, opts []kernel.Option) (*calibration, error) {
	factor, err := m.factorAt(ctx, ridge, opts)
	if err != nil {
		return nil, err
	}
	points := factor.points
	u := &calibration{noise: float64(points) * ridge, singular: factor.Singular()}
	if u.variance, err = m.variance(ctx, factor, x, opts); err != nil {
		return nil, err
	}
	// With A = K + PλI and the weights w, a residual is wᵢ/Aᵢᵢ⁻¹, and its variance 1/Aᵢᵢ⁻¹.
	rows := subsample.Rows(points, calibrationPoints)
	u.scores = subsample.Pick(m.Weights, rows)
	const width = 256
	for top := 0; top < len(rows); top += width {
		block := rows[top:min(top+width, len(rows))]
		units := mat.NewDense(points, len(block), nil)
		for c, row := range block {
			units.Set(row, c, 1)
		}
		inverse, err := factor.Solve(units)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for c, row := range block {
			if diagonal := inverse.At(row, c); diagonal > 0 { // otherwise the kernel vanishes there, and so does the weight
				floats.Scale(1/math.Sqrt(diagonal), u.scores.RawRowView(top+c))
			}
		}
		memory.Reclaim(points)
	}
	return u, nil
}

// Variance returns the variance of the function at each point, without the noise of a new observation, and
// averaged over the given outputs. The kernel's amplitude is the one under which an output's standardised
// residuals have a mean square of 1.
func (u *Uncertainty) Variance(outputs ...int) []float64 {
	variance := make([]float64, len(u.outputs[0].variance))
	for _, j := range outputs {
		scores := u.outputs[j].scores.ColView(j)
		amplitude := mat.Dot(scores, scores) / float64(scores.Len())
		floats.AddScaled(variance, amplitude/float64(len(outputs)), u.outputs[j].variance)
	}
	return variance
}

// HalfWidth returns, for each point, the distance from the prediction of an output within which a new observation
// should fall with the probability level. It is the standard deviation there, noise included, times that quantile of the
// standardised residuals, so the errors need not be Gaussian. The points must come from the distribution of the training points.
func (u *Uncertainty) HalfWidth(output int, level float64) ([]float64, error) {
	c := u.outputs[output]
	scores := mat.Col(nil, output, c.scores)
	if err := CheckLevel(level, len(scores)); err != nil {
		return nil, err
	}
	if c.singular {
		return nil, errors.New("the Gram matrix is singular, so with no ridge the fit allows for no noise and has no interval: fit with `ridge` loo")
	}
	for i, score := range scores {
		scores[i] = math.Abs(score)
	}
	slices.Sort(scores)
	quantile, widths := scores[quantileRank(level, len(scores))-1], make([]float64, len(c.variance))
	for i, v := range c.variance {
		widths[i] = quantile * math.Sqrt(v+c.noise)
	}
	return widths, nil
}

// quantileRank returns the rank that conformal prediction takes among n sorted scores: a new score is
// at most the score of that rank with the probability level.
func quantileRank(level float64, n int) int { return max(1, int(math.Ceil(level*float64(n+1)-1e-9))) }

// CheckLevel returns an error unless so many training points can give an interval of that level.
func CheckLevel(level float64, points int) error {
	switch n := min(points, calibrationPoints); {
	case !(level > 0 && level < 1):
		return refusal.BadRequestf("`interval` is a probability above 0 and below 1, such as 0.9, and not %v", level)
	case quantileRank(level, calibrationPoints) > calibrationPoints:
		return refusal.BadRequestf("`interval` %v is too close to 1: the limit is 0.9995", level)
	case quantileRank(level, n) > n:
		return fmt.Errorf("`interval` %v needs %.0f training examples or more, and there are %d", level, math.Ceil(level/(1-level)-1e-9), points)
	}
	return nil
}
