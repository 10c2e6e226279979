package dataset

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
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
