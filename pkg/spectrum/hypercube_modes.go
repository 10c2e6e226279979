package spectrum

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/convspectra/convspectra/internal/multi"
)

// fewSubsets is the number of subsets up to which a spectrum on the hypercube is listed whole, for any
// number of samples.
const fewSubsets = 1 << 14

func logBinomial(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }

// subset returns the frequency that has the degree 1 on the pixels.
func subset(pixels []int) multi.Index {
	return multi.New(pixels, slices.Repeat([]int{1}, len(pixels)))
}

// fullyConnected reports whether m is on the hypercube, and has one eigenvalue for all the subsets of a size.
// It may be averaged over shifts.
func (m *multiKernel) fullyConnected() bool {
	return m.onHypercube() && m.head == nil && m.ignoresPixelOrder()
}

// holds reports whether a list of m's modes includes the view f. On the hypercube, a term must read f and,
// if m has a floor, give it an eigenvalue that reaches the floor.
func (m *multiKernel) holds(f multi.Index) bool {
	if m.signs == nil {
		return f.Within(m.Field)
	}
	return slices.ContainsFunc(m.signs.termsHolding(f), func(t signTerm) bool { return m.floor == 0 || t.eigenvalue(f).value >= m.floor })
}

// terms returns the terms of a constituent on the hypercube. A constituent that another solver takes is
// one term, with its pixels and no function.
func (s windowSolver) terms() []signTerm {
	if s.signs == nil {
		return []signTerm{{pixels: s.Field}}
	}
	return s.signs.terms
}

// largestSubset returns the most pixels that a term on the hypercube reads, and whether the terms have at
// most [fewSubsets] subsets. On other domains it returns 0 and false.
func (s windowSolver) largestSubset() (cutoff int, few bool) {
	if !s.onHypercube() {
		return 0, false
	}
	var count float64
	for _, term := range s.terms() {
		cutoff, count = max(cutoff, len(term.pixels)), count+math.Ldexp(1, len(term.pixels))
	}
	return cutoff, count <= fewSubsets
}

// subsets returns the subsets of 1 to cutoff of a term's pixels, and their number. If floor is positive,
// it keeps those whose eigenvalues reach the floor, and the term's eigenvalues must have been computed.
func (t signTerm) subsets(cutoff int, floor float64) (all iter.Seq[[]int], count float64) {
	var masks, sizes []int
	if floor > 0 && !t.exchangeable {
		for mask, value := range t.bySubset {
			if mask > 0 && value >= floor && value > t.bound && bits.OnesCount(uint(mask)) <= cutoff {
				masks, count = append(masks, mask), count+1
			}
		}
	} else {
		for k := 1; k <= min(cutoff, len(t.pixels)); k++ {
			if floor == 0 || t.byDegree[k].value >= floor {
				sizes, count = append(sizes, k), count+math.Exp(logBinomial(len(t.pixels), k))
			}
		}
	}
	return func(yield func([]int) bool) {
		for _, mask := range masks {
			var place []int
			for ; mask != 0; mask &= mask - 1 {
				place = append(place, t.pixels[bits.TrailingZeros(uint(mask))])
			}
			if !yield(place) {
				return
			}
		}
		for _, k := range sizes {
			for choices := combin.NewCombinationGenerator(len(t.pixels), k); choices.Next(); {
				place := choices.Combination(nil)
				for i, j := range place {
					place[i] = t.pixels[j]
				}
				if !yield(place) {
					return
				}
			}
		}
	}, count
}

// subsetsInField is [multiKernel.indicesInField] on the hypercube.
func (m *multiKernel) subsetsInField(ctx context.Context, cutoff, windows int) (views []multi.Index, err error) {
	if m.floor > 0 {
		if err := m.signs.prepareAll(ctx); err != nil {
			return nil, err
		}
	}
	var lists []iter.Seq[[]int]
	var size float64
	for _, term := range m.terms() {
		list, count := term.subsets(cutoff, m.floor)
		lists, size = append(lists, list), size+count*float64(windows)
	}
	job := fmt.Sprintf("listing %.3g subsets of the pixels", size)
	if err := checkCost(ctx, size*3e4, size*1000, job, "use fewer samples, or a smaller receptive field"); err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, list := range lists {
		for pixels := range list {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if key := (multi.Index{Pixels: pixels}).Key(); !listed[key] {
				views, listed[key] = append(views, subset(pixels)), true
			}
		}
	}
	return views, nil
}

// hasManySubsets reports whether m is on the hypercube, has too many subsets to list them all, and is not
// fully connected, which would let one subset stand for each size.
func (m *multiKernel) hasManySubsets() bool {
	_, few := m.largestSubset()
	return m.signs != nil && !few && !m.fullyConnected()
}

