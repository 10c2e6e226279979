package paper

import (
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/network"
)

var declarations = []struct {
	name    string
	declare func(Scale) *Figure
}{
	{"1", figure1},
	{"S1", figureS1},
	{"S2", figureS2},
	{"S3", figureS3},
	{"S4", figureS4},
	{"S5", figureS5},
	{"S6", figureS6},
	{"S6-digits", figureS6Digits},
	{hierarchies, figureHierarchies},
}

// Names returns the names of the figures, in the paper's order. S6 is measured
// on CIFAR-10, and S6-digits is the same experiment on the embedded digits.
func Names() []string {
	var names []string
	for _, d := range declarations {
		if d.name != hierarchies {
			names = append(names, d.name)
		}
	}
	return names
}

// Declare returns a new copy of the named figure, not yet measured. Besides
// [Names], it knows "hierarchies": the curves of Cagnetta, Favero and Wyart (2023).
func Declare(name string, scale Scale) (*Figure, error) {
	if _, err := ParseScale(scale.String()); err != nil {
		return nil, err
	}
	for _, d := range declarations {
		if strings.EqualFold(d.name, name) {
			f := d.declare(scale)
			f.Name, f.Scale = d.name, scale
			return f, nil
		}
	}
	return nil, fmt.Errorf("paper: unknown figure %q: choose from %s, %s", name, strings.Join(Names(), ", "), hierarchies)
}

// An architecture is a family of kernels, one for each filter size.
type architecture int

const (
	conv    architecture = iota // convolutional, with Laplacian constituents
	local                       // local, with Laplacian constituents
	convNTK                     // convolutional, with the NTK as constituent
)

func (a architecture) kernel(filter int) kernel.Kernel {
	laplace := kernel.Laplace{Sigma: float64(filter)}
	switch a {
	case local:
		return kernel.Local{Constituent: laplace, Filter: filter}
	case convNTK:
		return kernel.Conv{Constituent: kernel.BiasNTK{}, Filter: filter}
	}
	return kernel.Conv{Constituent: laplace, Filter: filter}
}

// A setting is a teacher of filter size t and a student of filter size s, on the
// unit cube or the unit sphere in d dimensions.
type setting struct {
	teacher, student architecture
	t, s, d          int
	sphere           bool
}

// exponent is β by Theorems D.1 and E.1, for cusps of order 1.
func (c setting) exponent() float64 {
	switch {
	case c.s < c.t, c.teacher == local && c.student != local:
		return 0 // the target is outside the student's span
	case c.sphere && c.s == c.d:
		return 1 / float64(c.d-1) // the patches fill only the sphere
	}
	return 1 / float64(c.s)
}

// vary returns a series for each value, which it gives to the named fields:
// "s", "d", or several, as in "t = s".
func (c setting) vary(fields string, values ...int) []*Series {
	var all []*Series
	for _, v := range values {
		for field := range strings.SplitSeq(fields, " = ") {
			*map[string]*int{"t": &c.t, "s": &c.s, "d": &c.d}[field] = v
		}
		s := &Series{
			Label:   fmt.Sprintf("%s = %d", fields, v),
			Teacher: c.teacher.kernel(c.t), Student: c.student.kernel(c.s),
			Domain: dataset.Cube{Dim: c.d}, Predicted: c.exponent(),
		}
		if c.sphere {
			s.Domain = dataset.Sphere{Dim: c.d}
		}
		all = append(all, s)
	}
	return all
}

func onCube(teacher, student architecture) setting {
	return setting{teacher: teacher, student: student, t: 3, s: 3, d: 9}
}

func onSphere(teacher, student architecture) setting {
	return setting{teacher: teacher, student: student, t: 3, s: 3, d: 10, sphere: true}
}

func panel(letter, title string, series []*Series) *Panel {
	return &Panel{Letter: letter, Title: title, Series: series}
}

const laplacians = "Laplacian constituents with σ equal to the filter size, overlapping patches, no ridge. "

func figure1(Scale) *Figure {
	left, right := onCube(conv, conv), onCube(conv, local)
	return &Figure{
		Title: "A convolutional teacher on the cube",
		Caption: laplacians + "The teacher's filter size is t = 3, the student's is s, and d = 9 unless varied. " +
			"The arrangement of the panels and the values of t, s and d are our choice; σ follows the authors' code.",
		Columns: 2,
		Panels: []*Panel{
			panel("A", "Convolutional student, s = t", left.vary("d", 5, 7, 9, 13)),
			panel("B", "Local student, s = t", right.vary("d", 5, 7, 9, 13)),
			panel("C", "Convolutional student, s ≥ t", left.vary("s", 3, 5, 7, 9)),
			panel("D", "Local student, s ≥ t", right.vary("s", 3, 5, 7, 9)),
			panel("E", "Convolutional student, s around t", left.vary("s", 2, 3, 5)),
			panel("F", "Local student, s around t", right.vary("s", 2, 3, 5)),
		},
	}
}

