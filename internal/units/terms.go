package units

import (
	"encoding/binary"
	"iter"
	"maps"
	"math"
	"slices"
)

// A Term is one summand of a kernel. Pixel i of its net is the kernel's pixel Pixels[i], and those increase.
type Term struct {
	*Net
	Pixels []int
}

// Terms writes the kernel as a constant plus a term for each unit that reaches the output through linear
// units alone. Under a flatten head those are the pixels of the last layer, so a term reads only one
// receptive field. Terms that are wired alike share their Net.
func (n *Net) Terms() (constant float64, terms iter.Seq[Term]) {
	gains := make([]moments[float64], len(n.Units)) // of each unit's covariance and tangent, in the kernel
	if last := &gains[len(gains)-1]; n.Tangent {
		last.tangent = n.Variance
	} else {
		last.cov = n.Variance
	}
	var tops []int
	for i, u := range slices.Backward(n.Units) {
		gain := gains[i]
		if gain.cov == 0 && gain.tangent == 0 {
			continue
		}
		if u.Response != nil || i < len(n.Seen) {
			tops = append(tops, i)
			continue
		}
		gain.cov += gain.tangent * u.Carry
		constant += (gain.cov + gain.tangent) * u.Bias / u.Total
		for _, in := range u.Inputs {
			gains[in.Unit].cov += gain.cov * in.Weight / u.Total
			gains[in.Unit].tangent += gain.tangent * in.Weight / u.Total
		}
	}
	return constant, func(yield func(Term) bool) {
		known, responses := map[string]*Net{}, map[*Response]int{}
		for _, top := range tops {
			term := n.term(top, gains[top])
			key := term.key(responses)
			if known[key] == nil {
				known[key] = term.Net
			}
			if !yield(Term{known[key], term.Pixels}) {
				return
			}
		}
	}
}

// term returns the unit top, with those that it depends on, as a net whose kernel is its moments times their gains.
func (n *Net) term(top int, gain moments[float64]) Term {
	number, queue := map[int32]int32{int32(top): 0}, []int32{int32(top)}
	for i := 0; i < len(queue); i++ {
		for _, in := range n.Units[queue[i]].Inputs {
			if _, ok := number[in.Unit]; !ok {
				number[in.Unit], queue = 0, append(queue, in.Unit)
			}
		}
	}
	t := Term{Net: &Net{Tangent: n.Tangent, Variance: gain.cov, Depth: n.Depth}}
	for _, old := range slices.Sorted(maps.Keys(number)) {
		u := n.Units[old]
		u.Inputs = slices.Clone(u.Inputs)
		for j := range u.Inputs {
			u.Inputs[j].Unit = number[u.Inputs[j].Unit]
		}
		if int(old) < len(n.Seen) {
			t.Seen = append(t.Seen, n.Seen[old])
		}
		number[old], t.Units = int32(len(t.Units)), append(t.Units, u)
	}
	if n.Tangent {
		t.Variance = gain.tangent
		t.Units = append(t.Units, Unit{Inputs: []Input{{Unit: number[int32(top)], Weight: 1}}, Total: 1, Carry: gain.cov / gain.tangent})
	}
	t.Pixels = slices.Sorted(slices.Values(t.Seen))
	for i, pixel := range t.Seen {
		t.Seen[i], _ = slices.BinarySearch(t.Pixels, pixel)
	}
	t.Net.Pixels = len(t.Pixels)
	t.assignSlots()
	return t
}

// key is the same for nets with equal units. It numbers the responses as it meets them.
func (n *Net) key(responses map[*Response]int) string {
	var key []byte
	put := func(values ...float64) {
		for _, v := range values {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(v))
		}
	}
	put(n.Variance, float64(len(n.Seen)))
	for _, pixel := range n.Seen {
		put(float64(pixel))
	}
	for _, u := range n.Units {
		if _, ok := responses[u.Response]; !ok {
			responses[u.Response] = len(responses)
		}
		put(float64(responses[u.Response]), u.Bias, u.Carry, float64(len(u.Inputs)))
		for _, in := range u.Inputs {
			put(float64(in.Unit), in.Weight)
		}
	}
	return string(key)
}
