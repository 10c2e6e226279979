package spectrum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// A cubature finds the eigenvalues of any function of several dot products by numerical integration. The
// active pixels are integrated with Gauss rules in the angle. The idle pixels are too if they are few, and
// otherwise with a lattice rule.
type cubature struct {
	f     func(t []float64) float64
	zeta  int
	field []int
	work  float64 // of one call of f

	// rectified says that f is the kernel of a network of rectifiers. Its only peak is where all the dot
	// products are 1, so when a lattice rule is used its sections need no check.
	rectified    bool
	exchangeable bool // f ignores the order of the pixels, so one section stands for all

	t        []float64
	rules    map[int]sphere.Rule
	sections map[section]estimate
}

func byCubature(p problem) (method, error) {
	f, work, err := p.dotFunction()
	c := &cubature{
		f: f, zeta: p.zeta, field: p.Field, work: work, rectified: p.isNetwork() && p.Net.Rectified(), exchangeable: p.Symmetry >= lowered.Exchangeable,
		t: slices.Repeat([]float64{1}, p.pixels), rules: map[int]sphere.Rule{}, sections: map[section]estimate{},
	}
	return method{solve: p.addModelError(c.solve), cost: c.cost}, err
}

// cost returns the work of a first answer for the frequencies.
func (c *cubature) cost(frequencies []multi.Index) (work float64) {
	if !c.rectified && !c.exchangeable {
		work = c.work * sectionCalls * float64(len(c.field))
	}
	for _, b := range c.batches(frequencies) {
		sizes, _ := b.nodes(firstAnswer)
		for axis, size := range sizes { // the projectors
			top := float64(slices.Max(b.degrees[axis]))
			work += 4 * float64(size) * top * top
		}
		if work += c.work * b.firstAnswerCalls(); b.sampled() {
			work += latticeWork(len(b.idle), latticeSizes[0])
		}
	}
	return work
}

// A batch is the frequencies that have the same active pixels. One pass over the nodes serves them all.
type batch struct {
	active, idle []int
	degrees      [][]int // for each active pixel, those that occur, increasing
	members      []int   // positions among the frequencies
	cells        []int   // the members' positions in the box that degrees spans
}

func (c *cubature) batches(frequencies []multi.Index) []*batch {
	var batches []*batch
	bySupport := map[string]*batch{}
	for i, f := range frequencies {
		if !f.Within(c.field) {
			continue // an exact zero
		}
		b := bySupport[multi.Index{Pixels: f.Pixels}.Key()]
		if b == nil {
			b = &batch{active: f.Pixels, degrees: make([][]int, len(f.Pixels))}
			b.idle = slices.DeleteFunc(slices.Clone(c.field), func(p int) bool { return slices.Contains(f.Pixels, p) })
			batches, bySupport[multi.Index{Pixels: f.Pixels}.Key()] = append(batches, b), b
		}
		b.members = append(b.members, i)
		for axis, degree := range f.Degrees {
			if j, ok := slices.BinarySearch(b.degrees[axis], degree); !ok {
				b.degrees[axis] = slices.Insert(b.degrees[axis], j, degree)
			}
		}
	}
	for _, b := range batches {
		for _, i := range b.members {
			cell := 0
			for axis, degree := range frequencies[i].Degrees {
				j, _ := slices.BinarySearch(b.degrees[axis], degree)
				cell = cell*len(b.degrees[axis]) + j
			}
			b.cells = append(b.cells, cell)
		}
	}
	return batches
}

// narrowField is the largest receptive field that product rules integrate to seven digits.
const narrowField = 3

// The rules grow by a fixed factor from one level to the next. A first answer uses the levels 0 to
// firstAnswer, so that its error is estimated from two differences.
const (
	levelGrowth = 1.35
	firstAnswer = 2
	maxRule     = 2000
)

// nodes returns the sizes of the rules at a level, on each active pixel and on any idle one.
func (b *batch) nodes(level int) (active []int, idle int) {
	growth, top := math.Pow(levelGrowth, float64(level)), 0
	for _, degrees := range b.degrees {
		top = max(top, degrees[len(degrees)-1])
	}
	for _, degrees := range b.degrees {
		// A high degree on any pixel concentrates the integrand near t = 1 on all of them.
		degree := float64(degrees[len(degrees)-1])
		active = append(active, int(math.Ceil(growth*(2.4+degree+0.5*float64(top)))))
	}
	return active, int(math.Ceil(growth * (3 + 0.5*float64(top))))
}

