// Package multi holds multi-indices, which give each pixel a degree or each coordinate a wave
// number, and the language in which they are written.
package multi

import (
	"encoding/binary"
	"slices"
)

// An Index is a multi-index without its zeros: the active pixels, and their degrees.
type Index struct{ Pixels, Degrees []int }

// New returns the index that gives those pixels those degrees.
func New(pixels, degrees []int) Index { return Index{pixels, degrees} }

// Of returns the index that has an entry for every pixel.
func Of(entries []int) (x Index) {
	for pixel, degree := range entries {
		if degree != 0 {
			x.Pixels, x.Degrees = append(x.Pixels, pixel), append(x.Degrees, degree)
		}
	}
	return x
}

// Entries is the inverse of [Of]. It has n entries, or as many more as reach the last active pixel.
func (x Index) Entries(n int) []int {
	for _, pixel := range x.Pixels {
		n = max(n, pixel+1)
	}
	entries := make([]int, n)
	for i, pixel := range x.Pixels {
		entries[pixel] = x.Degrees[i]
	}
	return entries
}

// Sorted returns x with its pixels in increasing order.
func (x Index) Sorted() Index {
	sorted := Index{slices.Sorted(slices.Values(x.Pixels)), make([]int, len(x.Degrees))}
	for i, pixel := range x.Pixels {
		j, _ := slices.BinarySearch(sorted.Pixels, pixel)
		sorted.Degrees[j] = x.Degrees[i]
	}
	return sorted
}

// Total returns the sum of the degrees.
func (x Index) Total() (sum int) {
	for _, degree := range x.Degrees {
		sum += degree
	}
	return sum
}

// Within reports whether x's pixels are all among some increasing ones.
func (x Index) Within(field []int) bool {
	return !slices.ContainsFunc(x.Pixels, func(p int) bool { _, ok := slices.BinarySearch(field, p); return !ok })
}

// Key returns x as the key of a map. The order of the pixels counts.
func (x Index) Key() string {
	var key []byte
	for _, list := range [][]int{x.Pixels, x.Degrees} {
		for _, n := range list {
			key = binary.AppendUvarint(key, uint64(n))
		}
	}
	return string(key)
}
