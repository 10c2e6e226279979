package tree

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/convspectra/convspectra/pkg/sphere"
)

const epsilon = 0x1p-52

// An evaluator passes measures up a tree, each as weights on n nodes, and caches them.
type evaluator struct {
	*Tree
	ctx     context.Context // an evaluator serves one call
	zeta, n int
	samples int // the nodes of the rule on a pixel
	rule    sphere.Rule
	cosines [][]float64 // from Chebyshev moments to the weight of each node

	checkpoints [][2][]float64 // Q_k and Q_(k+1) on the rule, at every checkpointStep

	countOnly  bool    // it only counts the work
	work       float64 // so far
	missesPeak bool    // the kernel has a peak between the nodes
	err        error   // once set, results mean nothing

	tables    map[*stage]*table
	measures  map[string]*measure // by stage and inputs
	byPattern [2]map[*pattern]*measure
	halves    map[*measure]*measure // the root's table, summed over its first input
}

// A measure is the weights of a stage's nodes.
type measure struct {
	id              int
	plain, weighted []float64 // the second is weighted by the tangent, for an NTK

	// size bounds the sum of the weights' magnitudes, and noise their rounding errors. A measure
	// with no active pixel has no sign to cancel, and its errors count as relative ones instead.
	size, noise float64
	active      bool
}

// newEvaluator is for degrees up to top. With countOnly it counts the work that it would do, and does none.
func (t *Tree) newEvaluator(ctx context.Context, zeta, n, top int, countOnly bool) *evaluator {
	e := &evaluator{
		Tree: t, ctx: ctx, zeta: zeta, n: n, samples: 2*n + top + top/8, countOnly: countOnly,
		tables: map[*stage]*table{}, measures: map[string]*measure{}, halves: map[*measure]*measure{},
		byPattern: [2]map[*pattern]*measure{{}, {}},
	}
	if e.spend(50 * float64(e.samples*e.samples)) {
		e.rule, e.cosines = sphere.AngleRule(zeta, e.samples), make([][]float64, n)
		for i := range e.cosines {
			e.cosines[i] = []float64{1 / float64(n)}
			for j := 1; j < n; j++ {
				angle := math.Pi * float64(j*(2*i+1)%(4*n)) / float64(2*n)
				e.cosines[i] = append(e.cosines[i], 2*math.Cos(angle)/float64(n))
			}
		}
	}
	return e
}

// spend counts some work, and reports whether to do it.
func (e *evaluator) spend(work float64) bool {
	if e.work += work; e.err == nil {
		e.err = e.ctx.Err()
	}
	return !e.countOnly && e.err == nil
}

func (e *evaluator) points(s *stage) float64 {
	if len(s.inputs) == 0 {
		return float64(e.samples)
	}
	return math.Pow(float64(e.n), float64(len(s.inputs)))
}

// An idleWeight is the function of t by which an idle pixel is weighted.
type idleWeight int

const (
	exact idleWeight = iota // 1
	bound                   // 1 + t, which sums the eigenvalues over its degrees 0 and 1
)

// eigenvalue returns the eigenvalue of a pattern of the root, and a bound on its rounding error.
func (e *evaluator) eigenvalue(p *pattern, idle idleWeight) (value, rounding float64) {
	s, t := e.root.stage, e.table(e.root.stage)
	inputs := e.inputs(s, p.parts, idle)
	front, last := inputs[:len(inputs)-1], inputs[len(inputs)-1]
	half := e.halves[front[0]]
	if half == nil {
		if half = e.sumFront(s, t, front); len(front) == 1 {
			e.halves[front[0]] = half
		}
	}
	if !e.spend(1000 + 100*float64(len(p.parts))) {
		return 0, 0
	}
	if value = floats.Dot(half.plain, last.plain); e.tangent {
		value += s.shares[len(front)] * floats.Dot(half.weighted, last.weighted)
	}
	_, noise := combinedSize(inputs)
	return e.scale * value, e.scale * (noise*t.largest + 32*epsilon*float64(e.Leaves())*math.Abs(value))
}

