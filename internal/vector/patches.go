package vector

import "math"

const valueBytes = 8

// Patches lists pairs of small patches, one in each of two panels. A mean over them is
// one pass that stores no sum, which is faster than sharing the terms of patches that overlap.
type Patches struct {
	// In bytes, as the assembly reads them: from a patch's first value to each of its others; and for
	// each pair, the starts of its two patches and the places of their deviations.
	taps  []int
	pairs [][4]int
	// reach is the farthest tap, and last the farthest place that a pair reads.
	reach, last int
}

// NewPatches returns an empty list. Each patch has a value at its start, and one at each of the other offsets from
// there.
func NewPatches(others []int) *Patches {
	t := &Patches{}
	for _, at := range others {
		t.taps, t.reach = append(t.taps, checkedBytes(at)), max(t.reach, at)
	}
	return t
}

// Append adds the pair of the patches that start at x and y. Only [Patches.MeanTangent] reads their deviations.
func (t *Patches) Append(x, y, xDeviation, yDeviation int) {
	t.pairs = append(t.pairs, [4]int{checkedBytes(x), checkedBytes(y), checkedBytes(xDeviation), checkedBytes(yDeviation)})
	t.last = max(t.last, x+t.reach, y+t.reach, xDeviation, yDeviation)
}

func checkedBytes(values int) int {
	if values < 0 {
		panic("vector: patch out of range")
	}
	return valueBytes * values
}

func (t *Patches) check(dst, x, y []float64) (count float64) {
	View{Data: x}.check(Size{1, len(dst)}, 2, t.last)
	View{Data: y}.check(Size{1, len(dst)}, 2, t.last)
	if len(t.pairs) == 0 {
		panic("vector: no pairs of patches")
	}
	return float64(len(t.pairs))
}

// MeanExpRoot sets each lane of dst to the mean of [ExpRoot] at the pairs' squared distances.
func (t *Patches) MeanExpRoot(dst, x, y []float64, rate float64) {
	rate, limit := inBase2(rate)
	active.meanExpRoot(dst, x, y, *t, t.check(dst, x, y), rate, limit)
}

// MeanExp is the same for [Exp].
func (t *Patches) MeanExp(dst, x, y []float64, rate float64) {
	rate, limit := inBase2(rate)
	active.meanExp(dst, x, y, *t, t.check(dst, x, y), rate, limit)
}

// MeanTangent sets each lane of dst to the mean of slopes·c + values, for a [Rectifier] that has only
// a kink, where c is 1 plus a pair's dot product.
func (t *Patches) MeanTangent(dst, x, y []float64, kink float64) {
	active.meanTangent(dst, x, y, *t, t.check(dst, x, y), kinks{kink / 2, kink, kink / math.Pi})
}

// meanPlain has a formula turn the sums of a block of lanes into its values, for one pair after another.
func meanPlain(dst, x, y []float64, t Patches, count float64, difference bool, formula func(b *block)) {
	var b block
	clear(dst)
	for start := 0; start < len(dst); start += plainBlock {
		mean := dst[start:min(start+plainBlock, len(dst))]
		lanes := func(panel []float64, bytes int) []float64 { return panel[start+bytes/valueBytes:][:len(mean)] }
		b.g = b.sums[:len(mean)]
		for _, pair := range t.pairs {
			for i := 0; i < len(mean); i += plainLanes {
				u, v := x[start+i+pair[0]/valueBytes:], y[start+i+pair[1]/valueBytes:]
				*(*[plainLanes]float64)(b.g[i:]) = sumOverTaps(u, v, t.taps, difference)
			}
			b.x, b.y = lanes(x, pair[2]), lanes(y, pair[3])
			formula(&b)
			for i, v := range b.g {
				mean[i] += v
			}
		}
		for i := range mean {
			mean[i] /= count
		}
	}
}

func sumOverTaps(x, y []float64, taps []int, difference bool) [plainLanes]float64 {
	var s0, s1, s2, s3 float64
	for k, at := 0, 0; ; k++ {
		a, b := (*[plainLanes]float64)(x[at:]), (*[plainLanes]float64)(y[at:])
		if difference {
			s0, s1, s2, s3 = s0+(a[0]-b[0])*(a[0]-b[0]), s1+(a[1]-b[1])*(a[1]-b[1]), s2+(a[2]-b[2])*(a[2]-b[2]), s3+(a[3]-b[3])*(a[3]-b[3])
		} else {
			s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
		}
		if k == len(taps) {
			return [...]float64{s0, s1, s2, s3}
		}
		at = taps[k] / valueBytes
	}
}

func meanExpRootPlain(dst, x, y []float64, t Patches, count, rate, limit float64) {
	meanPlain(dst, x, y, t, count, true, func(b *block) { expRootPlain(b.g, rate, limit) })
}

func meanExpPlain(dst, x, y []float64, t Patches, count, rate, limit float64) {
	meanPlain(dst, x, y, t, count, true, func(b *block) { expPlain(b.g, rate, limit) })
}

func meanTangentPlain(dst, x, y []float64, t Patches, count float64, k kinks) {
	meanPlain(dst, x, y, t, count, false, func(b *block) {
		for i := range b.g {
			b.g[i]++
		}
		rectifierPlain(b, k)
		for i, c := range b.g {
			b.g[i] = b.slopes[i]*c + b.values[i]
		}
	})
}
