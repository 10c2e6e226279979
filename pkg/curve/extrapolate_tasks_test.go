package curve

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/repeats"
	"github.com/convspectra/convspectra/internal/subsample"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A task is a kernel on a data set, whose curve is known far beyond its pilots.
type task struct {
	name    string // of its file in testdata/extrapolation
	heldOut bool   // fixed before any curve was measured; the constants are tuned on the others
	source  func(t *testing.T) (train, test Data, shape kernel.Shape)
	spec    string
	far     int // the largest size measured, or 0 for fashionReference
}

// Each is measured as the command would by default: with the mean and the ridge from a fit's own training rows.
var tasks = []task{
	{"digits-laplace", false, digitsOf, "fc:sigma=auto", 1280},
	{"digits-local", false, digitsOf, "local:s=4,stride=2,pad=none,sigma=auto", 1280},
	{"synthetic-sine6-laplace", false, formula(6, 0, sine), "fc:sigma=auto", 4000},
	{"synthetic-sine4-noisy-laplace", false, formula(4, 0.3, sine), "fc:sigma=auto", 4000},
	{"synthetic-sine14-noisy-gauss", false, formula(14, 0.1, sine), "fc:alpha=2,sigma=auto", 4000},
	{"synthetic-bumps10-noisy-laplace", false, formula(10, 0.3, bumps), "fc:sigma=auto", 4000},
	{"synthetic-bumps7-noisy-gauss", false, formula(7, 0.1, bumps), "fc:alpha=2,sigma=auto", 4000},
	{"synthetic-ball8-ntk", false, formula(8, 0, ball), "ntk:depth=3", 4000},
	{"synthetic-ball20-gauss", false, formula(20, 0, ball), "fc:alpha=2,sigma=auto", 4000},
	{"fashion-ntk", false, fashion(), "ntk:depth=3", 8000},
	{"fashion-shirts-laplace", false, fashion("0", "6"), "fc:sigma=auto", 4000},
	{"fashion-shoes-gauss", false, fashion("5", "7", "9"), "fc:alpha=2,sigma=auto", 4000},
	{"cifar-pets-laplace", false, cifar("3", "5"), "fc:sigma=auto", 4000},
	{"table-kin8nm-laplace", false, table("kin8nm", 5000), "fc:sigma=auto", 4000},
	{"table-kin8nm-gauss", false, table("kin8nm", 5000), "fc:alpha=2,sigma=auto", 4000},
	{"table-power-gauss", false, table("power", 5000), "fc:alpha=2,sigma=auto", 4000},
	{"table-concrete-laplace", false, table("concrete", 768), "fc:sigma=auto", 768},

	{"fashion-laplace", true, fashion(), "fc:sigma=2550", 0},
	{"digits-gauss", true, digitsOf, "fc:alpha=2,sigma=auto", 1280},
	{"digits-conv", true, digitsOf, "conv:s=4,stride=4,pad=none,sigma=auto", 1280},
	{"synthetic-bumps5-ntk", true, formula(5, 0, bumps), "ntk:depth=2", 4000},
	{"synthetic-bumps9-noisy-gauss", true, formula(9, 0.5, bumps), "fc:alpha=2,sigma=auto", 4000},
	{"synthetic-sine12-noisy-laplace", true, formula(12, 0.2, sine), "fc:sigma=auto", 4000},
	{"synthetic-ball16-laplace", true, formula(16, 0, ball), "fc:sigma=auto", 4000},
	{"fashion-coats-ntk", true, fashion("2", "4"), "ntk:depth=2", 4000},
	{"fashion-local", true, fashion(), "local:s=7,stride=7,pad=none,sigma=auto", 6400},
	{"cifar-vehicles-ntk", true, cifar("0", "1"), "ntk:depth=3", 4000},
	{"cifar-four-laplace", true, cifar("0", "1", "3", "5"), "fc:sigma=auto", 4000},
	{"table-protein-laplace", true, table("protein", 5000), "fc:sigma=auto", 4000},
	{"table-protein-gauss", true, table("protein", 5000), "fc:alpha=2,sigma=auto", 4000},
	{"table-power-ntk", true, table("power", 5000), "ntk:depth=3", 4000},
	{"table-naval-laplace", true, table("naval", 5000), "fc:sigma=auto", 4000},
	{"table-wine-gauss", true, table("wine", 1024), "fc:alpha=2,sigma=auto", 1024},
}