// sumFront sums the root's table against the measures of all its inputs but the last. The eigenvalue is
// the dot product of the result with the last input's measure.
func (e *evaluator) sumFront(s *stage, t *table, front []*measure) *measure {
	half := &measure{}
	if !e.spend(2 * e.points(s)) {
		return half
	}
	half.plain, half.weighted = make([]float64, e.n), make([]float64, e.n)
	plain, weighted := e.outer(s, front)
	for i, w := range plain {
		floats.AddScaled(half.plain, w, t.own[i*e.n:][:e.n])
		if e.tangent {
			floats.AddScaled(half.plain, weighted[i], t.gain[i*e.n:][:e.n])
			floats.AddScaled(half.weighted, w, t.gain[i*e.n:][:e.n])
		}
	}
	return half
}

// inputs returns the measures that a stage reads, when it joins some patterns.
func (e *evaluator) inputs(s *stage, parts []*pattern, idle idleWeight) []*measure {
	inputs := make([]*measure, len(s.inputs))
	if len(parts) == len(inputs) {
		for i, part := range parts {
			inputs[i] = e.measure(part, idle)
		}
		return inputs
	}
	for i, half := range [][]*pattern{parts[:len(parts)/2], parts[len(parts)/2:]} {
		if len(half) == 1 {
			inputs[i] = e.measure(half[0], idle)
		} else {
			inputs[i] = e.joined(s.inputs[i], e.inputs(s.inputs[i], half, idle))
		}
	}
	return inputs
}

func (e *evaluator) measure(p *pattern, idle idleWeight) *measure {
	m, s := e.byPattern[idle][p], p.shape.stage
	switch {
	case m != nil:
	case len(s.inputs) > 0:
		m = e.joined(s, e.inputs(s, p.parts, idle))
	case p.top == 0 && idle == bound:
		m = e.ofPixel(s, degreesZeroAndOne)
	default:
		m = e.ofPixel(s, p.top)
	}
	e.byPattern[idle][p] = m
	return m
}

// degreesZeroAndOne is passed as a degree to mean the sum Q_0 + Q_1.
const degreesZeroAndOne = -1

// ofPixel returns the measure of a pixel with a degree.
func (e *evaluator) ofPixel(s *stage, degree int) *measure {
	return intern(e.measures, string(appendID(appendID(nil, s.id), degree)), func(id int) *measure {
		m, t := &measure{id: id, active: degree > 0}, e.table(s)
		if !e.spend(e.points(s) * float64(e.n+checkpointStep)) {
			return m
		}
		plain := e.gegenbauer(max(degree, 0))
		if degree == degreesZeroAndOne {
			floats.Add(plain, e.rule.Dot)
		}
		floats.Mul(plain, e.rule.Weight)
		e.project(m, t, plain, make([]float64, e.samples))
		if m.size = floats.Norm(plain, 1); m.active {
			m.noise = (16 + float64(degree)) * epsilon * m.size
		}
		return m
	})
}

const checkpointStep = 32

// gegenbauer returns Q_k at the rule's nodes. A whole spectrum asks for thousands of degrees,
// so the recurrence of package sphere is taken up from checkpoints.
func (e *evaluator) gegenbauer(degree int) []float64 {
	if e.checkpoints == nil {
		e.checkpoints = [][2][]float64{{slices.Repeat([]float64{1}, e.samples), e.rule.Dot}}
	}
	start := min(degree/checkpointStep, len(e.checkpoints)-1)
	current, next := slices.Clone(e.checkpoints[start][0]), slices.Clone(e.checkpoints[start][1])
	for k := start*checkpointStep + 1; k <= degree; k++ {
		j, m := float64(k), float64(e.zeta-2)
		for i, t := range e.rule.Dot {
			current[i] = ((2*j+m)*t*next[i] - j*current[i]) / (j + m)
		}
		if current, next = next, current; k == len(e.checkpoints)*checkpointStep {
			e.checkpoints = append(e.checkpoints, [2][]float64{slices.Clone(current), slices.Clone(next)})
		}
	}
	return current
}

