package study

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/regress"
	"github.com/convspectra/convspectra/pkg/result"
)

// A Result is the answer to a request.
type Result struct {
	// Table is what the command prints. It is nil for a fit with no test examples.
	Table *result.Table
	// Request is the request that was answered, with what it left out filled in.
	Request any
	// Notes are what the command prints on standard error.
	Notes []Note

	// Modes is the table of a [CurveRequest] that asks for modes.
	Modes *result.Table
	// Ranking is the table of a [FitRequest] that asks for one: a row for each kernel, the best first, with the
	// columns kernel, ridge, loo, stderr and evidence. See [regress.Assessment].
	Ranking *result.Table
	// Vectors has the table and the figure of a [SpectrumRequest] that asks for eigenvectors.
	Vectors *Result
	// Model is that of [Fit] or [Predict].
	Model *model.Predictor
	// TestError has the mean squared error of each target or, for classes, the share of mistakes. It is
	// nil unless some test example has a target, and was not trained on.
	TestError []float64

	draw func() Figure
}

// Figure draws a spectrum or a curve. It is nil for any other result.
func (r *Result) Figure() Figure {
	if r.draw == nil {
		return nil
	}
	return r.draw()
}

// A Figure is a [figure.Plot], or a [figure.Grid] of them.
type Figure interface {
	WritePNG(w io.Writer) error
	WriteSVG(w io.Writer) error
	WritePDF(w io.Writer) error
	Save(path string) error
}

// A Note is a remark on a result.
type Note struct {
	// Level is "summary" for what was done or found, "note" for a limit of the result, and
	// "warning" for a reason to doubt it.
	Level string `json:"level"`
	// Code is for a program to compare, since the text may change:
	//
	//	reading     what a file was taken to mean
	//	default     what was chosen for a field that was left out
	//	done        what was computed or saved
	//	store       a damaged or foreign file in the store
	//	kernel      a kernel that does not suit the data; see [regress.Diagnose]
	//	singular    a Gram matrix without full rank
	//	repeats     examples with the same inputs
	//	test        the test error, or why there is none
	//	rounding    values that are unknown, or lost in rounding
	//	slope       a fitted exponent
	//	prediction  what a predicted curve rests on, and where it is rough
	//	outlook     a comparison or an extrapolation of curves
	//	refused     a kernel that was left out, while the others went on
	Code string `json:"code"`
	Text string `json:"text"`
}

// String returns the text, after the level unless that is "summary".
func (n Note) String() string {
	if n.Level == "summary" {
		return n.Text
	}
	return n.Level + ": " + n.Text
}

func (r *run) summaryf(code, format string, args ...any) {
	r.add(Note{"summary", code, fmt.Sprintf(format, args...)})
}

func (r *run) notef(code, format string, args ...any) {
	r.add(Note{"note", code, fmt.Sprintf(format, args...)})
}

func (r *run) warnf(code, format string, args ...any) {
	r.add(Note{"warning", code, fmt.Sprintf(format, args...)})
}

// warn notes what was found wrong with the kernel of a spec.
func (r *run) warn(spec string, warnings []regress.Warning) {
	for _, w := range warnings {
		r.warnf("kernel", "%s: %v", spec, w)
	}
}

func (r *run) add(n Note) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.notes = append(r.notes, n); r.Note != nil {
		r.Note(n)
	}
}

// finish gives a result its notes.
func (r *run) finish(res Result) *Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	res.Notes = slices.Clone(r.notes)
	return &res
}

// columns returns the names in a list, if they are wanted.
func columns(wanted bool, names ...string) []string {
	if !wanted {
		return nil
	}
	return names
}

// cellAt is values[j], or empty if that is not known.
func cellAt(values []float64, j int) any {
	if j >= len(values) || math.IsNaN(values[j]) {
		return nil
	}
	return values[j]
}

// toDigits writes v to so many significant digits. Unlike %g, it gives 200 and not 2e+02.
func toDigits(v float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return result.Format(rounded)
}