// calls returns the number of nodes at a level on the active pixels and on the idle ones.
func (b *batch) calls(level int) (active, idle float64) {
	sizes, size := b.nodes(level)
	active = 1
	for _, n := range sizes {
		if active *= float64(n); n > maxRule {
			active = math.Inf(1)
		}
	}
	return active, math.Pow(float64(size), float64(len(b.idle)))
}

// sampled reports whether the idle pixels take a lattice rule.
func (b *batch) sampled() bool {
	const cheap = 2e5 // calls
	active, idle := b.calls(firstAnswer)
	return len(b.idle) > 2 && idle > 2*latticeShifts*latticeSizes[0] && active*idle > cheap
}

// firstAnswerCalls returns the number of calls of the kernel that a first answer needs.
func (b *batch) firstAnswerCalls() float64 {
	active, idle := b.calls(firstAnswer)
	if b.sampled() {
		finer, _ := b.calls(firstAnswer + 1)
		return (latticeShifts*active + finer) * latticeSizes[0]
	}
	return 1.5 * active * idle
}

func (c *cubature) solve(ctx context.Context, frequencies []multi.Index, refineBudget float64) ([]estimate, error) {
	batches := c.batches(frequencies)
	work, active := c.cost(frequencies), 0
	for _, b := range batches {
		active = max(active, len(b.active))
	}
	job := fmt.Sprintf("integrating over a receptive field of %d pixels, up to %d of them with a positive degree,", len(c.field), active)
	if math.IsInf(work, 0) {
		return nil, fmt.Errorf("spectrum: %w: %s needs more than %d nodes on a pixel; ask for lower degrees", ErrTooCostly, job, maxRule)
	}
	if err := refusal.CheckWork(ctx, work, job, "ask for lower degrees on fewer pixels, or for depth 2, which is cheap with any filter"); err != nil {
		return nil, err
	}
	// A batch is refined until it is accurate, or the next step needs more than this many calls.
	budget := refineBudget / float64(max(2, len(batches))) / c.work
	found := make([]estimate, len(frequencies))
	for _, b := range batches {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		method := c.byProductRules
		if b.sampled() {
			method = c.byLattice
		}
		estimates, err := method(ctx, b, budget)
		if err != nil {
			return nil, err
		}
		for j, i := range b.members {
			found[i] = estimates[j]
		}
	}
	return found, nil
}

// byProductRules integrates with ever finer Gauss rules on every pixel, until the levels agree or the next
// would need more than budget calls.
func (c *cubature) byProductRules(ctx context.Context, b *batch, budget float64) ([]estimate, error) {
	tolerance := 5e-8
	if len(c.field) > narrowField {
		tolerance, budget = 1e-4, min(budget, 0.3e9/c.work)
	}
	var history [][]float64
	estimates := make([]estimate, len(b.members))
	for level := 0; ; level++ {
		_, size := b.nodes(level)
		rule := c.rule(size)
		var mean func(idle []int) (sum, abs float64)
		mean = func(idle []int) (sum, abs float64) {
			if len(idle) == 0 {
				sum = c.f(c.t)
				return sum, math.Abs(sum)
			}
			if len(idle) > 1 && ctx.Err() != nil {
				return 0, 0
			}
			for i, t := range rule.Dot {
				c.t[idle[0]] = t
				value, size := mean(idle[1:])
				sum, abs = sum+rule.Weight[i]*value, abs+rule.Weight[i]*size
			}
			return sum, abs
		}
		found, err := c.project(ctx, b, level, func() (float64, float64) { return mean(b.idle) })
		if err != nil {
			return nil, err
		}
		if history = append(history, found.values); level < firstAnswer {
			continue
		}
		missed, err := c.sectionErrors(ctx, b, level)
		if err != nil {
			return nil, err
		}
		settled := true
		for j, value := range found.values {
			// The earlier difference guards against two levels that agree by accident.
			change := max(2*math.Abs(value-history[level-1][j]), math.Abs(value-history[level-2][j])/20)
			change += missed[j].value
			estimates[j] = found.withError(j, value, change).plus(estimate{err: missed[j].err})
			settled = settled && change <= tolerance*math.Abs(value)+found.rounding[j]
		}
		if active, idle := b.calls(level + 1); settled || active*idle > budget || size > maxRule/2 {
			return estimates, nil
		}
	}
}

