package study

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/convspectra/convspectra/pkg/curve"
)

// A CurveRequest asks for the learning curves of students: of a Teacher on a domain, or on Data.
type CurveRequest struct {
	Students []string `json:"student"`

	// Teacher is the covariance of the Gaussian target.
	Teacher string `json:"teacher,omitzero"`
	// Domain is cube, which is the default, sphere, torus, multisphere, hypercube or gaussian.
	Domain string `json:"domain,omitzero"`
	// Dim is the number of coordinates or, on the multisphere, of pixels. Zeta is their channels; 0 means 3.
	Dim  int `json:"dim,omitzero"`
	Zeta int `json:"zeta,omitzero"`
	// Shape is D, DxC or HxWxC. With a teacher it takes the place of Dim and Zeta.
	Shape string `json:"shape,omitzero"`
	// Estimator is averaged, which is the default, or sampled; see [curve.Estimator].
	Estimator string `json:"estimator,omitzero"`

	// These are as in [curve.Options]. The default sizes are 128 to 1024 or, on data, octaves that fit.
	Sizes      []int         `json:"sizes,omitzero"`
	Trials     int           `json:"trials,omitzero"`
	TestPoints int           `json:"test-points,omitzero"`
	Stages     []curve.Stage `json:"stage,omitzero"`
	Seed       uint64        `json:"seed"`
	Noise      float64       `json:"noise,omitzero"`

	// Ridge is λ; or "best", for the least predicted error with a teacher; or "loo", with which each fit on
	// data chooses by leave-one-out. It is loo on data with no Times, and otherwise 0. RidgeDecay lets it fall as λ·P^-γ, from λ = 1 by default.
	Ridge      string  `json:"ridge,omitzero"`
	RidgeDecay float64 `json:"ridge-decay,omitzero"`
	// Times are those at which gradient flow is stopped. 0 and +Inf are the end of training.
	Times []float64 `json:"time,omitzero"`

	// Predict adds the replica formula's prediction, as `predicted` or, where it is poor, as `rough`. PredictOnly measures nothing.
	Predict     bool `json:"predict,omitzero"`
	PredictOnly bool `json:"predict-only,omitzero"`
	// SpectrumRows is the number of examples, or of sampled points, that a prediction without an exact
	// spectrum rests on; 0 means four times the largest size, from 1024 to 4096.
	SpectrumRows int `json:"spectrum-rows,omitzero"`
	// Extrapolate adds rows for larger sizes: with a teacher from the spectrum, and on data from the measured curve.
	Extrapolate []int `json:"extrapolate,omitzero"`
	// Goal adds a row for the size that this error needs, in the same two ways.
	Goal *float64 `json:"goal,omitzero"`
	// Modes asks for [Result].Modes: how much of each leading mode is learnt at each size.
	Modes bool `json:"modes,omitzero"`

	// Data takes the place of the teacher and its domain. The remaining fields need it.
	Data Source `json:"data,omitzero"`
	// These are as in [model.Settings], but that no test example's target may influence a fit: each fit takes its mean and
	// its ridge from its own training rows, σ and the scaling come from the inputs alone, and with no Students the whole default list is measured.
	Classify    bool  `json:"classify,omitzero"`
	Standardize *bool `json:"standardize,omitzero"`
	Center      *bool `json:"center,omitzero"`
	// ErrorRate measures the share of mistakes, in place of the squared error.
	ErrorRate bool `json:"error-rate,omitzero"`
	// Paired adds each student's error less the first's.
	Paired  bool    `json:"paired,omitzero"`
	Reading Reading `json:"reading,omitzero"`
}

func (q *CurveRequest) bestRidge() bool    { return q.Ridge == "best" }
func (q *CurveRequest) leaveOneOut() bool  { return q.Ridge == "loo" }
func (q *CurveRequest) extrapolates() bool { return q.Extrapolate != nil || q.Goal != nil }
func (q *CurveRequest) sampled() bool      { return q.Estimator == curve.Sampled.String() }

// times returns the times at which the fits stop, in order, with +Inf for the end.
func (q *CurveRequest) times() (times []float64) {
	for _, t := range q.Times {
		times = append(times, cmp.Or(t, math.Inf(1)))
	}
	if times == nil {
		return []float64{math.Inf(1)}
	}
	return increasing(times)
}

