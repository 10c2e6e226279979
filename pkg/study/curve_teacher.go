package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A teacherProblem is a Gaussian target on random points.
type teacherProblem struct {
	*curves
	domain dataset.Sampler
	pairs  []curve.Pair
	image  kernel.Shape // in which the entries of an index lie, if they are pixels
}

func (c *curves) newTeacherProblem() (_ *teacherProblem, err error) {
	p := &teacherProblem{curves: c}
	shape, err := p.completeDomain()
	if err != nil {
		return nil, err
	}
	teacher, err := p.kernel("teacher", c.Teacher, shape)
	if err != nil {
		return nil, err
	}
	for _, spec := range c.Students {
		student, err := p.kernel("student", spec, shape)
		if err != nil {
			return nil, err
		}
		p.pairs, c.settled = append(p.pairs, curve.Pair{Teacher: teacher, Student: student}), append(c.settled, fmt.Sprint(student))
	}
	if c.Domain == "multisphere" || shape.Channels <= 1 && c.Domain != "sphere" {
		p.image = shape
	}
	return p, nil
}

// completeDomain sets the distribution of the points, and returns the shape of one.
func (p *teacherProblem) completeDomain() (shape kernel.Shape, err error) {
	p.Domain, shape = cmp.Or(p.Domain, "cube"), p.shape
	spheres := p.Domain == "multisphere"
	if p.Dim, p.Zeta, err = p.sizesOfShape(spheres, p.Dim, p.Zeta); err != nil {
		return shape, err
	}
	if spheres {
		p.Zeta = cmp.Or(p.Zeta, defaultZeta)
		shape.Width, shape.Channels = cmp.Or(shape.Width, p.Dim), p.Zeta
	}
	p.domain = map[string]dataset.Sampler{
		"cube":        dataset.Cube{Dim: p.Dim},
		"sphere":      dataset.Sphere{Dim: p.Dim},
		"torus":       dataset.Torus{Dim: p.Dim},
		"multisphere": dataset.Multisphere{Pixels: p.Dim, Zeta: p.Zeta},
	}[p.Domain]
	switch {
	case p.domain == nil:
		return shape, badRequest("`domain` must be cube, sphere, torus or multisphere, not %q", p.Domain)
	case p.Dim == 0:
		return shape, badRequest("`teacher` needs `dim`, of at least 1")
	case !spheres && p.Zeta != 0:
		return shape, badRequest("`zeta` is for `domain` multisphere")
	case p.domain.Dims() < 1:
		return shape, badRequest("there is no multisphere with `dim` %d and `zeta` %d", p.Dim, p.Zeta)
	}
	return shape, nil
}

// kernel reads a spec, and checks that it fits the domain's points. For sigma=auto it draws
// points of its own, which do not follow the seed.
func (p *teacherProblem) kernel(field, spec string, shape kernel.Shape) (kernel.Kernel, error) {
	k, err := kernel.Parse(spec, shape)
	if err == nil {
		k, err = kernel.Resolve(k, p.domain.Dims())
	} else if errors.Is(err, kernel.ErrNeedsInputs) {
		var x *mat.Dense
		if x, err = dataset.Sample(rand.New(rand.NewPCG(1, 1)), p.domain, 256); err == nil {
			k, err = p.kernelFor(spec, shape, x)
		}
	}
	if err != nil {
		return nil, badRequest("`%s`: %w", field, err)
	}
	return k, nil
}

func (p *teacherProblem) title() string {
	return fmt.Sprintf("Teacher %s on the %s, d = %d", p.Teacher, p.Domain, p.Dim)
}

func (p *teacherProblem) measure(ctx context.Context, from, to int, times []float64, o curve.Options) ([]*curve.Curve, error) {
	measured, err := curve.SimulateOverTime(ctx, p.pairs[from:to], p.domain, times, o)
	return slices.Concat(measured...), err
}

func (p *teacherProblem) predictor(ctx context.Context, i int, o curve.Options) (predictor, error) {
	return curve.NewTheory(ctx, p.pairs[i].Teacher, p.pairs[i].Student, p.domain, o)
}

func (p *teacherProblem) judge(_ int, series []curveSeries) {
	p.predictionsHold(series, 1, math.MaxInt)
}
