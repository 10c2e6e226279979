package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A teacherProblem is a Gaussian target on random points.
type teacherProblem struct {
	*curves
	domain domain
	pairs  []curve.Pair
	image  kernel.Shape // in which the entries of an index lie, if they are pixels
}

func (c *curves) newTeacherProblem() (_ *teacherProblem, err error) {
	p := &teacherProblem{curves: c}
	if c.Domain == "" && c.Zeta == 1 {
		c.Domain = "hypercube"
	}
	if p.domain, err = c.newDomain(cmp.Or(c.Domain, "cube"), c.Dim, c.Zeta, "teacher"); err != nil {
		return nil, err
	}
	c.Domain, c.Dim, c.Zeta = p.domain.name, p.domain.dim, p.domain.zeta
	teacher, err := c.kernelOnDomain(p.domain, "teacher", c.Teacher)
	if err != nil {
		return nil, err
	}
	for _, spec := range c.Students {
		student, err := c.kernelOnDomain(p.domain, "student", spec)
		if err != nil {
			return nil, err
		}
		p.pairs, c.completedSpecs = append(p.pairs, curve.Pair{Teacher: teacher, Student: student}), append(c.completedSpecs, fmt.Sprint(student))
	}
	if shape := p.domain.shape; c.Domain == "multisphere" || shape.Channels <= 1 && c.Domain != "sphere" {
		p.image = shape
	}
	return p, nil
}

func (p *teacherProblem) title() string {
	return fmt.Sprintf("Teacher %s on %v", p.Teacher, p.domain)
}

func (p *teacherProblem) measure(ctx context.Context, from, to int, times []float64, o curve.Options) ([]*curve.Curve, error) {
	measured, err := curve.SimulateOverTime(ctx, p.pairs[from:to], p.domain.points, times, o)
	return slices.Concat(measured...), err
}

func (p *teacherProblem) predictor(ctx context.Context, i int, o curve.Options) (predictor, error) {
	return curve.NewTheory(ctx, p.pairs[i].Teacher, p.pairs[i].Student, p.domain.points, o)
}