// joined returns the measure of a stage below the root, given those of its inputs.
func (e *evaluator) joined(s *stage, inputs []*measure) *measure {
	key := appendID(nil, s.id)
	for _, in := range inputs {
		key = appendID(key, in.id)
	}
	return intern(e.measures, string(key), func(id int) *measure {
		m, t := &measure{id: id}, e.table(s)
		if !e.spend(e.points(s) * float64(e.n+8)) {
			return m
		}
		plain, weighted := e.outer(s, inputs)
		e.project(m, t, plain, weighted)
		size, noise := combinedSize(inputs)
		seen := floats.Norm(m.plain, 1)
		if e.tangent && t.tangent > 0 {
			seen = max(seen, floats.Norm(m.weighted, 1)/t.tangent)
		}
		for _, in := range inputs {
			m.active = m.active || in.active
		}
		if m.size = min(size, seen); m.active {
			m.noise = noise
		}
		return m
	})
}

// combinedSize returns the size and the noise of the product of some measures, once it has been summed over.
func combinedSize(inputs []*measure) (size, noise float64) {
	size, noise = 1, 8*epsilon
	for _, in := range inputs {
		size, noise = size*in.size, noise*in.size+size*in.noise
	}
	return size, noise
}

// outer returns the product of the measures of a stage's first inputs, and that weighted by their shares of its tangent.
func (e *evaluator) outer(s *stage, inputs []*measure) (plain, weighted []float64) {
	plain, weighted = []float64{1}, []float64{0}
	for axis, in := range inputs {
		nextPlain, nextWeighted := make([]float64, len(plain)*e.n), make([]float64, len(plain)*e.n)
		for i, w := range plain {
			floats.ScaleTo(nextPlain[i*e.n:][:e.n], w, in.plain)
			if e.tangent {
				row := floats.ScaleTo(nextWeighted[i*e.n:][:e.n], weighted[i], in.plain)
				floats.AddScaled(row, w*s.shares[axis], in.weighted)
			}
		}
		plain, weighted = nextPlain, nextWeighted
	}
	return plain, weighted
}

// project moves weights from the points of t to the nodes of m, so that polynomials in θ keep their
// integrals. It overwrites weighted.
func (e *evaluator) project(m *measure, t *table, plain, weighted []float64) {
	if e.tangent {
		for i, w := range plain {
			weighted[i] = t.gain[i]*weighted[i] + t.own[i]*w
		}
	}
	first, second := chebyshevMoments(e.n, t.place, plain, weighted)
	m.plain, m.weighted = make([]float64, e.n), make([]float64, e.n)
	for i, row := range e.cosines {
		m.plain[i], m.weighted[i] = floats.Dot(row, first), floats.Dot(row, second)
	}
}

// chebyshevMoments returns Σ u·T_j(x) and Σ v·T_j(x) for each j below n.
func chebyshevMoments(n int, x, u, v []float64) (first, second []float64) {
	const lanes, block = 3, 3 * 64 // lanes hide the latency of the recurrence, and blocks keep long sums accurate
	first, second = make([]float64, n), make([]float64, n)
	sums := make([][2]float64, n)
	for start := 0; start < len(x); start += block {
		for i := start; i < min(start+block, len(x)); i += lanes {
			var p, a, b [lanes]float64
			copy(p[:], x[i:])
			copy(a[:], u[i:])
			copy(b[:], v[i:])
			t0, t1, t2, s0, s1, s2 := 1.0, 1.0, 1.0, p[0], p[1], p[2] // T_j and T_(j−1)
			x0, x1, x2 := 2*s0, 2*s1, 2*s2
			for j := range sums {
				sums[j][0] += a[0]*t0 + a[1]*t1 + a[2]*t2
				sums[j][1] += b[0]*t0 + b[1]*t1 + b[2]*t2
				t0, t1, t2, s0, s1, s2 = x0*t0-s0, x1*t1-s1, x2*t2-s2, t0, t1, t2
			}
		}
		for j, sum := range sums {
			first[j], second[j] = first[j]+sum[0], second[j]+sum[1]
		}
		clear(sums)
	}
	return first, second
}
