package dataset

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func TestDigits(t *testing.T) {
	s := Digits()
	// Counts and the sum of the pixels, by NumPy.
	var counts []float64
	for j, y := 0, s.OneHot(s.Classes()); j < 10; j++ {
		counts = append(counts, mat.Sum(y.ColView(j)))
	}
	if want := []float64{178, 182, 177, 183, 181, 182, 181, 179, 174, 180}; !slices.Equal(counts, want) || mat.Sum(s.X) != 561718 || s.Shape.String() != "8x8x1" {
		t.Errorf("got the counts %v, the sum %v and the shape %v", counts, mat.Sum(s.X), s.Shape)
	}
	wantNote(t, s, "")

	pair, err := s.Select("3", "8")
	if err != nil {
		t.Fatal(err)
	}
	if read := mustRead(t, "digits", Options{Classes: []string{"8", "3"}, Offset: 2, Rows: 5}); pair.Len() != 183+174 || !mat.Equal(read.X, pair.Slice(2, 7).X) {
		t.Errorf("Select kept %d digits, or others than Read", pair.Len())
	}
	if _, err := s.Select("10"); !errors.As(err, new(*ReadError)) {
		t.Errorf("got the error %v for a class that is not there, want a ReadError", err)
	}
}

func TestScaler(t *testing.T) {
	x := mat.NewDense(2, 4, []float64{1, 0.1, 1, 0.1, 5, 0.1, 5, 0.1})
	for _, channels := range []int{0, 2} {
		s, err := NewScaler(x, channels)
		if err != nil {
			t.Fatal(err)
		}
		wantMatrix(t, s.Apply(mat.NewDense(1, 4, []float64{7, 0.1, 2, 0.1})), 4, 2, 0, -0.5, 0)
	}
	// One channel pools the columns; neither a large offset nor a large scale loses the variance.
	for _, pair := range [][]float64{{1e15, 1e15 + 2}, {-1e300, 1e300}, {0, 1e-300}} {
		x := mat.NewDense(1, 2, pair)
		s, err := NewScaler(x, 1)
		if err != nil {
			t.Fatal(err)
		}
		wantMatrix(t, s.Apply(x), 2, -1, 1)
	}
	if _, err := NewScaler(x, 3); err == nil {
		t.Error("4 columns passed as pixels of 3 channels")
	}
	x.Set(1, 2, math.NaN())
	if _, err := NewScaler(x, 0); err == nil || !strings.Contains(err.Error(), "row 2") {
		t.Errorf("got the error %v for a NaN in row 2", err)
	}
}

func TestScalerTellsRoundingFromSignal(t *testing.T) {
	const n = 1000
	next := func(v float64, i int) float64 { return math.Float64frombits(math.Float64bits(v) + uint64(i%3)) }
	for name, c := range map[string]struct {
		value  func(i int) float64
		signal bool
	}{
		"rounded":               {func(i int) float64 { return next(0.3, i) }, false},
		"rounded and negative":  {func(i int) float64 { return next(-1000.1, i) }, false},
		"rounded and tiny":      {func(i int) float64 { return next(1e-20, i) }, false},
		"rounded and huge":      {func(i int) float64 { return next(6e23, i) }, false},
		"saved with 15 digits":  {func(i int) float64 { return []float64{1, 0.999999999999999, 1.00000000000001}[i%3] }, false},
		"tiny":                  {func(i int) float64 { return 1e-20 * float64(i) }, true},
		"a large offset":        {func(i int) float64 { return 1e12 + float64(i)/n }, true},
		"whole, a large offset": {func(i int) float64 { return 1e15 + float64(i%2) }, true},
	} {
		// The channel lies beside another, in two pixels.
		x := mat.NewDense(n/2, 4, nil)
		for i := range n {
			x.Set(i/2, i%2*2, float64(i))
			x.Set(i/2, i%2*2+1, c.value(i))
		}
		for _, channels := range []int{2, 0} {
			if channels == 0 {
				x = mat.NewDense(n, 2, x.RawMatrix().Data)
			}
			s, err := NewScaler(x, channels)
			if err != nil {
				t.Fatal(err)
			}
			deviation := stat.PopStdDev(mat.Col(nil, 1, mat.NewDense(n, 2, s.Apply(x).RawMatrix().Data)), nil)
			if c.signal && math.Abs(deviation-1) > 1e-9 || !c.signal && deviation > 0x1p-25 {
				t.Errorf("%s, %d channels: the standard deviation became %g", name, channels, deviation)
			}
		}
	}
}

func TestPanicsNameTheRange(t *testing.T) {
	s := &Set{X: mat.NewDense(300, 1, nil)}
	for phrase, call := range map[string]func(){
		"Slice(0, 1200) is empty or out of range, in a set of 300 examples": func() { s.Slice(0, 1200) },
		"Slice(-1, 2)": func() { s.Slice(-1, 2) },
		"Slice(5, 5)":  func() { s.Slice(5, 5) },
		"rows from 7 to 300, and the set has the rows 0 to 299": func() { s.Subset([]int{300, 7}) },
		"no rows": func() { s.Subset(nil) },
	} {
		func() {
			defer func() {
				if got, _ := recover().(string); !strings.Contains(got, phrase) {
					t.Errorf("got the panic %q, want %q", got, phrase)
				}
			}()
			call()
		}()
	}
}
