package curve

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// The reference was simulated with NumPy on 100 training sets, and predicted there
// from the same formula on a fixed contour.
func TestNoiseAndTimeMeetTheReference(t *testing.T) {
	var cases []struct {
		Teacher, Student string
		Dim, P           int
		Noise            float64
		Rows             []struct{ Ridge, Time, Error, Stderr, Predicted float64 }
	}
	data, err := os.ReadFile("testdata/noise.json")
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		teacher, errTeacher := kernel.Parse(c.Teacher, kernel.Shape{})
		if d := float64(c.Dim); c.Teacher == "harmonic:k=2" {
			teacher, errTeacher = kernel.DotFunc(func(t float64) float64 { return (d*t*t - 1) / (d - 1) }), nil
		}
		student, err := kernel.Parse(c.Student, kernel.Shape{})
		if errTeacher != nil || err != nil {
			t.Error(errTeacher, err)
			continue
		}
		domain, o := dataset.Sphere{Dim: c.Dim}, Options{Sizes: []int{c.P}, Noise: c.Noise, Seed: 1, Trials: 4}
		theory, err := NewTheory(t.Context(), teacher, student, domain, o)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range c.Rows {
			o.Ridge.Lambda, o.Time = row.Ridge, row.Time
			predicted, err := theory.Errors(t.Context(), o)
			if err != nil {
				t.Fatal(err)
			}
			if math.Abs(predicted[0]/row.Predicted-1) > 1e-3 {
				t.Errorf("%s, %+v: predicted %v", c.Student, row, predicted[0])
			}
			measured, err := Simulate(t.Context(), teacher, student, domain, o)
			if err != nil {
				t.Fatal(err)
			}
			if math.Abs(measured.Error[0]-row.Error) > min(0.05*row.Error, 4*math.Hypot(measured.StdErr[0], row.Stderr)) {
				t.Errorf("%s, %+v: measured %v ± %v", c.Student, row, measured.Error[0], measured.StdErr[0])
			}
		}
	}
}