func (c *cubature) rule(size int) sphere.Rule {
	if _, ok := c.rules[size]; !ok {
		c.rules[size] = sphere.AngleRule(c.zeta, size)
	}
	return c.rules[size]
}

// A projection is what one rule gives for each member of a batch.
type projection struct {
	values, rounding []float64
	// scales are the sizes that the values would have if nothing cancelled.
	scales []float64
}

// withError returns the estimate of member j, given the error of the rules. It is unknown if that error is
// comparable to the whole integrand as the rules sampled it, since they have then not resolved the kernel.
func (p projection) withError(j int, value, err float64) estimate {
	if err > max(p.scales[j], math.Abs(value))/4+p.rounding[j] {
		return unknown
	}
	return estimate{value, err}.withRounding(p.rounding[j])
}

// project returns for each member of b the mean of Q_k·g over the active pixels. The function g reads the
// dot products from c.t, and returns the kernel's mean and mean absolute value over the idle pixels. The
// second sets the scale of rounding where the first cancels, as it does for an odd kernel.
func (c *cubature) project(ctx context.Context, b *batch, level int, g func() (value, abs float64)) (p projection, err error) {
	sizes, _ := b.nodes(level)
	rules, weights := make([]sphere.Rule, len(sizes)), make([][][]float64, len(sizes))
	// sums[axis] is the box of integrals over the pixels from that axis on.
	sums := make([][]float64, len(sizes)+1)
	sums[len(sizes)] = make([]float64, 1)
	for axis, size := range slices.Backward(sizes) {
		rules[axis] = c.rule(size)
		if weights[axis], err = projectors(ctx, rules[axis], c.zeta, b.degrees[axis]); err != nil {
			return p, err
		}
		sums[axis] = make([]float64, len(b.degrees[axis])*len(sums[axis+1]))
	}
	var largest, meanAbs float64
	var integrate func(axis int, mass float64)
	integrate = func(axis int, mass float64) {
		if axis == len(sizes) {
			value, abs := g()
			sums[axis][0], largest, err = value, max(largest, abs), checkValue(value, c.t)
			meanAbs += mass * abs
			return
		}
		clear(sums[axis])
		inner := sums[axis+1]
		for node, t := range rules[axis].Dot {
			c.t[b.active[axis]] = t
			if integrate(axis+1, mass*rules[axis].Weight[node]); err != nil {
				return
			}
			for j, weight := range weights[axis] {
				row := sums[axis][j*len(inner):]
				for i, value := range inner {
					row[i] += weight[node] * value
				}
			}
		}
		err = ctx.Err()
	}
	integrate(0, 1)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return p, err
	}
	for _, cell := range b.cells {
		p.values = append(p.values, sums[0][cell])
		norm := 1.0
		for _, weight := range slices.Backward(weights) {
			norm *= floats.Norm(weight[cell%len(weight)], 1)
			cell /= len(weight)
		}
		p.rounding = append(p.rounding, (4*epsilon*largest+underflow)*norm+underflow)
		p.scales = append(p.scales, meanAbs*norm)
	}
	return p, nil
}

// projectors returns, for each degree k, the weights with which a rule takes the mean of Q_k times a
// function. In place of Q_k they use the rule's own orthogonal polynomial, which tends to Q_k. So even a
// short rule is exactly orthogonal to the lower degrees, whose eigenvalues may be a million times the one
// sought.
func projectors(ctx context.Context, rule sphere.Rule, zeta int, degrees []int) ([][]float64, error) {
	root := make([]float64, len(rule.Weight))
	for i, w := range rule.Weight {
		root[i] = math.Sqrt(w)
	}
	basis := [][]float64{root}
	for k := range degrees[len(degrees)-1] {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		next := floats.MulTo(make([]float64, len(root)), basis[k], rule.Dot)
		for range 2 { // Gram–Schmidt is orthogonal to rounding the second time
			for _, lower := range basis {
				floats.AddScaled(next, -floats.Dot(next, lower), lower)
			}
		}
		floats.Scale(1/floats.Norm(next, 2), next)
		basis = append(basis, next)
	}
	weights := make([][]float64, len(degrees))
	for j, k := range degrees {
		weights[j] = floats.MulTo(make([]float64, len(root)), basis[k], root)
		floats.Scale(rootMeanSquare(zeta, k), weights[j])
	}
	return weights, nil
}
