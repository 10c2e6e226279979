// Package tree finds the eigenvalues of a kernel that is a tree over unit pixels.
//
// In a tree, siblings read different pixels, so their values are independent. All that the
// layers above need of a subtree with the value g is then the signed measure E[∏Q_k(t); g ∈ dg].
// A tangent τ enters them linearly, so it needs one more measure, E[τ∏Q_k(t); g ∈ dg]. Both
// are kept as weights on a few nodes, and are passed up from the pixels to the root.
// Equal subtrees share their measures.
package tree

import (
	"fmt"
	"slices"
)

// A Tree is a kernel whose sibling nodes read disjoint pixels. It is not safe for concurrent use.
type Tree struct {
	root    *shape
	pixels  []int       // by leaf, in the order of the shapes' parts
	leaves  map[int]int // the inverse
	tangent bool        // the kernel is the root's tangent, and not its value
	scale   float64     // a factor of the kernel
	arity   int         // the most inputs of a stage

	patterns map[string]*pattern
}

// A shape is what subtrees that compute the same function have in common. A pixel has no parts.
type shape struct {
	id     int
	parts  []*shape
	runs   []int // for each part, the first of its run: the neighbouring parts with which it can change places
	leaves int
	stage  *stage
	idle   *pattern // the pattern with no active pixel, once it is made
}

// A stage computes a value from independent inputs, or from the dot product of a pixel if it has none.
// A shape whose stage has fewer inputs than it has parts folds them, half into each input.
type stage struct {
	id     int
	inputs []*stage
	join   func(values []float64) float64
	shares []float64 // of the inputs' tangents in the joint one
	after  program   // takes the joint value to the stage's
	work   float64   // nanoseconds for one value
}

// Leaves returns the number of pixels that t reads.
func (t *Tree) Leaves() int { return len(t.pixels) }

// Signature returns a text that two labellings of the pixels share only if
// they make the same kernel of t.
func (t *Tree) Signature(label func(pixel int) int) string {
	var write func(s *shape, pixels []int) string
	write = func(s *shape, pixels []int) string {
		if s.parts == nil {
			return fmt.Sprint(label(pixels[0]))
		}
		parts := make([]string, len(s.parts))
		for i, part := range s.parts {
			parts[i], pixels = write(part, pixels[:part.leaves]), pixels[part.leaves:]
		}
		for first, end := range s.eachRun {
			slices.Sort(parts[first:end])
		}
		return fmt.Sprint(parts)
	}
	return write(t.root, t.pixels)
}

// eachRun yields the bounds of each run of parts that can change places.
func (s *shape) eachRun(yield func(first, end int) bool) {
	for first, end := 0, 0; first < len(s.parts); first = end {
		for end < len(s.parts) && s.runs[end] == first {
			end++
		}
		if !yield(first, end) {
			return
		}
	}
}

// Generators returns permutations of the pixels that generate the tree's symmetries.
// A pixel that one leaves out stays where it is.
func (t *Tree) Generators() (moves []map[int]int) {
	var visit func(s *shape, pixels []int)
	visit = func(s *shape, pixels []int) {
		for first, end := range s.eachRun {
			part, count := s.parts[first], end-first
			moves = append(moves, Exchanges(pixels[:count*part.leaves], count)...)
			visit(part, pixels[:part.leaves])
			pixels = pixels[count*part.leaves:]
		}
	}
	visit(t.root, t.pixels)
	return moves
}

// Exchanges returns generators of all the rearrangements of so many equal blocks of pixels.
func Exchanges(pixels []int, blocks int) (moves []map[int]int) {
	size := len(pixels) / blocks
	for _, cycle := range slices.Compact([]int{min(2, blocks), blocks}) {
		if cycle > 1 {
			move := map[int]int{}
			for i, pixel := range pixels[:cycle*size] {
				move[pixel] = pixels[(i+size)%(cycle*size)]
			}
			moves = append(moves, move)
		}
	}
	return moves
}
