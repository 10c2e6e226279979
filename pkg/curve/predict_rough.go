package curve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/regress"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// Rough names the sizes at which a prediction is poor for one reason.
type Rough struct {
	Sizes  []int
	Reason string
}

// String gives the sizes and the reason, as in "at P = 8 16: …".
func (r Rough) String() string {
	return fmt.Sprintf("at P = %s: %s", strings.Trim(fmt.Sprint(r.Sizes), "[]"), r.Reason)
}

// groupByReason groups the sizes by their reasons, and leaves out those whose reason is empty.
func groupByReason(sizes []int, reasons []string) (rough []Rough) {
	for j, reason := range reasons {
		if reason == "" {
			continue
		}
		i := slices.IndexFunc(rough, func(r Rough) bool { return r.Reason == reason })
		if i < 0 {
			i, rough = len(rough), append(rough, Rough{Reason: reason})
		}
		rough[i].Sizes = append(rough[i].Sizes, sizes[j])
	}
	return rough
}

// Rough names the sizes of o at which the replica formula is known to be poor. It measures
// nothing, so a size that it does not name may still be off.
//
// The formula describes the randomness of the training set by the one factor D = ∂θ/∂λ, which
// is right if many modes lie near the threshold and their eigenfunctions act as Gaussian
// variables. So a prediction is rough
//   - if D − 1 exceeds P/10: there are few such modes, as at the interpolation peak;
//   - if D − 1 exceeds 0.3 + (d − 1)²/6 in d dimensions, where close pairs of points and wide
//     gaps matter, or half that for a target so smooth that its error lies in the learnt modes;
//   - on a domain of N points, if P exceeds N/50 and D exceeds 1.7, or if the error is 0 and D exceeds 4. D is
//     first divided by that of a flat spectrum, for which the formula is exact;
//   - if the threshold is lost in the rounding of the spectrum.
//
// These limits are empirical, and mark errors of about 10%. A fit that stops
// at time t is judged as one with the ridge λ + 1/t.
func (t *Theory) Rough(ctx context.Context, o Options) ([]Rough, error) {
	if err := cmp.Or(o.checkConditions(), t.Modes.Validate(), ctx.Err()); err != nil {
		return nil, err
	}
	reasons := make([]string, len(o.Sizes))
	for i, size := range o.Sizes {
		reasons[i] = t.whyRough(float64(size), o.Conditions(i))
	}
	return groupByReason(o.Sizes, reasons), nil
}

// Warnings returns each finding of [Theory.Rough] as a warning. Options that [Theory.Predict] would refuse give none.
func (t *Theory) Warnings(o Options) (warnings []regress.Warning) {
	found, _ := t.Rough(context.Background(), o)
	for _, r := range found {
		warnings = append(warnings, regress.Warning{Cause: regress.Approximate, Text: fmt.Sprintf("do not trust the prediction %v", r)})
	}
	return warnings
}

// whyRough returns why the prediction for p samples is poor, or "".
func (t *Theory) whyRough(p float64, c Conditions) string {
	m, d := t.Modes, float64(t.Dimension)
	pred, err := ridgeReplica(m, p, c.effectiveRidge(), c.Noise)
	allowed := 0.3 + (d-1)*(d-1)/6
	if saturated(m, pred) {
		allowed /= 2
	}
	if err == nil && newFinitePopulation(m, p) != nil { // repeats alone raise D, and the formula has that part right
		flat := spectrum.Modes{List: []spectrum.Mode{{Eigenvalue: m.Trace() / m.Points, Multiplicity: m.Points}}, Points: m.Points}
		pred.Derivative /= newFinitePopulation(flat, p).replica(c.effectiveRidge(), 0).Derivative
	}
	switch few := pred.Derivative-1 > p/10; {
	case m.Points > 0 && pred.Error == 0 && pred.Derivative > 4:
		return fmt.Sprintf("so near the student's rank, %.0f, samples from a finite domain may not yet span its functions", m.Count())
	case err != nil, pred.Error == 0 && m.HasFiniteRank(): // the second is exact
		return ""
	case m.LostInRounding(pred.Threshold):
		return "the eigenvalues that decide it are lost in rounding; use a ridge"
	case few && m.HasFiniteRank() && p > m.Count()/2:
		return fmt.Sprintf("it is near the interpolation peak at P = %.0f, the student's rank, where rare training sets decide the mean error; a ridge removes the peak", m.Count())
	case few:
		return "only a few modes lie near the threshold of learning, and the formula needs many"
	case m.Points > 0 && p > m.Points/50 && pred.Derivative > 1.7:
		return fmt.Sprintf("the student can distinguish only %.0f inputs; on so few, with so little ridge, the formula can be off by a factor of several", m.Points)
	case d > 0 && pred.Derivative-1 > allowed:
		return fmt.Sprintf("on points of dimension %d this student needs more ridge for the formula to hold, and it can be off by a factor of several", t.Dimension)
	}
	return ""
}

// saturated reports whether most of the error is what remains of modes above the threshold.
func saturated(m spectrum.Modes, pred Prediction) bool {
	var bias float64
	for _, mode := range m.List {
		if mode.Eigenvalue > pred.Threshold {
			missed := pred.Threshold / (mode.Eigenvalue + pred.Threshold)
			bias += mode.Multiplicity * mode.Power * missed * missed
		}
	}
	return bias*pred.Derivative > pred.Error/2
}

// dimension returns that of a domain's manifold.
func dimension(domain dataset.Sampler) int {
	switch d := domain.(type) {
	case dataset.Sphere:
		return d.Dim - 1
	case dataset.Multisphere:
		return d.Pixels * (d.Zeta - 1)
	}
	return domain.Dims()
}
