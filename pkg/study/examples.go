package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
)

// examples are the data of a source, prepared for a regression with each of some kernels.
type examples struct {
	*model.Training
	set  *dataset.Set // as it was read
	gram *gramFile    // of a precomputed kernel, whose inputs are the numbers of its matrix's rows
}

// examples reads and prepares a source.
func (r *run) examples(from input, how model.Settings) (e examples, err error) {
	if slices.Contains(how.Kernels, precomputed) {
		if len(how.Kernels) > 1 {
			return e, badRequest("a precomputed kernel cannot go with another, since its file holds no inputs")
		}
		return r.precomputedExamples(from, how)
	}
	if e.set, err = r.read(from); err != nil {
		return e, err
	}
	shaped := *e.set
	if shaped.Shape, err = r.shapeFor(e.set, how); err == nil {
		e.Training, err = model.Prepare(&shaped, how)
	}
	if err != nil {
		return e, withName(from.name(), err)
	}
	e.Template.Layout.Shape = e.set.Shape // which is what a file of test examples must have
	return e, nil
}

// shapeFor returns the shape to train with. If the meaning of a file's axes is ambiguous, that is an
// error for a request that depends on them. For any other request the axes are ignored.
func (r *run) shapeFor(s *dataset.Set, how model.Settings) (kernel.Shape, error) {
	shape, err := r.shapeOf(s)
	axesErr := r.checkAxes(s)
	if err != nil || axesErr == nil {
		return shape, err
	}
	for _, spec := range how.Kernels {
		if _, err := r.kernelOn(s, kernel.Fill(spec, "sigma", "1")); err != nil {
			return shape, err
		}
	}
	if how.Standardize != nil && *how.Standardize {
		return shape, axesErr
	}
	return kernel.Shape{}, nil
}

// spec returns a candidate's spec, as a request takes it.
func (e examples) spec(c model.Candidate) string {
	if e.gram != nil {
		return precomputed
	}
	return c.Spec
}

// describe returns a candidate's spec, and its scaling.
func (e examples) describe(c model.Candidate) string {
	if e.gram != nil {
		return precomputed
	}
	return fmt.Sprintf("%s, on inputs %s", c.Spec, c.Scaling)
}

// commonScaling returns the field `standardize` that gives all the candidates their scaling, or nil if none does.
func commonScaling(candidates ...model.Candidate) *bool {
	scaling := candidates[0].Scaling
	if scaling == model.CommonFactor || slices.ContainsFunc(candidates, func(c model.Candidate) bool { return c.Scaling != scaling }) {
		return nil
	}
	return new(scaling == model.Standardized)
}

// checkSpecs validates the specs in a field, before any file is read.
func (r *run) checkSpecs(field string, specs ...string) error {
	for _, spec := range specs {
		if _, err := r.parse(field, spec); err != nil && spec != precomputed && !errors.Is(err, kernel.ErrNeedsInputs) {
			return err
		}
	}
	return nil
}

// parse reads the spec in a field.
func (r *run) parse(field, spec string) (kernel.Kernel, error) {
	if spec == precomputed {
		return nil, errOnlyOnData
	}
	k, err := kernel.Parse(spec, r.shape)
	if err != nil {
		return nil, badRequest("`%s`: %w", field, err)
	}
	return k, nil
}

// kernelFor returns the kernel of a spec, checked against the rows of x, and says what
// sigma=auto came to.
func (r *run) kernelFor(spec string, shape kernel.Shape, x *mat.Dense) (kernel.Kernel, error) {
	k, err := kernel.Parse(spec, shape)
	if errors.Is(err, kernel.ErrNeedsInputs) {
		if k, err = kernel.ParseFor(spec, shape, x); err == nil {
			r.summaryf("default", "%s is %v, by the median distance between patches", spec, k)
		}
	}
	if err != nil {
		return nil, err
	}
	return kernel.Resolve(k, x.RawMatrix().Cols)
}

// kernelOn is kernelFor on the examples of s.
func (r *run) kernelOn(s *dataset.Set, spec string) (kernel.Kernel, error) {
	shape, err := r.shapeOf(s)
	if err != nil {
		return nil, err
	}
	k, err := r.kernelFor(spec, shape, s.X)
	if pixels := pixelsOf(k, s.X); err != nil || max(pixels.Height, pixels.Width) > 1 {
		err = cmp.Or(r.checkAxes(s), err)
	}
	return k, err
}

// pixelsOf returns the shape by which a kernel divides the rows of x, or the zero Shape.
func pixelsOf(k kernel.Kernel, x *mat.Dense) kernel.Shape {
	l, err := kernel.Lower(k, lowered.Values(x.RawMatrix().Cols))
	if err != nil {
		return kernel.Shape{}
	}
	return kernel.Shape(l.Shape)
}

// shapeOf returns the shape of the examples of s: that of the request, or else their own.
func (r *run) shapeOf(s *dataset.Set) (kernel.Shape, error) {
	shape := r.shape
	if r.shapeText == "" {
		return s.Shape, nil
	}
	if s.Shape != (kernel.Shape{}) && !slices.Equal(longAxes(shape), longAxes(s.Shape)) {
		return shape, fmt.Errorf("its examples have the shape %v, not %v; channels come last, so save an array that has them first after numpy.moveaxis(x, 1, -1)", s.Shape, shape)
	}
	_, inputs := s.X.Dims()
	if need := max(shape.Height, 1) * shape.Width * shape.Channels; need != inputs {
		hint := ""
		if inputs == need+1 {
			hint = "; if a column holds labels or row numbers, name it with `target` or `ignore`"
		} else if inputs == need-1 && (s.Y != nil || s.Labels != nil) {
			hint = " besides the target"
		}
		return shape, fmt.Errorf("the shape %v has %d values, and a row has %d%s", shape, need, inputs, hint)
	}
	return shape, nil
}

// longAxes leaves out the axes of length 1, which may be added or dropped without scrambling the pixels.
func longAxes(s kernel.Shape) []int {
	return slices.DeleteFunc([]int{s.Height, s.Width, s.Channels}, func(n int) bool { return n <= 1 })
}

// checkAxes refuses a file's own shape if the meaning of its axes is ambiguous, unless the request gives a shape.
func (r *run) checkAxes(s *dataset.Set) error {
	if err := s.CheckAxes(); err != nil && r.shapeText == "" {
		return fmt.Errorf("%w (see `shape`)", err)
	}
	return nil
}