// listByEigenvalue lists the modes for so many samples, for a student with many subsets.
//
// Subsets of one size have very different eigenvalues, so size makes a poor cutoff. The list takes every
// subset whose eigenvalue reaches a floor in some term and window. The floor is lowered until the
// eigenvalues left out are below a tenth of the threshold of learning or, if that is too costly, below
// half of it.
func listByEigenvalue(ctx context.Context, teacher, student *multiKernel, samples int) (modes Modes, cutoff int, err error) {
	const goal = 0.1
	var terms int
	for _, reading := range student.signs.byPixel {
		terms = max(terms, len(reading))
	}
	_, windows, _ := student.PlacementWork(1)
	overlap := float64(terms) * windows / float64(student.Count()) // an eigenvalue that is left out is at most overlap·floor
	cutoff, _ = student.largestSubset()
	diagonal, err := student.diagonal()
	teacherDiagonal, teacherErr := teacher.diagonal()
	if err := cmp.Or(err, teacherErr); err != nil {
		return Modes{}, 0, err
	}
	var fallback *Modes
	for floor := goal / overlap * diagonal / float64(samples) / 4; ; {
		if student.floor = max(floor, underflow); teacher.signs != nil && diagonal > 0 { // for the teacher's trace
			teacher.floor = student.floor * (teacherDiagonal / diagonal)
		}
		if modes, _, err = wholeSpectrum(ctx, teacher, student, cutoff); errors.Is(err, ErrTooCostly) && fallback != nil {
			return *fallback, cutoff, nil
		} else if err != nil {
			return Modes{}, 0, err
		}
		threshold := leastThreshold(modes, samples)
		if floor*overlap <= goal*threshold || modes.Tail <= traceRounding*diagonal || floor <= epsilon*diagonal {
			return modes, cutoff, nil
		} else if floor*overlap <= maxEdgeRatio*threshold {
			fallback = new(modes)
		}
		floor = max(floor/64, 0.7*goal*threshold/overlap)
	}
}

// meanSharedCount is [multiKernel.sharedCount] for a frequency that m has enumerated. If m is fully
// connected, f stands for all the subsets of its size, and the result is the mean over them. By Burnside's
// lemma that is the chance that a random shift fixes a random subset. A shift of period p fixes the unions
// of its cycles.
func (m *multiKernel) meanSharedCount(other *multiKernel, f multi.Index) (mean float64) {
	joint, _ := m.Invariance().Join(other.Invariance())
	if !m.fullyConnected() || joint.Order() == 1 {
		return m.sharedCount(other, f)
	}
	d, k, group := len(m.Field), len(f.Pixels), joint.Cycles()
	for g := range group.Order() {
		if p := group.Period(g); k%p == 0 {
			mean += math.Exp(logBinomial(d/p, k/p)-logBinomial(d, k)) / float64(group.Order())
		}
	}
	return mean
}

// powersBySize returns the mean power of the teacher m along a fully connected student's subsets of 0, 1, …
// pixels, given how many there are of each.
func (m *multiKernel) powersBySize(ctx context.Context, student *multiKernel, counts []float64) ([]estimate, error) {
	frequencies, weights, err := m.enumerate(ctx, len(counts)-1, m.hasWindowAtEveryPixel())
	if err != nil {
		return nil, err
	}
	eigenvalues, err := m.eigenvalues(ctx, frequencies)
	if err != nil {
		return nil, err
	}
	powers := make([]estimate, len(counts))
	for i, f := range frequencies {
		k := len(f.Pixels)
		powers[k] = powers[k].plus(eigenvalues[i].scaled(weights[i] / counts[k] * m.meanSharedCount(student, f)))
	}
	return powers, nil
}

// distinctPoints returns [Modes].Points for the student m. The student cannot tell apart two points that
// differ only in pixels that it does not read, or by a shift that it ignores. Such points count as one if
// the student can learn all of the target, or spans every function of those classes. Otherwise the target
// may or may not vary within a class, and all the points are counted.
func (m *multiKernel) distinctPoints(modes Modes) float64 {
	const mostPixels = 1000 // beyond which their number leaves float64
	if !m.onHypercube() || m.Count() > mostPixels {
		return 0
	}
	read := m.pixelsRead()
	classes, pixels := math.Ldexp(1, read)/float64(m.Invariance().Order()), m.InputPixels()
	switch {
	case read <= mostPixels && (modes.Count() >= classes*(1-1e-9) || modes.Unlearnable <= 1e-10*modes.Power()):
		return max(classes, modes.Count())
	case pixels <= mostPixels:
		return math.Ldexp(1, pixels)
	}
	return 0
}
