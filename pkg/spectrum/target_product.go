package spectrum

import (
	"iter"
	"math"

	"github.com/convspectra/convspectra/internal/multi"
)

// productTerms is terms for a sum of products of different coordinates, with variance 1. Within a
// pixel such a product is a harmonic, and different ones are orthogonal, so nothing is projected.
func (p expansion) productTerms(yield func(multi.Index, iter.Seq2[[]int, complex128]) bool) {
	coefficient, numbers := complex(1/math.Sqrt(float64(len(p.products))), 0), map[string]int{}
	for _, coordinates := range p.products {
		var f multi.Index
		var channels [][]int // of each active pixel
		for _, c := range coordinates {
			if pixel := c / p.basis.channels; len(f.Pixels) == 0 || f.Pixels[len(f.Pixels)-1] != pixel {
				f.Pixels, channels = append(f.Pixels, pixel), append(channels, nil)
			}
			channels[len(channels)-1] = append(channels[len(channels)-1], c%p.basis.channels)
		}
		var labels []int
		for _, own := range channels {
			key := multi.New(own, own).Key()
			if numbers[key] == 0 {
				numbers[key] = len(numbers) + 1
			}
			f.Degrees, labels = append(f.Degrees, len(own)), append(labels, numbers[key])
		}
		if !yield(f, func(yield func([]int, complex128) bool) { yield(labels, coefficient) }) {
			return
		}
	}
}
