package paper

import (
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/network"
)

// A Scale is the size at which a figure is measured.
type Scale int

// The scales.
const (
	Quick Scale = iota // seconds, for P up to 1024
	Full               // the paper's size: minutes, for P up to 8192
)

// String returns "quick" or "paper".
func (s Scale) String() string {
	switch s {
	case Quick:
		return "quick"
	case Full:
		return "paper"
	}
	return fmt.Sprintf("Scale(%d)", int(s))
}

// ParseScale is the inverse of [Scale.String].
func ParseScale(name string) (Scale, error) {
	for _, s := range []Scale{Quick, Full} {
		if name == s.String() {
			return s, nil
		}
	}
	return 0, fmt.Errorf("paper: unknown scale %q: choose quick or paper", name)
}

// A Figure is a set of panels of learning curves.
type Figure struct {
	Name           string // as given to [Declare]
	Title, Caption string
	Columns        int // panels in a row
	Panels         []*Panel
	Scale          Scale
	Seed           uint64 // set by [Measure] and [Load]
}

// A Panel is one plot of a figure.
type Panel struct {
	Letter, Title string
	Series        []*Series

	// PerPatch plots local students against P/d, so that their curves coincide
	// with those of convolutional students.
	PerPatch bool
}

// A Series is one learning curve.
type Series struct {
	Label            string
	Teacher, Student kernel.Kernel
	Domain           dataset.Sampler

	// Task names real data, which take the place of the teacher and domain.
	Task string

	// Predicted is the exponent β of ε ~ P^−β for large P: 0 for a plateau,
	// and NaN where the theory gives none.
	Predicted float64

	// Curve and Fit are set by [Measure] and [Load]. The fit is to all the sizes,
	// or on real data to the last four.
	Curve *curve.Curve
	Fit   curve.PowerLaw

	inFigureS5   bool // it is in Fig. S5, and has that figure's sizes and trials
	hierarchical bool // it is in the figure of hierarchies, and has that figure's trials

	resampled *resampling // set by a measurement with Options.Subsets
}

// Panel returns the panel with the given letter, or nil if there is none.
func (f *Figure) Panel(letter string) *Panel {
	if i := slices.IndexFunc(f.Panels, func(p *Panel) bool { return p.Letter == letter }); i >= 0 {
		return f.Panels[i]
	}
	return nil
}

// Select returns a figure of those panels of f that have the given letters,
// without the title and caption. The two figures share those panels.
func (f *Figure) Select(letters ...string) *Figure {
	g := *f
	g.Title, g.Caption = "", ""
	g.Panels = slices.DeleteFunc(slices.Clone(f.Panels), func(p *Panel) bool { return !slices.Contains(letters, p.Letter) })
	return &g
}

// Series returns the series of all the panels, in order.
func (f *Figure) Series() []*Series {
	var all []*Series
	for _, p := range f.Panels {
		all = append(all, p.Series...)
	}
	return all
}

// setSeed records the seed, which also draws the weights of finite networks.
func (f *Figure) setSeed(seed uint64) {
	f.Seed = seed
	for _, s := range f.Series() {
		if n, ok := s.Student.(network.Conv); ok {
			n.Seed = seed
			s.Student = n
		}
	}
}

// dataName names the domain or the task, and returns the domain's dimension.
func (s *Series) dataName() (name string, dim int) {
	switch d := s.Domain.(type) {
	case nil:
		return s.Task, 0
	case dataset.Cube:
		return "cube", d.Dim
	case dataset.Sphere:
		return "sphere", d.Dim
	case dataset.Multisphere:
		return d.String(), d.Dims()
	}
	return fmt.Sprintf("%T%+[1]v", s.Domain), s.Domain.Dims()
}

// fraction writes a predicted exponent as 0, 1 or 1/n where it is one of those.
func fraction(beta float64) string {
	if n := math.Round(1 / beta); n > 1 && math.Abs(n*beta-1) < 1e-12 {
		return fmt.Sprintf("1/%g", n)
	}
	return fmt.Sprintf("%.3g", beta)
}

// isNetwork reports whether the student is one of the finite networks of Fig. S5.
func (s *Series) isNetwork() bool {
	_, ok := s.Student.(network.Conv)
	return ok
}
