package curve

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/regress"
)

// A trial is one independent set of training and test points.
type trial struct {
	seed          uint64
	stage, number int
	sizes         []int     // increasing
	ridges        []float64 // λ at each size
	noise         float64   // the variance added to the training labels
	choices                 // only on data
	testPoints    int
	workers       int  // the processors that it may use; no result depends on this
	unshared      bool // it runs by itself, so matrices that trials could share are not worth computing
}

// diagnoses reports whether the trial calls [regress.Diagnose], as the first of each stage does.
func (t trial) diagnoses() bool { return t.number == 0 }

// largest returns the number of training points that the trial needs.
func (t trial) largest() int { return t.sizes[len(t.sizes)-1] }

// rand returns the trial's stream for one purpose. Streams are independent, so
// the test points do not move when more training points are drawn.
func (t trial) rand(purpose string) *rand.Rand {
	key := fmt.Sprintf("%d/%d/%d/%s", t.seed, t.stage, t.number, purpose)
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(key))))
}

// noisy returns a copy of the training labels with the trial's noise. Every curve of the
// trial has the same noise at a point, and each of its outputs has its own.
func (t trial) noisy(y *mat.Dense, outputs int) *mat.Dense {
	if t.noise == 0 {
		return y
	}
	y = mat.DenseCopyOf(y)
	rng, noise := t.rand("noise"), make([]float64, outputs)
	for i := range rowsOf(y) {
		for k := range noise {
			noise[k] = math.Sqrt(t.noise) * rng.NormFloat64()
		}
		for column, v := range y.RawRowView(i) {
			y.Set(i, column, v+noise[column%outputs])
		}
	}
	return y
}

// work is proportional to the time of one curve in the trial. The kernel's
// matrices cost P²/2 + P·M evaluations, and the linear algebra overtakes them
// at some thousands of points.
func (t trial) work() int {
	p, m := float64(t.largest()), float64(t.testPoints)
	return 1 + int(p*(p+2*m)*(1+p/8192)/4096)
}

// A result is what one trial measured of one curve, at each of its sizes.
type result struct {
	Error    []float64         `json:"error"`    // the mean over the test points
	Variance []float64         `json:"variance"` // the variance between test points
	Singular bool              `json:"singular"`
	Warnings []regress.Warning `json:"warnings,omitempty"` // only if the trial diagnoses
}

// kernelRounding bounds the relative error of a kernel's values, and of sums of them.
const kernelRounding = 16 * 0x1p-52

// add records the next size, given the error at each test point. A mean that is no
// larger than noise, which rounding could account for, is recorded as 0.
func (r *result) add(errs []float64, noise float64) {
	mean, variance := errs[0], 0.0
	if len(errs) > 1 {
		mean, variance = stat.MeanVariance(errs, nil)
	}
	if mean <= noise {
		mean, variance = 0, 0
	}
	r.Error = append(r.Error, mean)
	r.Variance = append(r.Variance, max(variance, 0))
}

// check makes sure of a finite pair of values for each size. Only a signed mean may be negative.
func (r *result) check(sizes int, signed bool) error {
	if len(r.Error) != sizes || len(r.Variance) != sizes {
		return fmt.Errorf("it has %d errors and %d variances for %d sizes", len(r.Error), len(r.Variance), sizes)
	}
	for i, e := range r.Error {
		if v := r.Variance[i]; !((e >= 0 || signed) && v >= 0 && math.Abs(e)+v <= math.MaxFloat64) {
			return fmt.Errorf("it has the error %v, with the variance %v", e, v)
		}
	}
	return nil
}
