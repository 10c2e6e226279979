package spectrum

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// A pattern is one product of harmonics, and the span of a multi-index is that of its patterns' shifts.
//
// A pooled head maps the span of a pattern's n shifts to itself. Take for its basis the waves
// ψ_ν = Σ_g χ_ν(g)·(the pattern shifted by g), where χ_ν is the wave of frequency ν on the shifts. Let the windows wᵢ
// hold the pattern, with the constituent's eigenvalues cᵢ, and let H be the head's response. The kernel is then
//
//	⟨ψ_ν, K ψ_ν′⟩ = Σᵢ cᵢ/n · aᵢ(ν)·aᵢ(ν′)*,   aᵢ(ν) = H(ν)*·χ_ν(wᵢ),
//
// if the head's stride aliases ν to ν′, and otherwise 0. With stride 1 that is the trace head's eigenvalue
// times |H(ν)|². With a stride each set of aliases has a small matrix, whose rank is at most the number of the wᵢ.
//
// If some shifts map a multi-index to itself, they permute its products of harmonics, and the number of waves of
// frequency ν is that of the character χ_ν in that representation. The kernel mixes no two such characters.

// A wave is one combination of the ψ_ν that is an eigenfunction. It stands for an eigenfunction of each
// pattern of its character.
type wave struct {
	estimate
	rounding    float64 // of the value, apart from the constituent's errors
	frequencies []int
	vector      []complex128 // of length 1
	patterns    *character
	halves      int64 // twice its weight in a count: 1 if diagonalise returns it twice, and otherwise 2
}

func (w wave) count() float64 { return w.patterns.count * float64(w.halves) / 2 }

// A character is a character of the stabilizer of a multi-index: the frequencies ν whose waves agree on
// the shifts that fix the index. Its count is the number of patterns that have waves of those frequencies.
type character struct {
	frequencies []int
	exact       *big.Int
	count       float64
}

// A holder is a window that contains the active pixels of a multi-index, with its view of that index.
type holder struct {
	id   int
	view multi.Index
}

// holders returns the holders of f, sorted by view. So the first view is the same for all f's shifts.
func (m *multiKernel) holders(f multi.Index) (all []holder) {
	if len(f.Pixels) == 0 {
		return []holder{{0, f}}
	}
	places, _ := m.Placements(f.Pixels)
	for _, place := range places {
		all = append(all, holder{m.Holder(f.Pixels[0], place[0]), multi.New(place, f.Degrees).Sorted()})
	}
	slices.SortStableFunc(all, func(a, b holder) int { return compareIndices(a.view, b.view) })
	return all
}

// withLeastView returns those of some sorted holders that have the view of the first.
func withLeastView(holders []holder) []holder {
	if end := slices.IndexFunc(holders, func(h holder) bool { return compareIndices(h.view, holders[0].view) != 0 }); end >= 0 {
		return holders[:end]
	}
	return holders
}

func compareIndices(a, b multi.Index) int {
	return cmp.Or(slices.Compare(a.Pixels, b.Pixels), slices.Compare(a.Degrees, b.Degrees))
}

// characters groups the frequencies ν by character, for the multi-index with these holders. It also
// returns the number of shifts that fix the index.
func (m *multiKernel) characters(holders []holder) (all []*character, fixing int) {
	h, view := m.head, holders[0].view
	if len(view.Pixels) == 0 {
		return []*character{{[]int{0}, big.NewInt(1), 1}}, h.Order()
	}
	var stabilizer []int
	for _, other := range withLeastView(holders) {
		stabilizer = append(stabilizer, h.Difference(other.id, holders[0].id))
	}
	byPhases, phases := map[string]*character{}, make([]int, len(stabilizer))
	for nu := range h.Order() {
		for i, g := range stabilizer {
			phases[i] = h.Phase(nu, g)
		}
		key := multi.Index{Pixels: phases}.Key()
		if byPhases[key] == nil {
			byPhases[key] = m.newCharacter(nu, stabilizer, view.Degrees)
			all = append(all, byPhases[key])
		}
		byPhases[key].frequencies = append(byPhases[key].frequencies, nu)
	}
	return all, len(stabilizer)
}

// newCharacter counts the patterns of the character of ν. That is the mean over the stabilizer of χ_ν(g)
// times the number of patterns that g fixes. The number depends only on the period of g, and χ_ν sums to
// an integer over the shifts of one period, so the count is exact.
func (m *multiKernel) newCharacter(nu int, stabilizer, degrees []int) *character {
	sums, total := map[int]float64{}, new(big.Int)
	for _, g := range stabilizer {
		sums[m.head.Period(g)] += real(m.head.Wave(nu, g))
	}
	for period, sum := range sums {
		fixed := sphere.ExactCount(m.zeta, cycleDegrees(degrees, period)...)
		total.Add(total, fixed.Mul(fixed, big.NewInt(int64(math.Round(sum)))))
	}
	count, _ := total.Quo(total, big.NewInt(int64(len(stabilizer)))).Float64()
	return &character{exact: total, count: count}
}

