// Package curve measures and predicts learning curves: the error ε of kernel
// regression on new points, against the number P of training points.
//
// # Teachers and students
//
// As in Favero, Cagnetta and Wyart (2021), the target is a centred Gaussian
// field whose covariance is the teacher kernel, and it is fitted with the
// student kernel. [Simulate] measures one such curve. [SimulateAll] measures
// many on the same points, and shares the work between them. A [Ridge] λ adds
// Pλ to the diagonal of the Gram matrix, and nothing else is ever added. Where
// that matrix is singular the fit is the limit λ → 0, and [Curve] says so.
//
// # Estimators
//
// The error is quadratic in the target, so its mean over teachers has a closed
// form. The default estimator, [Averaged], uses it: a trial draws only points,
// and one Cholesky factor serves every P. [Sampled] draws a teacher in each
// trial, as the paper does. It has the same mean and many times the noise,
// and is there as a cross-check.
//
// # Standard errors and exponents
//
// A trial's noise comes from its test points and from its training set. The
// first part is measured within each trial and the second between trials, so a
// standard error cannot collapse because two or three trials happen to agree.
// The training sets of a trial are nested, so the sizes of a curve are
// correlated; [Curve.Fit] allows for that. An exponent is the β of ε ∝ P^−β,
// positive for a curve that falls. [FitPowerLaw] and [LocalExponents] take any
// positive values.
//
// # Rounding
//
// An error is a difference of the teacher's values, and cannot be resolved below their
// rounding. A trial counts such an error as 0, [Curve] lists the size as unresolved, and
// [Curve.Fit] refuses it.
//
// # Predictions
//
// [Replica] predicts the error from a spectrum, with no fitted parameter, and
// [TailSum] gives the target's power beyond the student's first P modes. [Predict]
// starts from the kernels. A [Theory] keeps their spectrum for many predictions, finds
// the best ridges, and names the sizes at which the formula is [Rough]. Where no exact spectrum
// is known, [SampleForecast] predicts from that of sampled points.
//
// # Noise and time
//
// [Options] can add noise to the training labels, and stop the fit at a time of gradient
// flow, in a measurement and a prediction alike; [Conditions] defines both. The error is
// always against the clean target. [SimulateOverTime] and [MeasureOverTime] measure many
// times for little more than the cost of one.
//
// # Data
//
// [Measure] measures a curve on a data set, and a [Forecast] predicts it from one Gram
// matrix. No test example influences a fit: examples with equal inputs stay on one side
// of a split, and a fit can take its mean and its ridge from its own training rows.
// [Compare] gives the paired difference of two students. [Curve.Extrapolate]
// goes on past the data, with a range for the error or for the examples needed.
//
// # Patterns and functions
//
// The teacher kernel.Harmonic is one pattern, and kernel.Target one fixed function.
// [Theory.Learnt] predicts the fraction of each mode that is learnt, and
// [SimulateLearnt] measures it.
//
// # Long runs
//
// Time grows as P² and then as P³, and memory as P². A [Stage] spends many
// trials on small sizes and a few on large ones. A kernel.Store keeps each finished
// trial, so that a run can be resumed, extended with more trials, or divided
// into a kernel.Shard for each machine. A trial's points depend on the seed and its
// number alone: threads, shards and back ends change a curve only by rounding.
// A run that would not fit in memory is refused before it starts.
package curve
