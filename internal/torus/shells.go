package torus

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/window"
)

const (
	// The lattice is walked exactly until it has given about this many
	// patterns of wave numbers, or reached this radius.
	latticePatterns = 3000
	latticeRadius   = 1024

	// Bands are listed until they hold about this many wave vectors, and are
	// then summed for this many e-folds of the radius.
	listedWaves = 1e36
	summedFolds = 20

	// maxRadius exceeds the length of any wave vector in a band.
	maxRadius = 1e46
)

// waveFamily is a family of wave vectors: free non-zero numbers, each written
// repeat times, on a support that the given numbers of patches hold. The
// families with repeat > 1 are the wave vectors that a shift fixes.
type waveFamily struct{ free, repeat, teacher, student int }

// familyWeights counts the pairs of a support and a shift that give a family,
// for each of the three groups of a pair.
type familyWeights struct {
	target, own, joint float64
	first              []int // the coordinates of the first support
}

// tallyShells sums over all of the lattice, for constituents whose coefficients
// ignore the order and the signs of a wave vector's entries. The eigenvalue is
// then the coefficient times the fraction of patches that hold the support,
// and the sum splits into a few families, each a lattice of its own.
func (p *pair) tallyShells(ctx context.Context, t *modeTally) error {
	var families []waveFamily
	weights := map[waveFamily]*familyWeights{}
	err := p.eachSupport(ctx, func(coords []int, s waveSupport) {
		of := func(perm []int) *familyWeights {
			repeat := window.CycleLength(perm)
			f := waveFamily{s.size / repeat, repeat, len(s.teacher), len(s.student)}
			if weights[f] == nil {
				families, weights[f] = append(families, f), &familyWeights{first: slices.Clone(coords)}
			}
			return weights[f]
		}
		for _, perm := range s.target {
			of(perm).target++
		}
		for _, perm := range s.own {
			of(perm).own++
		}
		for _, perm := range s.joint {
			of(perm).joint++
		}
	})
	if err != nil {
		return err
	}

	sums := [2]float64{p.teacher.constant(), p.student.constant()} // over all plane waves
	lattices := map[[2]int][]waveShell{}
	for _, f := range families {
		if err := ctx.Err(); err != nil {
			return err
		}
		key := [2]int{f.free, f.repeat}
		if lattices[key] == nil {
			lattices[key] = p.shells(f.free, f.repeat)
		}
		w := weights[f]
		along, outside := p.shares(w.target, w.joint)
		for _, s := range lattices[key] {
			eigenvalue := s.student * float64(f.student) / float64(p.student.Count())
			power := s.count * s.teacher * float64(f.teacher) / float64(p.teacher.Count())
			if f.repeat == 1 {
				sums[0], sums[1] = sums[0]+w.target*power, sums[1]+w.own*s.count*eigenvalue
			}
			t.unlearnable += outside * power
			if s.listed {
				t.add(eigenvalue, w.own*s.count, along*power, multi.New(w.first, s.values))
			} else {
				t.tail += eigenvalue * s.count * w.own / float64(p.own.Order())
				t.unlearnable += along * power
			}
		}
	}
	for i, k := range []expanded{p.teacher, p.student} {
		if origin := k.origin(); !(math.Abs(sums[i]-origin) <= 0.005*origin) {
			return fmt.Errorf("spectrum: the %s is too rough or too narrow for its spectrum to be summed: the eigenvalues add up to %.4g, and the trace is %.4g",
				[]string{"teacher", "student"}[i], sums[i], origin)
		}
	}
	return nil
}

// waveShell is a number of wave vectors and the two constituents' coefficients there.
type waveShell struct {
	count, teacher, student float64
	listed                  bool
	values                  []int // of one of them; nil for a band, and where numbers repeat
}

