package paper

import (
	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/network"
)

// A plan gives a curve's sizes, and the trials and test points that measure them.
type plan struct {
	sizes  []int
	stages []curve.Stage // the first reaches the largest size

	// precision, if not 0, is the relative standard error to reach at every size.
	precision float64
}

func octaves(from, to int) []int {
	var sizes []int
	for p := from; p <= to; p *= 2 {
		sizes = append(sizes, p)
	}
	return sizes
}

// planFor returns the plan of a synthetic series.
//
// Noise has two sources. The training set moves the error by 1 to 4% at P = 128
// and by ever less as P grows, so small sizes get many trials. The error at one
// test point varies by 6 to 40% at any P, so the two trials that reach 8192 get
// the test points for a standard error of 0.3 to 0.4%.
func planFor(s *Series, scale Scale) plan {
	stage := func(trials, maxSize, testPoints int) curve.Stage {
		return curve.Stage{Trials: trials, MaxSize: maxSize, TestPoints: testPoints}
	}
	switch {
	case s.inFigureS5 && scale == Quick:
		return plan{sizes: octaves(32, 256), stages: []curve.Stage{stage(1, 256, 128)}}
	case s.inFigureS5:
		return plan{sizes: octaves(128, 1024), stages: []curve.Stage{stage(1, 1024, 256)}}
	case scale == Quick:
		return plan{sizes: octaves(128, 1024), stages: []curve.Stage{stage(4, 1024, 256), stage(8, 256, 128)}}
	case s.hierarchical: // in two dimensions, 0.5% would take ten times the test points
		return plan{
			sizes:  octaves(128, 8192),
			stages: []curve.Stage{stage(2, 8192, 1024), stage(4, 2048, 1024), stage(10, 1024, 512), stage(24, 256, 512)},
		}
	}
	m := 640 // for a spread of up to 13% between test points
	switch d := s.Domain.Dims(); {
	case d <= 3: // 40%
		m = 5120
	case s.Predicted == 0: // 24%
		m = 2048
	case d <= 5: // 17%
		m = 1024
	}
	return plan{
		sizes:     octaves(128, 8192),
		stages:    []curve.Stage{stage(2, 8192, m), stage(2, 2048, m), stage(6, 1024, m/2), stage(12, 256, m/2), stage(16, 128, m/2)},
		precision: 0.005,
	}
}

// extraStage returns a stage of more trials, if the curve's standard error exceeds the
// plan's precision. The stage runs up to the largest size at which it does.
func (p plan) extraStage(c *curve.Curve) (stage curve.Stage, needed bool) {
	for i, stderr := range c.StdErr {
		if p.precision > 0 && stderr > p.precision*c.Error[i] {
			trials := max(1, p.stages[0].MaxSize/c.Sizes[i]/2)
			stage, needed = curve.Stage{Trials: trials, MaxSize: c.Sizes[i], TestPoints: p.stages[0].TestPoints}, true
		}
	}
	return stage, needed
}

// cost is a rough estimate of the seconds that the batch takes on one core. It only
// weighs the batches against each other in the progress report.
func (b *batch) cost() float64 {
	const (
		perPatchPair = 2e-9
		perFlop      = 2.5e-11
	)
	if b.domain == nil {
		return float64(len(b.series)) * map[Scale]float64{Quick: 0.1, Full: 30}[b.scale]
	}
	d, seconds := float64(b.domain.Dims()), 0.0
	for _, pair := range b.pairs {
		perEntry := d * perPatchPair
		if n, ok := pair.Student.(network.Conv); ok {
			perEntry = 2 * float64(n.Width*(n.Filter+1)) * perFlop
		} else if conv, ok := pair.Student.(kernel.Conv); ok {
			perEntry *= d
			if _, ok := conv.Constituent.(kernel.BiasNTK); ok {
				perEntry *= 2
			}
		}
		for _, stage := range b.plan.stages {
			p, m := float64(stage.MaxSize), float64(stage.TestPoints)
			seconds += float64(stage.Trials) * (p*(p/2+m)*perEntry + p*p*(p/3+3*m)*perFlop)
		}
	}
	return seconds
}
