package dataset

import (
	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/npy"
	"github.com/convspectra/convspectra/internal/table"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// readArrays makes a set of the inputs x and the targets y, which may be nil.
func readArrays(x, y *npy.Array, o Options) (*Set, error) {
	if x.IsText() {
		return nil, datafile.Errorf("the inputs are text, not numbers")
	}
	s := new(Set)
	n, width := x.Shape[0], x.Width()
	if err := s.setShape(x.Shape[1:]); err != nil {
		return nil, err
	}

	var targets []int
	var err error
	c := table.Columns{Usable: span(0, width), Width: width}
	inputs := c.Usable
	switch flat := len(x.Shape) <= 2; {
	case len(o.Target) > 0 && (y != nil || !flat), len(o.Ignore) > 0 && !flat:
		return nil, datafile.Errorf("it is not a table, so no column can be chosen")
	case flat:
		choice := o
		choice.Unlabelled = o.Unlabelled || y != nil
		if inputs, targets, err = s.chooseColumns(c, choice); err != nil {
			return nil, err
		}
	}
	switch {
	case o.TargetFile != "":
		err = s.readTargets(n, o)
	case y != nil:
		err = s.setTargets(y, n, nil, o)
	case targets != nil:
		err = s.setTargets(x, n, targets, o)
	}
	if err != nil {
		return nil, err
	}

	rows, err := o.pick(n, s.Labels)
	if err != nil {
		return nil, err
	}
	s.Y, s.Labels = gather(s.Y, rows), gatherLabels(s.Labels, rows)
	if s.X, err = x.Matrix(rows, inputs); err != nil {
		return nil, err
	}
	if len(x.Shape) <= 2 {
		s.noteCounters(c, inputs, o)
	}
	return s, nil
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
		return datafile.Errorf("its array has %d axes, and images have at most four: example, height, width and channel", len(axes)+1)
	}
	return nil
}

// setTargets gives s the n targets in some columns of a, or in all.
func (s *Set) setTargets(a *npy.Array, n int, columns []int, o Options) (err error) {
	if err := checkTargetCount(a.Shape[0], n); err != nil {
		return err
	}
	if columns == nil {
		columns = span(0, a.Width())
	}
	switch {
	case !a.IsText():
		if s.Y, err = a.Matrix(span(0, n), columns); err != nil {
			return err
		}
	case !o.Classify || len(columns) > 1:
		return datafile.Errorf("the targets are text, which can only be one column of class labels").See("Classify")
	}
	if len(columns) == 1 {
		s.Labels = a.Strings(columns[0])
		for i, label := range s.Labels {
			if !a.IsInteger() { // a float64 would round a long integer
				s.Labels[i] = table.Label(table.Trim(label))
			}
			if s.Labels[i] == "" || s.Labels[i] == "nan" {
				return datafile.Errorf("the label is missing").At(i+1, columns[0]+1)
			}
		}
	}
	return s.labelOneHot(o)
}