// shells covers the wave vectors made of free non-zero numbers, each written
// repeat times: the short ones exactly, and the rest by quadrature in the
// logarithm of their length.
func (p *pair) shells(free, repeat int) []waveShell {
	size := free * repeat
	var shells []waveShell
	add := func(count float64, listed bool, coefficient func(expanded) float64) {
		s := waveShell{count: count, listed: listed}
		if size <= p.teacher.Size() {
			s.teacher = coefficient(p.teacher)
		}
		if size <= p.student.Size() {
			s.student = coefficient(p.student)
		}
		shells = append(shells, s)
	}

	var total float64
	patterns, radius := shortPatterns(free)
	for _, pattern := range patterns {
		count := arrangements(pattern)
		total += count
		add(count, true, func(k expanded) float64 {
			n := make([]int, k.Size())
			copy(n, slices.Sorted(slices.Values(slices.Repeat(pattern, repeat))))
			v, _ := k.at(n)
			return v
		})
		if repeat == 1 {
			slices.Reverse(pattern)
			shells[len(shells)-1].values = pattern
		}
	}

	// The bands start where the smooth count meets the exact one.
	const ticks = 1 << 30
	tick := func(i int) float64 { return radius * (0.9 + 0.2*float64(i)/ticks) }
	u := math.Log(tick(sort.Search(ticks, func(i int) bool {
		n, _ := smoothCount(free, tick(i))
		return n >= total
	})))
	band := func(width float64, listed bool) { // by Gauss's two-point rule
		for _, node := range []float64{0.5 - 0.5/math.Sqrt(3), 0.5 + 0.5/math.Sqrt(3)} {
			r := math.Exp(u + node*width)
			_, density := smoothCount(free, r)
			add(density*width/2, listed, func(k expanded) float64 { return k.far(r*math.Sqrt(float64(repeat)), free) })
		}
		u += width
	}
	dim := float64(max(p.student.Size(), size))
	width := 0.25 / dim
	if p.teacher.Size() < p.student.Size() {
		// The teacher's power lies in some bands and the student's modes in
		// others, so a tail sum moves in steps as large as a band.
		width = min(width, 0.02)
	}
	for u < math.Log(listedWaves)/dim {
		band(width, !p.student.analytic)
	}
	for range 4 * summedFolds {
		band(0.25, false)
	}

	// By now the bands form a geometric series.
	last := shells[len(shells)-4:]
	rest := func(coefficient func(waveShell) float64) float64 {
		mass := func(i int) float64 { return last[i].count * coefficient(last[i]) }
		if a, b := mass(0)+mass(1), mass(2)+mass(3); b < a {
			return b * (b / (a - b))
		}
		return 0
	}
	return append(shells, waveShell{
		count:   1,
		teacher: rest(func(s waveShell) float64 { return s.teacher }),
		student: rest(func(s waveShell) float64 { return s.student }),
	})
}

// shortPatterns returns the non-decreasing sequences of j positive integers
// whose length is at most a radius, and that radius.
func shortPatterns(j int) (patterns [][]int, radius float64) {
	pattern := make([]int, j)
	var walk func(i, least, room int, visit func())
	walk = func(i, least, room int, visit func()) {
		if i == j {
			visit()
			return
		}
		for v := least; v*v*(j-i) <= room; v++ {
			pattern[i] = v
			walk(i+1, v, room-v*v, visit)
		}
	}
	square := 64
	for n := 0; n < latticePatterns && square < latticeRadius*latticeRadius; {
		square, n = square+square/16, 0
		walk(0, 1, square, func() { n++ })
	}
	walk(0, 1, square, func() { patterns = append(patterns, slices.Clone(pattern)) })
	return patterns, math.Sqrt(float64(square))
}

// arrangements returns the number of vectors whose entries are those of the
// sorted pattern, in any order and with any signs.
func arrangements(pattern []int) float64 {
	count, run := 1.0, 0
	for i, v := range pattern {
		if run++; i > 0 && v != pattern[i-1] {
			run = 1
		}
		count = count * float64(2*(i+1)) / float64(run)
	}
	return count
}

// smoothCount returns the smooth part of the number of integer vectors of
// length at most r that have j entries, none of them 0, and its derivative in
// log r. It is the volume of the ball, with the coordinate planes taken out by
// inclusion and exclusion.
func smoothCount(j int, r float64) (count, density float64) {
	for i := range j + 1 {
		d := float64(i)
		term := float64(combin.Binomial(j, i)) * math.Pow(math.SqrtPi*r, d) / math.Gamma(d/2+1)
		if (j-i)%2 == 1 {
			term = -term
		}
		count, density = count+term, density+d*term
	}
	return count, density
}