// fashionReference is NumPy's curve of fc:sigma=2550 on the first images of Fashion-MNIST, and all its test set.
// It has no ridge and no intercept, and so neither have its pilots.
var fashionReference = [2]known{
	{Sizes: []int{3000, 24000, 60000}, Error: []float64{0.250146, 0.186397, 0.161093}},
	{Sizes: []int{3000, 24000, 60000}, Error: []float64{0.1524, 0.1129, 0.0965}, ErrorRate: true},
}

// known is one measure of a task's error: on a test set of its own, and as pilots saw it.
type known struct {
	ErrorRate bool
	Sizes     []int
	Error     []float64
	Pilots    []pilot
}

// A pilot is the curve that [Measure] made from so many examples alone.
type pilot struct {
	Examples            int
	Sizes               []int
	Error, StdErr, Luck []float64
}

func (k task) file() string { return filepath.Join("testdata", "extrapolation", k.name+".json") }

// TestMeasureTasks makes those files of testdata/extrapolation that are missing.
func TestMeasureTasks(t *testing.T) {
	for _, k := range tasks {
		if _, err := os.Stat(k.file()); err == nil {
			continue
		}
		t.Run(k.name, func(t *testing.T) {
			text := need(json.Marshal(k.measure(t)))(t)
			if err := os.WriteFile(k.file(), append(text, '\n'), 0o600); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func need[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func (k task) measure(t *testing.T) []known {
	train, test, shape := k.source(t)
	student := need(kernel.ParseFor(k.spec, shape, linalg.FirstRows(train.X, 256)))(t)
	curves, examples := fashionReference, []int{125, 125, 125, 250, 250, 250, 500, 500, 1000, 2000}
	if k.far == 0 {
		examples = append(examples, 5000)
	} else {
		curves = k.farEnd(t, student, train, test)
	}
	measures := curves[:min(2, train.Y.RawMatrix().Cols)] // a numeric target has no error rate
	start := 0
	for _, n := range examples {
		if k.far > 0 && 2*n > k.far {
			break
		}
		if start+n > rowsOf(train.X) || n == 5000 {
			start = 0
		}
		rows := rand.New(rand.NewPCG(0, 0)).Perm(n)
		for i := range rows {
			rows[i] = start + i
		}
		start += n
		d := Data{X: subsample.Pick(train.X, rows), Y: subsample.Pick(train.Y, rows), Center: k.far > 0, LeaveOneOut: k.far > 0, OneHot: true}
		d.Gram = need(kernel.Gram(t.Context(), student, d.X))(t)
		top := 4 * n / 5
		o := Options{Sizes: []int{top / 16, top / 8, top / 4, top / 2, top}, Seed: 1}
		if d.LeaveOneOut && n > 1000 {
			o.Trials = 4
		}
		for i := range measures {
			d.ErrorRate = measures[i].ErrorRate
			c := need(Measure(t.Context(), student, d, o))(t)
			measures[i].Pilots = append(measures[i].Pilots,
				pilot{n, c.Sizes, rounded(c.Error), rounded(c.StdErr), rounded(c.sample.testSetError)})
		}
	}
	return measures
}

// farEnd measures both errors at five octaves.
func (k task) farEnd(t *testing.T, student kernel.Kernel, train, test Data) (curves [2]known) {
	x := linalg.FirstRows(train.X, k.far)
	gram, cross := need(kernel.Gram(t.Context(), student, x))(t), need(kernel.Cross(t.Context(), student, x, test.X))(t)
	for p := k.far / 16; p <= k.far; p *= 2 {
		y, means := choices{center: true}.centered(linalg.FirstRows(train.Y, p))
		settings := regress.Settings{LeaveOneOut: true, SharedRidge: true, Gram: gram.SliceSym(0, p)}
		fit := need(regress.FitWith(t.Context(), student, linalg.FirstRows(x, p), y, settings))(t)
		predicted := linalg.Product(linalg.FirstRows(cross, p).T(), fit.Weights)
		predicted.Apply(func(_, j int, v float64) float64 { return v + means[j] }, predicted)
		for i := range curves {
			c, sum := &curves[i], 0.0
			c.ErrorRate = i == 1
			for j := range rowsOf(test.Y) {
				sum += Data{ErrorRate: c.ErrorRate}.loss(predicted.RawRowView(j), test.Y.RawRowView(j))
			}
			c.Sizes, c.Error = append(c.Sizes, p), rounded(append(c.Error, sum/float64(rowsOf(test.Y))))
		}
	}
	return curves
}

func rounded(values []float64) []float64 {
	values = slices.Clone(values)
	for i, v := range values {
		values[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64)
	}
	return values
}

type source = func(t *testing.T) (train, test Data, shape kernel.Shape)

func oneHot(train, test *dataset.Set) (Data, Data, kernel.Shape) {
	classes := train.Classes()
	return Data{X: train.X, Y: train.OneHot(classes)}, Data{X: test.X, Y: test.OneHot(classes)}, train.Shape
}

func digitsOf(*testing.T) (train, test Data, shape kernel.Shape) {
	s := dataset.Digits()
	s = s.Subset(rand.New(rand.NewPCG(1, 1)).Perm(s.Len())) // the file goes writer by writer
	return oneHot(s.Slice(0, 1280), s.Slice(1280, s.Len()))
}

func fashion(classes ...string) source { return images("CONVSPECTRA_FASHION", classes) }
func cifar(classes ...string) source   { return images("CONVSPECTRA_CIFAR", classes) }

func images(variable string, classes []string) source {
	return func(t *testing.T) (train, test Data, shape kernel.Shape) {
		dir := os.Getenv(variable)
		if dir == "" {
			t.Skipf("%s does not name a folder of images", variable)
		}
		read := func(split dataset.Split, rows int) *dataset.Set {
			return need(dataset.Read(dir, dataset.Options{Classify: true, Classes: classes, Split: split, Rows: rows}))(t)
		}
		testRows := 2000
		if classes == nil {
			testRows = 4000
		}
		return oneHot(read(dataset.Train, 8000), read(dataset.Test, testRows))
	}
}

// table reads NAME.csv from the folder CONVSPECTRA_TABLES: a regression set of the UCI repository, shuffled, with its target last.
// It keeps one of each repeated input, and standardizes.
func table(name string, trainRows int) source {
	return func(t *testing.T) (train, test Data, shape kernel.Shape) {
		dir := os.Getenv("CONVSPECTRA_TABLES")
		if dir == "" {
			t.Skip("CONVSPECTRA_TABLES does not name a folder of tables")
		}
		s := need(dataset.Read(filepath.Join(dir, name+".csv"), dataset.Options{}))(t)
		var rows []int
		for _, copies := range repeats.InRows(s.X) {
			rows = append(rows, copies[0])
		}
		s = s.Subset(rows[:min(len(rows), trainRows+4000)])
		s.X = need(dataset.NewScaler(s.X, 0))(t).Apply(s.X)
		first, rest := s.Slice(0, trainRows), s.Slice(trainRows, s.Len())
		return Data{X: first.X, Y: first.Y}, Data{X: rest.X, Y: rest.Y}, kernel.Shape{}
	}
}

// formula draws points of the cube [-1, 1]^dim, with Gaussian noise of that deviation on all their targets.
func formula(dim int, noise float64, target func(x []float64) []float64) source {
	return func(*testing.T) (train, test Data, shape kernel.Shape) {
		rng := rand.New(rand.NewPCG(uint64(dim), 1))
		draw := func(n int) Data {
			x := mat.NewDense(n, dim, nil)
			x.Apply(func(int, int, float64) float64 { return 2*rng.Float64() - 1 }, x)
			var y []float64
			for i := range n {
				for _, v := range target(x.RawRowView(i)) {
					y = append(y, v+noise*rng.NormFloat64())
				}
			}
			return Data{X: x, Y: mat.NewDense(n, len(y)/n, y)}
		}
		return draw(6000), draw(4000), kernel.Shape{}
	}
}

func sine(x []float64) []float64 {
	return []float64{math.Sin(2 * floats.Sum(x) / math.Sqrt(float64(len(x))))}
}

func bumps(x []float64) []float64 {
	return []float64{math.Abs(x[0]) + x[1]*x[2] + math.Exp(-4*x[3]*x[3]) - 1}
}

// ball has two classes of about one size: the points near the centre, and the others.
func ball(x []float64) []float64 {
	if floats.Dot(x, x) < float64(len(x))/3 {
		return []float64{1, 0}
	}
	return []float64{0, 1}
}
