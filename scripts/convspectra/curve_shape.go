package main

import (
	"strings"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// namesChannels reports whether a valid --shape gives the number of channels, as 10x1 does and 10 does not.
func namesChannels(shape string) bool { return strings.ContainsAny(shape, "xX×") }

// takeShape returns the shape that --shape gives a teacher's points, or the zero
// Shape, and fills in --dim and --zeta from it as the spectrum command does.
func (f *curveCommand) takeShape() (kernel.Shape, error) {
	text := f.FromData.Input.Shape
	shape, err := parseShape(text)
	if err != nil || text == "" {
		return shape, err
	}
	dim := max(shape.Height, 1) * shape.Width
	if f.Domain != "multisphere" {
		dim *= shape.Channels
	} else if namesChannels(text) {
		if f.Zeta != nil && *f.Zeta != shape.Channels {
			return shape, usagef("--zeta is %d, and --shape %s has %d channels", *f.Zeta, text, shape.Channels)
		}
		f.Zeta = new(shape.Channels)
	}
	if f.Dim != 0 && f.Dim != dim {
		return shape, usagef("--dim is %d, and --shape %s makes it %d", f.Dim, text, dim)
	}
	f.Dim = dim
	return shape, nil
}