func figureS1(Scale) *Figure {
	both := func(letter, title, fields string, values ...int) *Panel {
		p := &Panel{Letter: letter, Title: title, PerPatch: true}
		for _, v := range values {
			c, l := onCube(conv, conv).vary(fields, v)[0], onCube(conv, local).vary(fields, v)[0]
			c.Label, l.Label = c.Label+", conv", l.Label+", local"
			p.Series = append(p.Series, c, l)
		}
		return p
	}
	return &Figure{
		Title: "A local student needs d times as many points as a convolutional one",
		Caption: laplacians + "A convolutional teacher on the cube, d = 9. Local students (open marks) are plotted " +
			"against P/d. The filter sizes t and s are our choice; σ follows the authors' code.",
		Columns: 2,
		Panels: []*Panel{
			both("G", "Student's filter equal to the teacher's", "t = s", 1, 2, 3),
			both("H", "Larger filters, t = 3", "s", 5, 7, 9),
		},
	}
}

func figureS2(Scale) *Figure {
	return &Figure{
		Title: "A local teacher on the cube",
		Caption: laplacians + "The teacher's filter size is t = 3, the student's is s, and d = 9 unless varied. " +
			"The values of t, s and the varied d are our choice; σ follows the authors' code.",
		Columns: 3,
		Panels: []*Panel{
			panel("I", "Local student, s = t", onCube(local, local).vary("d", 5, 7, 9, 13)),
			panel("J", "Local student, s ≥ t", onCube(local, local).vary("s", 3, 5, 7, 9)),
			panel("K", "Convolutional student", onCube(local, conv).vary("s", 3, 5)),
		},
	}
}

func figureS3(Scale) *Figure {
	left, right := onSphere(conv, conv), onSphere(conv, local)
	return &Figure{
		Title: "A convolutional teacher on the sphere",
		Caption: laplacians + "The teacher's filter size is t = 3, the student's is s, and d = 10 unless varied. " +
			"The values of t, s and d are our choice, with d = 3 added to tell 1/(d − 1) from 1/d; σ follows the authors' code.",
		Columns: 2,
		Panels: []*Panel{
			panel("L", "Convolutional student, s = t", left.vary("d", 5, 7, 10)),
			panel("M", "Local student, s = t", right.vary("d", 5, 7, 10)),
			panel("N", "Convolutional student, t ≤ s < d", left.vary("s", 3, 5, 7)),
			panel("O", "Local student, t ≤ s < d", right.vary("s", 3, 5, 7)),
			panel("P", "Convolutional student, s = d", left.vary("s = d", 3, 5, 10)),
			panel("Q", "Local student, s = d", right.vary("s = d", 3, 5, 10)),
		},
	}
}

func figureS4(Scale) *Figure {
	cube, sphere := onCube(conv, convNTK), onSphere(conv, convNTK)
	return &Figure{
		Title: "The NTK of an infinitely wide convolutional network",
		Caption: "The student is the NTK of one hidden ReLU layer with biases, of filter size s, with no ridge. The teacher " +
			"is the convolutional Laplacian kernel of Fig. 1, with t = 3. Unless varied, d = 9 on the cube and 10 on the sphere. " +
			"The teacher and the values of t, s and d are our choice.",
		Columns: 2,
		Panels: []*Panel{
			panel("R", "Cube, s = t", cube.vary("d", 5, 7, 9)),
			panel("S", "Cube, s ≥ t", cube.vary("s", 3, 5, 7)),
			panel("T", "Sphere, s = t", sphere.vary("d", 5, 7, 10)),
			panel("U", "Sphere, s ≥ t", sphere.vary("s", 3, 5, 7)),
		},
	}
}

func figureS5(scale Scale) *Figure {
	widths := []int{1 << 11, 1 << 13, 1 << 15}
	if scale == Full {
		widths = append(widths, 1<<17, 1<<20)
	}
	widest := widths[len(widths)-1]
	// net returns the series of a network, or of its limit if the width is 0.
	net := func(prefix string, filter, width int) *Series {
		s := onCube(conv, convNTK).vary("s", filter)[0]
		s.Label, s.inFigureS5 = prefix+"H = ∞", true
		if width > 0 {
			s.Label = fmt.Sprintf("%sH = 2^%d", prefix, bits.Len(uint(width))-1)
			s.Student = network.Conv{Width: width, Filter: filter}
		}
		if width > 0 && width < widest {
			s.Predicted = math.NaN()
		}
		return s
	}
	v, w := panel("V", "Several widths, s = t", nil), panel("W", "The widest networks, s ≥ t", nil)
	for _, width := range append(widths, 0) {
		v.Series = append(v.Series, net("", 3, width))
	}
	for _, filter := range []int{3, 5, 7} {
		prefix := fmt.Sprintf("s = %d, ", filter)
		w.Series = append(w.Series, net(prefix, filter, widest), net(prefix, filter, 0))
	}
	return &Figure{
		Title: "Convolutional networks of finite width",
		Caption: "The student is the empirical NTK of one random network of H hidden units and filter size s, beside its " +
			"limit H = ∞ on the same points. The teacher is that of Fig. 1, with t = 3, on the cube with d = 9. " +
			"The teacher, t, s, d, the range of P and every width but the paper's million are our choice.",
		Columns: 2,
		Panels:  []*Panel{v, w},
	}
}
