package paper

import (
	"math"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
)

func TestDigitTasks(t *testing.T) {
	// The digits 0 to 9 occur 178, 182, 177, 183, 181, 182, 181, 179, 174 and 180 times.
	for i, want := range []float64{891 - 906, 901 - 896} {
		d, _, err := loadTask(figureS6Digits(Quick).Panels[i].Series[0].Task, "", Quick)
		if err != nil {
			t.Fatal(err)
		}
		if mat.Sum(d.Y) != want || mat.Max(d.X) != 1 {
			t.Errorf("panel %d: the targets sum to %v, want %v; the brightest pixel is %v", i, mat.Sum(d.Y), want, mat.Max(d.X))
		}
	}
}

func TestFigureS6NeedsCIFAR(t *testing.T) {
	for dir, phrase := range map[string]string{"": "no folder of CIFAR-10", t.TempDir(): "binary version"} {
		if err := Measure(t.Context(), Options{CIFAR: dir}, figureS6(Quick)); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("folder %q: got the error %v", dir, err)
		}
	}
}

// The expected errors at P = 512 were measured on a shuffled copy of CIFAR-10.
// The tolerance allows for a folder whose first images are other ones.
func TestFigureS6OnCIFAR(t *testing.T) {
	dir := os.Getenv("CONVSPECTRA_CIFAR")
	if dir == "" {
		t.Skip("CONVSPECTRA_CIFAR does not name a folder of CIFAR-10")
	}
	for i, want := range []float64{0.4403, 0.9618} { // for s = 8, from an independent implementation
		s := figureS6(Quick).Panels[i].Series[0]
		d, _, err := loadTask(s.Task, dir, Quick)
		if err != nil {
			t.Fatal(err)
		}
		c, err := curve.Measure(t.Context(), s.Student, d, curve.Options{Sizes: []int{512}})
		if err != nil {
			t.Fatal(err)
		}
		if !(math.Abs(c.Error[0]-want) <= 0.1) {
			t.Errorf("%s: got %v, want about %v", s.Task, c.Error[0], want)
		}
	}
}