func increasing[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// check refuses fields that contradict each other.
func (q *CurveRequest) check(o Options) error {
	onData, chosen := q.Data.given(), q.bestRidge() || q.leaveOneOut()
	switch {
	case q.Estimator != "" && !q.sampled() && q.Estimator != curve.Averaged.String():
		return badRequest("`estimator` must be averaged or sampled, not %q", q.Estimator)
	case q.SpectrumRows < 0:
		return errNegativeRows
	case q.bestRidge() && onData:
		return badRequest("`ridge` best would choose from the test rows' targets too; on data use `ridge` loo, with which each fit chooses from its own training rows")
	case q.leaveOneOut() && !onData:
		return badRequest("`ridge` loo is for `data`; with a teacher, use `ridge` best")
	case chosen && q.RidgeDecay != 0:
		return badRequest("`ridge` best and loo choose the ridge at each size, so they cannot go with `ridge-decay`")
	case chosen && len(q.Times) > 0:
		return badRequest("`ridge` best and loo are for a fit trained to the end, so they cannot go with `time`")
	case q.PredictOnly && !isZero(q.Trials, q.TestPoints, q.Stages, q.sampled(), o.Store):
		return badRequest("`predict-only` simulates nothing, so it cannot go with `trials`, `test-points`, `stage`, `estimator`, `store` or `shard`")
	case o.OnlyNumbers && len(q.Students) > 1:
		return badRequest("an .npy file cannot name several students: write a .csv, .tsv or .json file")
	case q.Goal != nil && !(*q.Goal > 0 && *q.Goal <= math.MaxFloat64):
		return badRequest("`goal` must be an error above 0, not %v", *q.Goal)
	case !onData && (q.ErrorRate || q.Paired):
		return badRequest("`error-rate` and `paired` need `data`")
	case !onData && !isZero(q.Data, q.Classify, q.Standardize, q.Center, q.Reading):
		return errNeedsData
	case !onData && q.Teacher == "":
		return badRequest("give a target: `teacher` with `dim`, or `data`")
	case onData && q.Modes:
		return badRequest("`modes` needs a teacher, since the modes of data have no index; spectrum `data` lists their eigenvalues and power")
	case onData && !isZero(q.Teacher, q.Domain, q.Dim, q.Zeta, q.sampled()):
		return badRequest("`data` takes the place of `teacher`, `domain`, `dim`, `zeta` and `estimator`")
	case q.ErrorRate && !q.Classify:
		return badRequest("`error-rate` needs `classify`")
	case q.ErrorRate && (q.Predict || q.PredictOnly):
		return badRequest("`predict` gives the squared error, so it cannot go with `error-rate`")
	case len(q.Students) == 0 && (!onData || o.OnlyNumbers):
		return badRequest("give a kernel with `student`")
	}
	return nil
}

// options returns the options for package curve, with the sizes of a teacher's curve if the request has none.
func (q *CurveRequest) options(r *run) (o curve.Options, err error) {
	o = curve.Options{
		Sizes: increasing(q.Sizes), Trials: q.Trials, TestPoints: q.TestPoints, Stages: q.Stages, Seed: q.Seed, Noise: q.Noise,
		Ridge: curve.Ridge{Decay: q.RidgeDecay}, Store: r.store, Shard: r.shard, Workers: r.Workers,
	}
	if len(o.Sizes) == 0 {
		o.Sizes = []int{128, 256, 512, 1024}
	}
	if q.sampled() {
		o.Estimator = curve.Sampled
	}
	if q.Ridge == "" && q.RidgeDecay != 0 {
		q.Ridge = "1"
	} else if q.Ridge == "" && q.Data.given() && len(q.Times) == 0 {
		q.Ridge = "loo"
	}
	if q.Ridge = cmp.Or(q.Ridge, "0"); !q.bestRidge() && !q.leaveOneOut() {
		if o.Ridge.Lambda, err = strconv.ParseFloat(q.Ridge, 64); err != nil {
			return o, badRequest("`ridge`: %q is not a number, best or loo", q.Ridge)
		}
	}
	for _, time := range q.times() {
		timed := o
		timed.Time = time
		if err := timed.Validate(); err != nil {
			return o, badRequest("%w", err)
		}
	}
	return o, nil
}
