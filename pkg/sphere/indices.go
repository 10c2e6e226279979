package sphere

import (
	"fmt"
	"iter"
	"slices"
)

// Indices yields every multi-index on the given number of pixels whose degrees
// add up to at most degree. Lower totals come first, and within a total the
// first pixel's degree falls: (0,0), (1,0), (0,1), (2,0), (1,1), (0,2), ….
// Each slice is the caller's to keep. It panics if pixels < 1.
func Indices(pixels, degree int) iter.Seq[[]int] {
	if pixels < 1 {
		panic(fmt.Errorf("sphere: a multi-index needs at least 1 pixel, not %d", pixels))
	}
	return func(yield func([]int) bool) {
		k := make([]int, pixels)
		var share func(pixel, left int) bool
		share = func(pixel, left int) bool {
			if pixel == pixels-1 {
				k[pixel] = left
				return yield(slices.Clone(k))
			}
			for k[pixel] = left; k[pixel] >= 0; k[pixel]-- {
				if !share(pixel+1, left-k[pixel]) {
					return false
				}
			}
			return true
		}
		for total := 0; total <= degree; total++ {
			if !share(0, total) {
				return
			}
		}
	}
}
