package figure

import (
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"maps"
	"slices"
)

// indexed reduces an opaque image to 256 colours, which makes its PNG about a
// third of the size. The commonest colours are kept exactly, and any other moves
// to the nearest one kept.
func indexed(src *image.RGBA) *image.Paletted {
	pixel := func(i int) uint32 { return binary.BigEndian.Uint32(src.Pix[4*i:]) >> 8 }
	dst := image.NewPaletted(src.Rect, nil)
	// runs calls visit with each run [i, j) of one colour; plots are mostly runs.
	runs := func(visit func(c uint32, i, j int)) {
		for i, j := 0, 0; i < len(dst.Pix); i = j {
			c := pixel(i)
			for j < len(dst.Pix) && pixel(j) == c {
				j++
			}
			visit(c, i, j)
		}
	}
	count := map[uint32]int{}
	runs(func(c uint32, i, j int) { count[c] += j - i })
	colors := slices.SortedFunc(maps.Keys(count), func(a, b uint32) int {
		return cmp.Or(count[b]-count[a], cmp.Compare(a, b))
	})

	var kept []color.NRGBA
	for tolerance := 2; kept == nil || len(kept) > 256; tolerance *= 2 {
		kept = kept[:0]
		for _, c := range colors {
			if _, d := nearest(kept, rgb(c)); d > tolerance {
				if kept = append(kept, rgb(c)); len(kept) > 256 {
					break
				}
			}
		}
	}
	for _, c := range kept {
		dst.Palette = append(dst.Palette, c)
	}
	index := make(map[uint32]uint8, len(colors))
	for _, c := range colors {
		i, _ := nearest(kept, rgb(c))
		index[c] = uint8(i)
	}
	runs(func(c uint32, i, j int) {
		for k := index[c]; i < j; i++ {
			dst.Pix[i] = k
		}
	})
	return dst
}

// nearest returns the index of the colour closest to c, and its squared distance.
func nearest(colors []color.NRGBA, c color.NRGBA) (index, distance int) {
	distance = 1 << 30
	for i, k := range colors {
		r, g, b := int(k.R)-int(c.R), int(k.G)-int(c.G), int(k.B)-int(c.B)
		if d := r*r + g*g + b*b; d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}
