package dataset

import (
	"fmt"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// setShape takes the shape of an example from the axes after the first.
func (s *Set) setShape(axes []int) error {
	switch len(axes) {
	case 0, 1:
	case 2:
		s.Shape = kernel.Shape{Width: axes[0], Channels: axes[1]}
	case 3:
		s.Shape = kernel.Shape{Height: axes[0], Width: axes[1], Channels: axes[2]}
	default:
		return datafile.Errorf("its array has %d axes, and images have at most four: example, height, width and channel", len(axes)+1)
	}
	if err := s.CheckAxes(); err != nil {
		s.notef("%v", err)
	}
	return nil
}

// CheckAxes returns an error if the last axis of s.Shape might not be the channels: the examples
// look like grey images, or like arrays of PyTorch, whose channels come first. Call it before giving
// a file's shape to a kernel with filters or to a [Scaler]. Other kernels ignore the shape.
func (s *Set) CheckAxes() error {
	const (
		mostChannels = 4 // of a usual image
		moveChannels = "if the channels come first, save the array after numpy.moveaxis(x, 1, -1)"
	)
	switch h, w, c := s.Shape.Height, s.Shape.Width, s.Shape.Channels; {
	case h == 0 && c > mostChannels:
		return fmt.Errorf("an example may be a grey image, of shape %dx%dx1, or a signal of %[2]d channels, of shape %[1]dx%[2]d; %s", w, c, moveChannels)
	case h == 1 && w > 1 && c > mostChannels:
		return fmt.Errorf("an example may be a grey image, of shape %dx%dx1, or have %[2]d channels, and the shape %v", w, c, s.Shape)
	case h > 0 && (h <= mostChannels && c > mostChannels || c > 1 && w == c && h != w):
		return fmt.Errorf("an example may have %d channels, or %d and the shape %v; %s", h, c, s.Shape, moveChannels)
	}
	return nil
}
