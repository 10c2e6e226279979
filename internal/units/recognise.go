package units

import (
	"fmt"
	"slices"
)

// Rectified reports whether every response is a rectifier's.
func (n *Net) Rectified() bool {
	return !slices.ContainsFunc(n.Units, func(u Unit) bool { return u.Response != nil && !u.Response.Rectifier })
}

// plain reports whether u adds nothing to its mean and its ReLU, and reads the unit from alone.
func (u *Unit) plain(from int) bool {
	return u.Bias == 0 && u.Carry == 0 && (u.Response == nil || u.Response == ReLU) &&
		!slices.ContainsFunc(u.Inputs, func(in Input) bool { return int(in.Unit) != from })
}

// IsChain reports whether the kernel is Variance times [ChainAt] of one pixel, at a Depth of 1 or more.
func (n *Net) IsChain() bool {
	for i := 1; i < len(n.Units); i++ {
		if !n.Units[i].plain(i - 1) {
			return false
		}
	}
	return len(n.Seen) == 1 && n.Depth > 0
}

// IsTwoLayerReLU reports whether the net is a ReLU on each of several pixels, and another on their plain mean.
func (n *Net) IsTwoLayerReLU() bool {
	q := len(n.Seen)
	if q < 2 || len(n.Units) != 2*q+1 {
		return false
	}
	top, read := n.Units[2*q], make([]bool, 2*q)
	for _, in := range top.Inputs {
		u := &n.Units[in.Unit]
		if in.Weight != 1 || read[in.Unit] || u.Response != ReLU || !u.plain(int(in.Unit)-q) {
			return false
		}
		read[in.Unit] = true
	}
	return len(top.Inputs) == q && top.Bias == 0 && top.Carry == 0 && top.Response == ReLU
}

// IgnoresOrder reports whether [Net.Ignores] holds for every permutation of some increasing pixels.
func (n *Net) IgnoresOrder(pixels []int) bool {
	// next moves each of some pixels to the following one, and the last to the first.
	next := func(cycle []int) func(int) int {
		return func(p int) int {
			if i, ok := slices.BinarySearch(cycle, p); ok {
				return cycle[(i+1)%len(cycle)]
			}
			return p
		}
	}
	return len(pixels) == 1 || n.Ignores(next(pixels[:2])) && n.Ignores(next(pixels))
}

// Ignores reports whether a permutation of the pixels leaves the wiring unchanged, and so the kernel too.
// For a large net it returns false without checking.
func (n *Net) Ignores(move func(pixel int) int) bool {
	const limit = 2e5 // of Work
	if n.Work() > limit {
		return false
	}
	type input struct {
		class  int
		weight float64
	}
	// Units are of one class if they do the same to inputs of the same classes.
	known := map[string]int{}
	output := func(move func(int) int) int {
		classes := make([]int, len(n.Units))
		for i, pixel := range n.Seen {
			classes[i] = -1 - move(pixel)
		}
		for i := len(n.Seen); i < len(n.Units); i++ {
			u, counts := n.Units[i], map[input]int{}
			for _, in := range u.Inputs {
				counts[input{classes[in.Unit], in.Weight}]++
			}
			key := fmt.Sprintf("%p %v %v %v", u.Response, u.Bias, u.Carry, counts) // fmt sorts a map
			if _, ok := known[key]; !ok {
				known[key] = len(known)
			}
			classes[i] = known[key]
		}
		return classes[len(classes)-1]
	}
	return output(move) == output(func(pixel int) int { return pixel })
}
