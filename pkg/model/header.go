package model

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A header is all of a file but its two matrices. Every optional part is in it, under one
// checksum, so that damage cannot make one seem to have been left out.
//
// Version 2 added Ridges, Baseline, the layout's Classes and RowNumbers, and [texts] that are not UTF-8.
// A header of version 1 is one without them.
type header struct {
	Format      string    `json:"format"`
	Kernel      string    `json:"kernel"`
	KernelShape shape     `json:"kernel_shape"`
	Ridge       float64   `json:"ridge"`
	Ridges      []float64 `json:"ridges"`
	Rank        int       `json:"rank"`
	Time        *float64  `json:"time"`
	InputMean   []float64 `json:"input_mean"`
	InputScale  []float64 `json:"input_scale"`
	TargetMean  []float64 `json:"target_mean"`
	Baseline    []float64 `json:"baseline"`
	Classes     texts     `json:"classes"`
	Layout      layout    `json:"layout"`
}

type shape struct {
	Height   int `json:"height"`
	Width    int `json:"width"`
	Channels int `json:"channels"`
}

type layout struct {
	Shape      shape `json:"shape"`
	Inputs     texts `json:"inputs"`
	Targets    texts `json:"targets"`
	RowNumbers []int `json:"row_numbers"`
	Target     texts `json:"target"`
	Ignore     texts `json:"ignore"`
	Classes    texts `json:"classes"`
	Unlabelled bool  `json:"unlabelled"`
}

func (p *Predictor) header() (*header, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	spec, on, err := specOf(p.Fit.Kernel(), p.Fit.Points().RawMatrix().Cols)
	if err != nil {
		return nil, err
	}
	l := p.Layout
	h := &header{
		Format: formatPrefix + fmt.Sprint(version), Kernel: spec, KernelShape: shape(on),
		Ridge: p.Fit.Ridge, Ridges: p.Fit.Ridges, Rank: p.Fit.Rank, Time: p.Time, TargetMean: p.TargetMean, Baseline: p.Baseline, Classes: p.Classes,
		Layout: layout{shape(l.Shape), l.Inputs, l.Targets, l.RowNumbers, l.Target, l.Ignore, l.Classes, l.Unlabelled},
	}
	if p.Scaler != nil {
		h.InputMean, h.InputScale = p.Scaler.Mean, p.Scaler.Scale
	}
	return h, nil
}

func (h *header) predictor(points, weights *mat.Dense) (*Predictor, error) {
	k, err := kernelOf(h.Kernel, kernel.Shape(h.KernelShape), points.RawMatrix().Cols)
	if err != nil {
		return nil, err
	}
	fit, err := regress.NewModel(k, points, regress.Solution{Weights: weights, Ridge: h.Ridge, Ridges: h.Ridges, Rank: h.Rank})
	if err != nil {
		return nil, err
	}
	l := h.Layout
	p := &Predictor{
		Fit: fit, TargetMean: h.TargetMean, Baseline: h.Baseline, Time: h.Time, Classes: h.Classes,
		Layout: Layout{kernel.Shape(l.Shape), l.Inputs, l.Targets, l.RowNumbers, l.Target, l.Ignore, l.Classes, l.Unlabelled},
	}
	if h.InputMean != nil || h.InputScale != nil {
		p.Scaler = &dataset.Scaler{Mean: h.InputMean, Scale: h.InputScale}
	}
	return p, p.check()
}

func kernelOf(spec string, on kernel.Shape, dim int) (kernel.Kernel, error) {
	k, err := kernel.Parse(spec, on)
	if err != nil {
		return nil, err
	}
	return kernel.Resolve(k, dim)
}

// specOf returns the spec and the shape that give k back. A String method is not enough: the
// kernel that it parses to must have the same [kernel.Name].
func specOf(k kernel.Kernel, dim int) (spec string, on kernel.Shape, err error) {
	if k, err = kernel.Resolve(k, dim); err != nil {
		return "", on, err
	}
	noSpec := fmt.Errorf("no spec describes this %T, so a file cannot hold it; keep Fit.Points and Fit.Weights, for regress.NewModel", k)
	s, ok := k.(fmt.Stringer)
	name, err := kernel.Name(k)
	if !ok || err != nil {
		return "", on, noSpec
	}
	l, err := kernel.Lower(k, lowered.Values(dim))
	if err != nil {
		return "", on, err
	}
	on = cmp.Or(kernel.Shape(l.Shape), kernel.Shape{Width: dim, Channels: 1})
	parsed, err := kernelOf(s.String(), on, dim)
	if err != nil {
		return "", on, noSpec
	}
	if same, err := kernel.Name(parsed); err != nil || same != name {
		return "", on, noSpec
	}
	return s.String(), on, nil
}
