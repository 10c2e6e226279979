package spectrum

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/convspectra/convspectra/internal/gamma"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// An angle is the angle between two unit vectors, with its sine and cosine. Near 0, theta keeps the digits
// that are lost in the cosine.
type angle struct{ theta, sin, cos float64 }

func newAngle(theta float64) angle {
	sin, cos := math.Sincos(theta)
	return angle{theta, sin, cos}
}

// An averager takes the means of many functions of the angle between a fixed
// and a uniform unit vector, on shared nodes. It bisects panels until two
// quadrature rules agree on every function, so that cusps, kinks and narrow
// peaks get the nodes that they need.
type averager struct {
	zeta      int
	size      int                          // the number of functions
	functions func(dst []float64, a angle) // sets dst to their values

	finest     float64 // the width of the narrowest feature at the angle 0
	finestAtPi float64 // the same at π; 0 if there is none
	widest     float64 // the widest panel worth trying; 0 for no preference
	tolerance  float64 // for one panel, relative to the mean absolute value
	maxSplits  int     // of each of the first panels
}

type panelRule struct{ x, weight []float64 }

// panelRules are two rules on [0, 1]. The coarse one is Lobatto's, whose nodes at the
// ends notice a jump that falls outside those of any Gauss rule.
var panelRules = sync.OnceValue(func() [2]panelRule {
	const coarse, fine = 17, 24
	lobatto := panelRule{[]float64{1e-30, 1}, slices.Repeat([]float64{1.0 / (coarse * (coarse - 1))}, 2)}
	inner := sphere.GaussRule(5, coarse-2) // for the weight 1 − t²
	for i, t := range inner.Dot {
		lobatto.x = append(lobatto.x, (1+t)/2)
		lobatto.weight = append(lobatto.weight, 2*inner.Weight[i]/(3*(1-t)*(1+t)))
	}
	gauss := panelRule{make([]float64, fine), make([]float64, fine)}
	quad.Legendre{}.FixedLocations(gauss.x, gauss.weight, 0, 1)
	return [2]panelRule{lobatto, gauss}
})

type panel struct {
	lo, hi          float64
	value, err, abs []float64
}

// means returns the mean of each function, with the rules' disagreement as its
// error, and the mean of its absolute value, to which rounding errors are proportional.
func (v averager) means(ctx context.Context) (means []estimate, abs []float64, err error) {
	panels, scale := v.firstPanels(), make([]float64, v.size)
	for i := range panels {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		panels[i] = v.integrate(ctx, panels[i])
		floats.Add(scale, panels[i].abs)
	}
	means, abs = make([]estimate, v.size), make([]float64, v.size)
	var splits int
	var refine func(p panel)
	refine = func(p panel) {
		if splits >= v.maxSplits || v.settled(p, scale) || ctx.Err() != nil {
			for i := range means {
				means[i].value += p.value[i]
				means[i].err += p.err[i]
			}
			floats.Add(abs, p.abs)
			return
		}
		splits++
		cut := (p.lo + p.hi) / 2
		if p.lo == 0 {
			cut = p.hi / 4 // to close in faster on a cusp at 0
		}
		left, right := v.integrate(ctx, panel{lo: p.lo, hi: cut}), v.integrate(ctx, panel{lo: cut, hi: p.hi})
		for i := range scale {
			scale[i] = max(0, scale[i]-p.abs[i]) + left.abs[i] + right.abs[i]
		}
		refine(right)
		refine(left)
	}
	for _, p := range panels {
		splits = 0
		refine(p)
	}
	return means, abs, ctx.Err()
}

// settled reports whether the two rules agree on the panel for every function.
func (v averager) settled(p panel, abs []float64) bool {
	for i, err := range p.err {
		if err > v.tolerance*abs[i]+underflow/1000 {
			return false
		}
	}
	return true
}

// firstPanels are graded toward the angle 0, where kernels have their cusp, and
// toward π/2, where the density gathers in high dimension.
func (v averager) firstPanels() []panel {
	cuts := []float64{0, math.Pi / 2, math.Pi}
	for cut := math.Pi / 4; cut > v.finest/2; cut /= 4 {
		cuts = append(cuts, cut)
	}
	for gap := math.Pi / 4; v.finestAtPi > 0 && gap > v.finestAtPi/2; gap /= 4 {
		cuts = append(cuts, math.Pi-gap)
	}
	for offset := 3 / math.Sqrt(float64(v.zeta)); offset < 0.7; offset *= 2 {
		cuts = append(cuts, math.Pi/2-offset, math.Pi/2+offset)
	}
	slices.Sort(cuts)
	var panels []panel
	for i, hi := range cuts[1:] {
		lo, parts := cuts[i], 1.0
		if v.widest > 0 {
			parts = math.Ceil((hi - lo) / v.widest)
		}
		for left := parts; left > 0; left-- {
			next := hi - (hi-lo)*(left-1)/left
			panels, lo = append(panels, panel{lo: lo, hi: next}), next
		}
	}
	return panels
}

// integrate applies both rules to a panel, weighted by the density of the angle.
func (v averager) integrate(ctx context.Context, p panel) panel {
	p.value, p.err, p.abs = make([]float64, v.size), make([]float64, v.size), make([]float64, v.size)
	values := make([]float64, v.size)
	logMass := math.Log(math.Pi)/2 - gamma.LogRising(float64(v.zeta-1)/2, 0.5)
	for r, rule := range panelRules() {
		for j, x := range rule.x {
			a := newAngle(min(p.lo+(p.hi-p.lo)*x, p.hi))
			logSin := math.Log(a.sin)
			if math.Abs(a.cos) < 0.5 {
				logSin = math.Log1p(-a.cos*a.cos) / 2
			}
			weight := (p.hi - p.lo) * rule.weight[j] * math.Exp(float64(v.zeta-2)*logSin-logMass)
			if weight == 0 || ctx.Err() != nil {
				continue
			}
			v.functions(values, a)
			if r == 0 {
				floats.AddScaled(p.err, weight, values)
				continue
			}
			for i, value := range values {
				p.value[i] += weight * value
				p.abs[i] += math.Abs(weight * value)
			}
		}
	}
	for i, coarse := range p.err {
		p.err[i] = math.Abs(p.value[i] - coarse)
	}
	return p
}
