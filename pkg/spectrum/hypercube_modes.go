package spectrum

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
)

// fewSubsets is the size up to which a spectrum on the hypercube is listed to its end, whatever the samples.
const fewSubsets = 1 << 14

func logBinomial(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }

// subset returns the frequency that has the degree 1 on the pixels.
func subset(pixels []int) multi.Index {
	return multi.New(pixels, slices.Repeat([]int{1}, len(pixels)))
}

// fullyConnected reports whether m is on the hypercube, and has one eigenvalue for all the subsets of a size.
// It may be averaged over shifts.
func (m *multiKernel) fullyConnected() bool {
	return m.onHypercube() && m.Symmetry >= lowered.Exchangeable && len(m.Field) == m.Rows.Side*m.Cols.Side
}

// holds reports whether the constituent may have a positive eigenvalue on these pixels of its window.
func (s windowSolver) holds(f multi.Index) bool {
	if s.signs != nil {
		return len(s.signs.holding(f)) > 0
	}
	return f.Within(s.Field)
}

// supports returns sets of a window's pixels, such that each frequency which it holds lies in one.
func (s windowSolver) supports() (sets [][]int) {
	if s.signs == nil {
		return [][]int{s.Field}
	}
	for _, term := range s.signs.terms {
		sets = append(sets, term.pixels)
	}
	return sets
}

// countSubsets bounds the number of a window's subsets of up to cutoff pixels, and returns the size of the largest.
func (s windowSolver) countSubsets(cutoff int) (count float64, largest int) {
	for _, set := range s.supports() {
		largest = max(largest, min(cutoff, len(set)))
		for k := 1; k <= min(cutoff, len(set)); k++ {
			count += math.Exp(logBinomial(len(set), k))
		}
	}
	return count, largest
}

// wholeCutoff returns the size of the largest subset that a window holds, if the subsets are few.
func (s windowSolver) wholeCutoff() (cutoff int, ok bool) {
	if !s.onHypercube() {
		return 0, false
	}
	count, largest := s.countSubsets(maxDegree)
	return largest, count <= fewSubsets
}

// enumerateSubsets is [multiKernel.enumerate] on the hypercube, for so many windows. For a fully
// connected kernel one subset of each size stands for all.
func (m *multiKernel) enumerateSubsets(ctx context.Context, cutoff, windows int) (frequencies []multi.Index, weights []float64, err error) {
	frequencies, weights = []multi.Index{{}}, []float64{1}
	if m.fullyConnected() {
		for k := 1; k <= min(cutoff, len(m.Field)) && logBinomial(len(m.Field), k) < math.Log(1/underflow); k++ {
			count, _ := new(big.Int).Binomial(int64(len(m.Field)), int64(k)).Float64()
			frequencies, weights = append(frequencies, subset(m.Field[:k])), append(weights, count)
		}
		return frequencies, weights, nil
	}
	size, largest := m.countSubsets(cutoff)
	size *= float64(windows)
	job := fmt.Sprintf("listing %.3g subsets of up to %d pixels", size, largest)
	if err := refusal.CheckWork(ctx, size*3e4, job, "use fewer samples, or a smaller receptive field"); err != nil {
		return nil, nil, err
	}
	if err := memory.Check(job, size*(400+32*float64(largest))); err != nil {
		return nil, nil, fmt.Errorf("spectrum: %w: %w; use fewer samples", ErrTooCostly, err)
	}
	listed := map[string]bool{}
	for _, set := range m.supports() {
		for k := 1; k <= min(cutoff, len(set)); k++ {
			for choices := combin.NewCombinationGenerator(len(set), k); choices.Next() && ctx.Err() == nil; {
				place := choices.Combination(nil)
				for i, j := range place {
					place[i] = set[j]
				}
				key := multi.Index{Pixels: place}.Key()
				if listed[key] {
					continue
				}
				listed[key] = true
				for id := range windows {
					f := m.inWindow(id, subset(place))
					frequencies, weights = append(frequencies, f), append(weights, float64(m.Count()/windows)/float64(m.windowsHolding(f)))
				}
			}
		}
	}
	return frequencies, weights, ctx.Err()
}

// commonListed is [multiKernel.common] for a frequency that m has enumerated. Where that stands for all the
// subsets of its size, it is their mean. A shift of order p fixes the subsets that are made of its cycles.
func (m *multiKernel) commonListed(other *multiKernel, f multi.Index) (mean float64) {
	joint, _ := m.Invariance().Join(other.Invariance())
	if !m.fullyConnected() || joint.Order() == 1 {
		return m.common(other, f)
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
	frequencies, weights, err := m.enumerate(ctx, len(counts)-1, m.uniform())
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
		powers[k] = powers[k].plus(eigenvalues[i].scaled(weights[i] / counts[k] * m.commonListed(student, f)))
	}
	return powers, nil
}

// distinctPoints returns [Modes].Points for the student m. If it can learn all of the target, points
// that differ only in pixels that it does not read, or by a shift that it ignores, are as good as equal.
func (m *multiKernel) distinctPoints(modes Modes) float64 {
	const mostPixels = 1000 // beyond which their number leaves float64
	pixels, alike := m.Rows.Side*m.Cols.Side, 1
	if !m.onHypercube() {
		return 0
	}
	if modes.Unlearnable <= 1e-10*modes.Power() && m.Count()*len(m.Field) <= mostPixels*mostPixels {
		pixels, alike = len(slices.Compact(slices.Sorted(slices.Values(m.fields())))), m.Invariance().Order()
	}
	if pixels > mostPixels {
		return 0
	}
	return max(math.Ldexp(1, pixels)/float64(alike), modes.Count())
}