// weights returns cᵢ/n for each holder, summed over those that the head h cannot tell apart. The
// eigenvalues must be known. The constant has one holder, which stands for all.
func (m *multiKernel) weights(h *window.Head, holders []holder) (ids []int, weights []estimate) {
	sums := map[int]estimate{}
	for _, w := range holders {
		e := m.known[m.canonical(w.view).Key()]
		if len(w.view.Pixels) > 0 {
			e = e.scaled(1 / float64(h.Order()))
		}
		if e != (estimate{}) {
			sums[h.Offset(w.id)] = sums[h.Offset(w.id)].plus(estimate{max(0, e.value), e.err})
		}
	}
	ids = slices.Sorted(maps.Keys(sums))
	for _, id := range ids {
		weights = append(weights, sums[id])
	}
	return ids, weights
}

// checkWaves refuses to split so many multi-indices into waves if that is over the budget. The argument
// terms is the number of a teacher's functions on each span.
func (m *multiKernel) checkWaves(ctx context.Context, indices, terms int) error {
	rank := float64(min(m.Size(), m.head.Order()/m.head.Means.Order()))
	matrices := float64(m.head.Means.Order()) * (2000 + 50*rank*rank*rank)
	work := float64(indices) * (matrices + 20*float64(m.head.Order())*rank*(rank+float64(terms)))
	job := fmt.Sprintf("splitting %d multi-indices into their waves along %d pixels", indices, m.head.Order())
	return refusal.CheckWork(ctx, work, job, "ask for fewer, or use a smaller input")
}

// waves returns the eigenfunctions among f's shifts whose eigenvalue is positive, in groups of equal
// eigenvalues, the largest first. The trace head's eigenvalue of f must have been found, and be positive.
func (m *multiKernel) waves(f multi.Index) (groups [][]wave) {
	holders := m.holders(f)
	ids, weights := m.weights(m.head, holders)
	characters, _ := m.characters(holders)
	var all []wave
	for _, c := range characters {
		aliases := make([][]int, m.head.Means.Order())
		for _, nu := range c.frequencies {
			if c.count > 0 && m.head.Response[nu] != 0 {
				aliases[m.head.Alias(nu)] = append(aliases[m.head.Alias(nu)], nu)
			}
		}
		for _, frequencies := range aliases {
			for _, w := range diagonalise(m.head, frequencies, ids, weights) {
				w.patterns = c
				all = append(all, w)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b wave) int { return cmp.Compare(b.value, a.value) })
	for i, w := range all {
		if i == 0 || all[i-1].value-w.value > all[i-1].rounding+w.rounding {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], w)
	}
	return groups
}

// diagonalise returns the waves of one set of aliases. Its matrix is B·B*, with a column of B for each
// window, so it takes the eigenvectors of the smaller B*·B. That is Hermitian, and as a real matrix of
// twice the order it has each eigenvalue twice.
func diagonalise(h *window.Head, frequencies, ids []int, weights []estimate) (waves []wave) {
	if len(frequencies) == 0 {
		return nil
	}
	var gain float64
	for _, nu := range frequencies {
		gain += h.Gain(nu)
	}
	var sum estimate
	columns := make([][]complex128, len(ids))
	for i, id := range ids {
		for _, nu := range frequencies {
			columns[i] = append(columns[i], complex(math.Sqrt(weights[i].value), 0)*cmplx.Conj(h.Response[nu])*h.Wave(nu, id))
		}
		sum = sum.plus(weights[i])
	}
	rounding := 32 * epsilon * float64(len(ids)) * sum.value * max(gain, math.Sqrt(gain))
	add := func(value float64, vector []complex128, halves int64) {
		if value > rounding {
			cmplxs.ScaleReal(1/cmplxs.Norm(vector, 2), vector)
			waves = append(waves, wave{estimate: estimate{value, sum.err*gain + rounding}, rounding: rounding, frequencies: frequencies, vector: vector, halves: halves})
		}
	}
	r := len(ids)
	if r == 1 {
		add(sum.value*gain, columns[0], 2)
		return waves
	}
	products := mat.NewSymDense(2*r, nil)
	for i, a := range columns {
		for j, b := range columns {
			dot := cmplxs.Dot(a, b)
			products.SetSym(i, j, real(dot))
			products.SetSym(r+i, r+j, real(dot))
			products.SetSym(r+i, j, imag(dot))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(products, true) {
		panic(errors.New("the eigenvalues of a pooled head did not converge"))
	}
	for k, value := range eigen.RawValues() {
		vector := make([]complex128, len(frequencies))
		for i, column := range columns {
			cmplxs.AddScaled(vector, complex(eigen.RawQ().At(i, k), eigen.RawQ().At(r+i, k)), column)
		}
		add(value, vector, 1)
	}
	return waves
}

// split turns the trace head's eigenvalue of f into the eigenvalues of the pooled head. One that is not
// positive, or is unknown, is returned as it is.
func (m *multiKernel) split(f multi.Index, trace Eigenvalue) Eigenvalue {
	if !(trace.Value > 0) || math.IsInf(trace.Error, 1) {
		return trace
	}
	var all []Eigenvalue
	for _, group := range m.waves(f) {
		halves := new(big.Int)
		for _, w := range group {
			halves.Add(halves, new(big.Int).Mul(w.patterns.exact, big.NewInt(w.halves)))
		}
		all = append(all, Eigenvalue{Value: group[0].value, Error: group[0].err, Multiplicity: halves.Rsh(halves, 1), Solver: m.name})
	}
	if len(all) == 0 { // it is lost in underflow
		return trace
	}
	if len(all) > 1 {
		all[0].Smaller = all[1:]
	}
	return all[0]
}
