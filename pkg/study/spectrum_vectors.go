package study

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/result"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// The eigenvectors that are reported, and the examples that are drawn at each end of one.
const leadingVectors, examplesAtAnEnd = 8, 4

// A vectorReport has the leading eigenvectors of each kernel's Gram matrix.
type vectorReport struct {
	set     *dataset.Set
	shape   kernel.Shape
	rows    []int // of the set, which the matrices are on
	first   int   // the number of the set's first example in its source
	kernels []string
	vectors [][]eigenvector // by kernel
}

type eigenvector struct {
	entries []float64
	share   float64 // of the targets' power, or NaN if they have none
}

// add takes the next kernel's vectors. Each has length 1, and its largest entry is positive.
func (r *vectorReport) add(basis *mat.Dense, modes spectrum.Modes) {
	var leading []eigenvector
	for k, mode := range modes.List[:min(leadingVectors, len(modes.List))] {
		v := mat.Col(nil, k, basis)
		if floats.Max(v) < -floats.Min(v) {
			floats.Scale(-1, v)
		}
		leading = append(leading, eigenvector{v, mode.Power / modes.Power()})
	}
	r.vectors = append(r.vectors, leading)
}

func (r vectorReport) table() *result.Table {
	name := func(k int) string { return fmt.Sprint("vector_", k+1) }
	t := &result.Table{Columns: []string{"example"}}
	for k := range slices.MaxFunc(r.vectors, func(a, b []eigenvector) int { return len(a) - len(b) }) {
		t.Columns = append(t.Columns, name(k))
	}
	t.Columns = append(t.Columns, columns(len(r.kernels) > 1, "kernel")...)
	for c, leading := range r.vectors {
		for i, row := range r.rows {
			cells := map[string]any{"example": r.first + row, "kernel": r.kernels[c]}
			for k, v := range leading {
				cells[name(k)] = v.entries[i]
			}
			t.Add(cells)
		}
	}
	return t
}

// plot has a panel for each vector, with the examples at both of its ends.
func (r vectorReport) plot() Figure {
	var panels []*figure.Plot
	draw, caption := r.drawImages, "Above are the examples with the lowest entries, and below those with the highest."
	if r.shape.Height <= 1 {
		draw, caption = r.drawRows, "Each line is an example with one of the lowest or highest entries."
	}
	for c, leading := range r.vectors {
		for k, v := range leading {
			order := make([]int, len(v.entries))
			floats.Argsort(slices.Clone(v.entries), order)
			for i, at := range order {
				order[i] = r.rows[at]
			}
			n := max(1, min(examplesAtAnEnd, len(order)/2))
			title := fmt.Sprint("Vector ", k+1)
			if !math.IsNaN(v.share) {
				title += fmt.Sprintf(": %.1f%% of the target", 100*v.share)
			}
			if len(r.kernels) > 1 {
				title = escapeMarkup(r.kernels[c]) + "\n" + title
			}
			panels = append(panels, draw(title, order[:n], order[len(order)-n:]))
		}
	}
	height := 2.0
	if r.shape.Height > 1 {
		height = 1.5
	}
	return figure.Panels(leadingVectors/2, panels...).Caption(caption).Size(2.5, height)
}

func (r vectorReport) drawImages(title string, low, high []int) *figure.Plot {
	images := subsample.Pick(r.set.X, slices.Concat(low, high))
	return figure.Images(title, images, r.shape.Height, r.shape.Width, len(low))
}

func (r vectorReport) drawRows(title string, low, high []int) *figure.Plot {
	p := figure.Linear(title, "input", "standard deviations")
	scaler, err := dataset.NewScaler(r.set.X, 0)
	if err != nil {
		return p
	}
	inputs := make([]int, len(scaler.Mean))
	for j := range inputs {
		inputs[j] = j + 1
	}
	for end, rows := range [][]int{low, high} {
		x, label := scaler.Apply(subsample.Pick(r.set.X, rows)), []string{"lowest", "highest"}[end]
		for i := range rows {
			p.Marks(label, inputs, x.RawRowView(i)).Joined().Color(end)
			label = ""
		}
	}
	if len(inputs) <= 12 {
		var names []string
		for _, name := range r.set.Inputs {
			names = append(names, escapeMarkup(name))
		}
		p.XTicks(inputs, names...)
	}
	return p
}
