package study_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/figure"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/result"
	"github.com/convspectra/convspectra/pkg/study"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// examples returns n noisy values of a smooth function of three inputs.
func examples(seed uint64, n int) *dataset.Set {
	rng := rand.New(rand.NewPCG(seed, 1))
	s := &dataset.Set{X: mat.NewDense(n, 3, nil), Y: mat.NewDense(n, 1, nil)}
	for i := range n {
		x := []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		s.X.SetRow(i, x)
		s.Y.Set(i, 0, 5+math.Sin(x[0])+x[1]+0.1*rng.NormFloat64())
	}
	return s
}

func csvOf(t *result.Table) string {
	var text strings.Builder
	if err := t.WriteCSV(&text); err != nil {
		panic(err)
	}
	return text.String()
}

// fileOf writes the inputs and then the target of each example.
func fileOf(t *testing.T, s *dataset.Set) string {
	t.Helper()
	var all mat.Dense
	all.Augment(s.X, s.Y)
	path := filepath.Join(t.TempDir(), "examples.csv")
	if err := os.WriteFile(path, []byte(csvOf(&result.Table{Matrix: &all})), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestArraysReadersAndFilesAgree(t *testing.T) {
	s := examples(1, 60)
	path, before := fileOf(t, s), mat.DenseCopyOf(s.X)
	decoded := must(dataset.Decode("examples.csv", bytes.NewReader(must(os.ReadFile(path))), dataset.Options{}))
	var want []string
	for _, all := range []study.Source{{Path: path}, {Set: s}, {Set: decoded}} {
		train, test := all, all
		train.Rows, test.Offset = 40, 40
		got := []string{
			csvOf(must(study.Fit(t.Context(), study.FitRequest{Kernels: []string{"fc:sigma=auto"}, Train: train, Test: test, Ridge: "loo", Extras: study.Extras{Variance: true}}, study.Options{})).Table),
			csvOf(must(study.Spectrum(t.Context(), study.SpectrumRequest{Kernels: []string{"ntk:depth=2"}, Data: all}, study.Options{})).Table),
			csvOf(must(study.Curve(t.Context(), study.CurveRequest{Students: []string{"fc"}, Data: all, Sizes: []int{8, 16}, Trials: 2}, study.Options{})).Table),
		}
		if want == nil {
			want = got
		} else if !slices.Equal(got, want) {
			t.Errorf("arrays gave\n%s\nand the file\n%s", got, want)
		}
	}
	if !mat.Equal(s.X, before) {
		t.Error("the caller's inputs were changed")
	}
}

// throughJSON returns a result's request as another program would read it.
func throughJSON[T any](t *testing.T, r *study.Result) (q T) {
	t.Helper()
	if err := json.Unmarshal(must(json.Marshal(r.Request)), &q); err != nil {
		t.Fatal(err)
	}
	return q
}

func TestCompletedRequestsGiveTheSameResult(t *testing.T) {
	ctx, o := t.Context(), study.Options{}
	train, test := study.Source{Path: fileOf(t, examples(2, 40))}, study.Source{Path: fileOf(t, examples(3, 5))}
	gram := must(study.Gram(ctx, study.GramRequest{Kernel: "fc:sigma=auto", X: test}, o))
	fit := must(study.Fit(ctx, study.FitRequest{Kernels: []string{"fc:sigma=auto"}, Train: train, Test: test}, o))
	spectrum := must(study.Spectrum(ctx, study.SpectrumRequest{Kernels: []string{"cntk:depth=2"}, K: "1,1:1"}, o))
	curve := must(study.Curve(ctx, study.CurveRequest{Teacher: "fc", Students: []string{"fc"}, Dim: 2, Sizes: []int{4, 8}, Trials: 2, Times: []float64{3, math.Inf(1)}}, o))
	for first, again := range map[*study.Result]*study.Result{
		gram:     must(study.Gram(ctx, throughJSON[study.GramRequest](t, gram), o)),
		fit:      must(study.Fit(ctx, throughJSON[study.FitRequest](t, fit), o)),
		spectrum: must(study.Spectrum(ctx, throughJSON[study.SpectrumRequest](t, spectrum), o)),
		curve:    must(study.Curve(ctx, throughJSON[study.CurveRequest](t, curve), o)),
	} {
		text := string(must(json.Marshal(first.Request)))
		if csvOf(again.Table) != csvOf(first.Table) || !reflect.DeepEqual(again.Request, first.Request) || strings.Contains(text, "auto") {
			t.Errorf("%s gave\n%s\nand then\n%s", text, csvOf(first.Table), csvOf(again.Table))
		}
	}
	if dim := spectrum.Request.(study.SpectrumRequest).Dim; dim != 3 {
		t.Errorf("the receptive field has 3 pixels, and the request has %d", dim)
	}
	if gram.Figure() != nil || curve.Figure() == nil || spectrum.Figure() == nil {
		t.Error("only spectra and curves have figures")
	}
}

func TestModelThroughAReader(t *testing.T) {
	test := study.Source{Set: examples(5, 10)}
	var told []study.Note
	o := study.Options{Note: func(n study.Note) { told = append(told, n) }}
	fit := must(study.Fit(t.Context(), study.FitRequest{Kernels: []string{"fc:sigma=3"}, Train: study.Source{Set: examples(4, 50)}, Test: test}, o))
	var file bytes.Buffer
	if err := fit.Model.Encode(&file); err != nil {
		t.Fatal(err)
	}
	again := must(study.Predict(t.Context(), study.PredictRequest{Predictor: must(model.Decode(&file)), Examples: test}, study.Options{}))
	if csvOf(again.Table) != csvOf(fit.Table) {
		t.Errorf("predict gave\n%s\nand fit\n%s", csvOf(again.Table), csvOf(fit.Table))
	}
	var squares float64
	for i, f := range must(fit.Table.Column("prediction")) {
		squares += math.Pow(f-test.Set.Y.At(i, 0), 2)
	}
	if got := fit.TestError[0]; !(math.Abs(got-squares/10) < 1e-14) {
		t.Errorf("the test error is %g, want %g", got, squares/10)
	}
	if !slices.Equal(told, fit.Notes) || !slices.ContainsFunc(told, func(n study.Note) bool { return n.Code == "test" }) {
		t.Errorf("was told %v, and the result has %v", told, fit.Notes)
	}
}

func TestBadRequestsAndBadArrays(t *testing.T) {
	good, hole, short := study.Source{Set: examples(6, 20)}, examples(6, 20), examples(6, 20)
	hole.X.Set(2, 1, math.NaN())
	short.Y = mat.NewDense(19, 1, nil)
	for phrase, c := range map[string]struct {
		request   study.FitRequest
		inRequest bool
	}{
		"`ridge`":           {study.FitRequest{Train: good, Ridge: "-1"}, true},
		"`header`":          {study.FitRequest{Train: good, Reading: study.Reading{Header: "maybe"}}, true},
		"no path":           {study.FitRequest{}, true},
		"row 3, column 2":   {study.FitRequest{Train: study.Source{Set: hole}}, false},
		"number of targets": {study.FitRequest{Train: study.Source{Set: short}}, false},
		"no inputs":         {study.FitRequest{Train: study.Source{Set: &dataset.Set{}}}, false},
		"need labels":       {study.FitRequest{Train: good, Classify: true}, false},
		"a row has 2":       {study.FitRequest{Train: good, Test: study.Source{Set: &dataset.Set{X: mat.NewDense(1, 2, nil)}}}, false},
	} {
		c.request.Kernels = []string{"fc"}
		_, err := study.Fit(t.Context(), c.request, study.Options{})
		if err == nil || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "--") || errors.Is(err, study.ErrBadRequest) != c.inRequest {
			t.Errorf("%s: got the error %v", phrase, err)
		}
	}
}

func TestFileNameInACurveTitleHasNoSubscript(t *testing.T) {
	q := study.CurveRequest{Students: []string{"fc:sigma=3"}, Data: study.Source{Path: "UCI_wine.csv", Set: examples(4, 30)}, Sizes: []int{4, 8}}
	plot := must(study.Curve(t.Context(), q, study.Options{})).Figure().(*figure.Plot)
	if title := plot.Gonum().Title.Text; !strings.HasPrefix(title, `UCI\_wine.csv`) {
		t.Errorf("the underscore is not escaped in %q", title)
	}
}
