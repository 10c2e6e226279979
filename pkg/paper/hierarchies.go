package paper

import (
	"fmt"
	"math"
	"strings"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

// hierarchies names the figure of Cagnetta, Favero and Wyart (2023), which [Names] leaves out.
const hierarchies = "hierarchies"

// A hierarchy lists the filter sizes of a network whose strides equal its filter sizes.
// The first entry is the number of channels in a pixel.
type hierarchy []int

func (h hierarchy) String() string {
	return "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint([]int(h)), "[]"), " ", ",") + ")"
}

func (h hierarchy) kernel() kernel.Kernel {
	layers := layer.Stack{layer.Conv{Filter: 1, W: math.Sqrt2}, layer.ReLU{}}
	for _, s := range h[1:] {
		layers = append(layers, layer.Conv{Filter: s, Stride: s, Pad: layer.NoPad, W: math.Sqrt2}, layer.ReLU{})
	}
	return kernel.Network{Layers: append(layers, layer.Flatten{}, layer.Dense{W: math.Sqrt2}), Tangent: true}
}

// pixels returns the number of pixels in the receptive field of a unit of the last layer.
func (h hierarchy) pixels() int {
	n := 1
	for _, s := range h[1:] {
		n *= s
	}
	return n
}

// teaches returns the series with h as the teacher, for a student whose first layers are h's.
//
// The eigenvalues of a receptive field of d dimensions fall as ‖k‖^−(1+d). If the student's largest
// field has D dimensions, P points learn the modes whose eigenvalues exceed P^−(1+D)/D. The error is
// the teacher's power in the other modes, and its power beyond ‖k‖ falls as 1/‖k‖.
func (h hierarchy) teaches(student hierarchy) *Series {
	d, wide := float64((h[0]-1)*h.pixels()), float64((student[0]-1)*student.pixels())
	return &Series{
		Label: "teacher " + h.String(), Teacher: h.kernel(), Student: student.kernel(),
		Domain:    dataset.Multisphere{Pixels: student.pixels(), Zeta: student[0]},
		Predicted: (1 + wide) / (wide * (1 + d)), hierarchical: true,
	}
}

func figureHierarchies(Scale) *Figure {
	deep := hierarchy{2, 2, 2}
	a, b := panel("A", "Student (2,2,2)", nil), panel("B", "Student equal to the teacher", nil)
	for depth := range deep {
		a.Series = append(a.Series, deep[:depth+1].teaches(deep))
	}
	for s := 2; s <= 5; s++ {
		b.Series = append(b.Series, hierarchy{2, s}.teaches(hierarchy{2, s}))
	}
	return &Figure{
		Title: "Hierarchical networks",
		Caption: "After Cagnetta, Favero and Wyart (2023). Teachers and students are NTKs of ReLU networks whose strides equal their " +
			"filters, with no ridge. The first filter covers one pixel, a point of the circle. " +
			"That the input is one receptive field of the student is our choice.",
		Columns: 2,
		Panels:  []*Panel{a, b},
	}
}
