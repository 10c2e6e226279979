package dataset

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// readArrays makes a set of the inputs x and the targets y, which may be nil.
func readArrays(x, y *array, o Options) (*Set, error) {
	if x.isText() {
		return nil, faultf("the inputs are text, not numbers")
	}
	s := new(Set)
	n, width := x.shape[0], x.width()
	if err := s.setShape(x.shape[1:]); err != nil {
		return nil, err
	}

	var targets []int
	var err error
	c := columns{usable: span(0, width), width: width}
	inputs := c.usable
	switch flat := len(x.shape) <= 2; {
	case len(o.Target) > 0 && (y != nil || !flat), len(o.Ignore) > 0 && !flat:
		return nil, faultf("it is not a table, so no column can be chosen")
	case flat:
		picking := o
		picking.Unlabelled = o.Unlabelled || y != nil
		if inputs, targets, err = c.assign(s, picking); err != nil {
			return nil, err
		}
	}
	switch {
	case o.TargetFile != "":
		err = s.readTargets(n, o)
	case y != nil:
		err = s.setTargets(y, n, nil, o.Classify)
	case targets != nil:
		err = s.setTargets(x, n, targets, o.Classify)
	}
	if err != nil {
		return nil, err
	}

	rows, err := o.pick(n, s.Labels)
	if err != nil {
		return nil, err
	}
	s.Y, s.Labels = gather(s.Y, rows), gatherLabels(s.Labels, rows)
	s.X, err = x.matrix(rows, inputs)
	return s, err
}

// setShape takes the shape of an example from the axes after the first.
func (s *Set) setShape(axes []int) error {
	const mostChannels = 4 // more, and the axes were probably meant otherwise
	switch len(axes) {
	case 0, 1:
	case 2:
		s.Shape = kernel.Shape{Width: axes[0], Channels: axes[1]}
		if axes[1] > mostChannels {
			s.notef("an example is %d pixels of %d channels; a grey image has the shape %[1]dx%[2]dx1", axes[0], axes[1])
		}
	case 3:
		s.Shape = kernel.Shape{Height: axes[0], Width: axes[1], Channels: axes[2]}
		if axes[0] <= mostChannels && axes[2] > mostChannels {
			s.notef("an example is %d×%d pixels of %d channels; if the channels come first, save the array after transpose(0, 2, 3, 1)", axes[0], axes[1], axes[2])
		}
	default:
		return faultf("its array has %d axes, and images have at most four: example, height, width and channel", len(axes)+1)
	}
	return nil
}

// setTargets gives s the n targets in some columns of a, or in all.
func (s *Set) setTargets(a *array, n int, columns []int, classify bool) (err error) {
	if err := checkTargetCount(a.shape[0], n); err != nil {
		return err
	}
	if columns == nil {
		columns = span(0, a.width())
	}
	switch {
	case !a.isText():
		if s.Y, err = a.matrix(span(0, n), columns); err != nil {
			return err
		}
	case !classify || len(columns) > 1:
		return faultf("the targets are text, which can only be one column of class labels").settledBy("Classify")
	}
	if len(columns) == 1 {
		at := a.locator()
		s.Labels = make([]string, n)
		for i := range s.Labels {
			if s.Labels[i] = a.label(at(i, columns[0])); s.Labels[i] == "" || s.Labels[i] == "nan" {
				return faultf("the label is missing").at(i+1, columns[0]+1)
			}
		}
	}
	return nil
}

// matrix converts some of the elements of some examples.
func (a *array) matrix(rows, columns []int) (*mat.Dense, error) {
	if err := checkMemory(len(rows), len(columns)); err != nil {
		return nil, err
	}
	m, at := mat.NewDense(len(rows), len(columns), nil), a.locator()
	for k, i := range rows {
		out := m.RawRowView(k)
		for l, j := range columns {
			if out[l] = a.number(at(i, j)); math.IsNaN(out[l]) || math.IsInf(out[l], 0) {
				return nil, faultf("the value is NaN or infinite").at(i+1, j+1)
			}
		}
	}
	return m, nil
}
