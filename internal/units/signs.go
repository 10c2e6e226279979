package units

import (
	"context"
	"math"
	"math/bits"
)

// Where every dot product is ±1, a unit takes only as many values as its own receptive field has
// patterns of signs. Fields shrink towards the input, so a table for each unit makes a deep net
// cost little more than its last response.

// fields returns, for each unit, a bit for each pixel that it depends on. The net has at most 32.
func (n *Net) fields() []uint32 {
	fields := make([]uint32, len(n.Units))
	for i, pixel := range n.Seen {
		fields[i] = 1 << pixel
	}
	for i, u := range n.Units {
		for _, in := range u.Inputs {
			fields[i] |= fields[in.Unit]
		}
	}
	return fields
}

// SignsCost estimates the nanoseconds and the bytes of [Net.AtSigns].
func (n *Net) SignsCost() (work, bytes float64) {
	largest := make([]float64, n.Slots)
	for i, field := range n.fields() {
		u, size := &n.Units[i], math.Ldexp(1, bits.OnesCount32(field))
		if work += size * float64(10+3*len(u.Inputs)); u.Response != nil {
			work += size * u.Response.Work()
		}
		largest[u.slot] = max(largest[u.slot], size)
	}
	for _, size := range largest {
		bytes += 16 * size
	}
	return work, bytes + math.Ldexp(28, n.Pixels)
}

// AtSigns returns the kernel of a [Term] at all the dot products ±1. Bit i of an entry's
// number is set where pixel i has −1.
func (n *Net) AtSigns(ctx context.Context) ([]float64, error) {
	fields, tables := n.fields(), make([][]moments[number], n.Slots)
	for i := range n.Seen {
		tables[i] = []moments[number]{{1, 1}, {-1, -1}}
	}
	entries := make([]uint32, 1<<n.Pixels)
	for i := len(n.Seen); i < len(n.Units); i++ {
		u := &n.Units[i]
		table := make([]moments[number], 1<<bits.OnesCount32(fields[i]))
		for _, in := range u.Inputs {
			from := tables[in.slot]
			for j, entry := range restrict(entries, fields[i], fields[in.Unit]) {
				table[j].cov += from[entry].cov * number(in.Weight)
				table[j].tangent += from[entry].tangent * number(in.Weight)
			}
		}
		for j, m := range table {
			if j%(1<<16) == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			table[j] = finish(u, moments[number]{m.cov.mean(u.Bias, u.Total), m.tangent.mean(u.Bias, u.Total)}, n.Tangent)
		}
		tables[u.slot] = table
	}
	values := make([]float64, len(entries))
	for j, m := range tables[n.Units[len(n.Units)-1].slot] {
		values[j] = n.Variance * float64(m.result(n.Tangent))
	}
	return values, nil
}

// restrict returns, in dst, the entry of a table on the pixels part that goes with each entry of one on the pixels whole.
func restrict(dst []uint32, whole, part uint32) []uint32 {
	dst[0] = 0
	size, next := 1, uint32(1)
	for ; whole != 0; whole &= whole - 1 {
		var step uint32
		if part&whole&-whole != 0 {
			step, next = next, 2*next
		}
		for j := range size {
			dst[size+j] = dst[j] + step
		}
		size *= 2
	}
	return dst[:size]
}
