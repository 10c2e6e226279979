package study

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/result"
)

// A problem is what the students of a curve are to learn: a teacher, or data.
type problem interface {
	title() string
	// measure returns a curve for each of the students from ≤ i < to, and each time.
	measure(ctx context.Context, from, to int, times []float64, o curve.Options) ([]*curve.Curve, error)
	// predictor returns student i's spectrum.
	predictor(ctx context.Context, i int, o curve.Options) (predictor, error)
}

// Curve measures learning curves, or predicts them, or both. The table has a row for each student, time and
// size, with the columns P, error and stderr, and those that the request adds. [spectrum.WithBudget] sets
// what is too costly to predict.
func Curve(ctx context.Context, q CurveRequest, options Options) (*Result, error) {
	r, err := start(options, q.Shape, q.Reading)
	if err != nil {
		return nil, err
	}
	if err := q.check(options); err != nil {
		return nil, err
	}
	c := &curves{run: r, CurveRequest: q, times: q.times()}
	if c.options, err = c.CurveRequest.options(r); err != nil {
		return nil, err
	}
	var teacher *teacherProblem
	if q.Data.given() {
		c.problem, err = c.newDataProblem()
	} else {
		teacher, err = c.newTeacherProblem()
		c.problem = teacher
	}
	if err != nil {
		return nil, err
	}
	if last := slices.Max(c.options.Sizes); len(q.Extrapolate) > 0 && slices.Min(q.Extrapolate) <= last {
		return nil, badRequest("`extrapolate` %d: the curve is measured up to P = %d, so give larger sizes", slices.Min(q.Extrapolate), last)
	}
	if err := r.begin(); err != nil {
		return nil, err
	}
	c.Sizes, c.series = c.options.Sizes, newSeries(c.CurveRequest)

	if c.predicts() && r.Shard == "" || q.bestRidge() || q.Modes {
		for i := range c.Students {
			if err := c.predict(ctx, i); err != nil {
				return nil, err
			}
		}
	}
	if !q.PredictOnly {
		// A teacher's students share their points and its matrices, unless each has ridges of its own.
		err = c.measure(ctx, teacher != nil && !q.bestRidge())
		if err == nil && q.Modes {
			err = c.measureModes(ctx, teacher)
		}
		if err != nil {
			return nil, err
		}
		if r.Shard != "" {
			return nil, kernel.ErrShardDone
		}
	}

	c.summarise()
	res := Result{Table: c.table(), Request: c.completed(), draw: c.plot}
	if q.Modes {
		res.Modes = c.modesTable(teacher.image)
	}
	return r.finish(res), nil
}

// curves holds a [CurveRequest] while it is being answered.
type curves struct {
	*run
	CurveRequest
	problem        problem
	options        curve.Options
	times          []float64
	series         []curveSeries // by student, and then by time
	classes        int           // of data with labels, and otherwise 0
	completedSpecs []string      // the students' specs, with what they left out filled in
}

// A curveSeries is one student's curve at one time. What is not known is nil.
type curveSeries struct {
	student   string
	time      float64
	label     string // the student, with the time if one was asked for
	measured  *curve.Curve
	predicted []float64
	ridges    []float64
	modes     []modeSeries
	rough     []curve.Rough // the sizes at which the prediction is poor
	goal      crossing      // with a teacher

	// On data:
	extrapolation *curve.Extrapolation
	difference    curve.Difference // from the first student
}

func newSeries(q CurveRequest) (series []curveSeries) {
	for _, student := range q.Students {
		for _, time := range q.times() {
			series = append(series, curveSeries{student: student, time: time, label: student + q.atTime(time)})
		}
	}
	return series
}

// atTime ends the label of a series. It is empty if no time was asked for.
func (q *CurveRequest) atTime(time float64) string {
	if len(q.Times) == 0 {
		return ""
	}
	return " at t = " + strings.Replace(result.Format(time), "+Inf", "∞", 1)
}

// of returns the series of student i.
func (c *curves) of(i int) []curveSeries { return c.series[i*len(c.times):][:len(c.times)] }

func (c *curves) completed() CurveRequest {
	q := c.CurveRequest
	q.Students, q.Times = c.completedSpecs, slices.Clone(q.Times)
	for i, t := range q.Times {
		if math.IsInf(t, 1) {
			q.Times[i] = 0 // JSON has no infinity
		}
	}
	return q
}

// measure fills in the measured curves, of all students together or of each in turn. A shard leaves them nil.
func (c *curves) measure(ctx context.Context, together bool) error {
	const steps = 1000
	update, o := c.progress("trials"), c.options
	students, group := len(c.Students), 1
	if together {
		group = students
	}
	for i := 0; i < students; i += group {
		o.Ridges = c.measuredRidges(c.of(i)[0])
		o.Progress = func(done, total int) {
			update(i*steps+int(float64(group*steps)*float64(done)/float64(total)), students*steps)
		}
		measured, err := c.problem.measure(ctx, i, i+group, c.times, o)
		if err != nil && !errors.Is(err, kernel.ErrShardDone) {
			return err
		}
		for j, m := range measured {
			c.series[i*len(c.times)+j].measured = m
		}
	}
	return nil
}
