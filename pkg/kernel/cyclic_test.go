package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// rolled returns x moved down and across, circularly.
func rolled(x []float64, s Shape, down, across int) (moved []float64) {
	for row := range s.rows() {
		for column := range s.Width {
			moved = append(moved, x[((row+down)%s.rows()*s.Width+(column+across)%s.Width)*s.Channels:][:s.Channels]...)
		}
	}
	return moved
}

func TestCyclicIsTheMeanOverTheShiftsOfBothInputs(t *testing.T) {
	specimens(120, func(rng *rand.Rand, s specimen) {
		n := s.shape.pixels()
		if n == 1 || n > 12 {
			return
		}
		x, k := s.inputs(rng, 3), Cyclic{Kernel: s.k, Shape: s.shape}
		all := mat.NewDense(3*n, s.shape.values(), nil)
		for i := range 3 * n {
			all.SetRow(i, rolled(x.RawRowView(i/n), s.shape, i%n/s.shape.Width, i%n))
		}
		plain, want := ok(Cross(t.Context(), s.k, all, all)), mat.NewDense(3, 3, nil)
		want.Apply(func(i, j int, _ float64) float64 {
			return mat.Sum(plain.Slice(i*n, (i+1)*n, j*n, (j+1)*n)) / float64(n*n)
		}, want)
		diagonal := ok(Diagonal(t.Context(), k, x))
		for name, d := range map[string]float64{
			"Gram": gap(ok(Gram(t.Context(), k, x)), want), "Cross": gap(ok(Cross(t.Context(), k, x, x)), want),
			"Eval": math.Abs(k.Eval(x.RawRowView(0), x.RawRowView(2)) - want.At(0, 2)), "Diagonal": math.Abs(diagonal[1] - want.At(1, 1)),
		} {
			if !(d <= 1e-12) {
				t.Errorf("%v: %s is off by %.1e", s, name, d)
			}
		}
		if back, err := Parse(fmt.Sprint(k), s.shape); err != nil || ok(Name(ok(Resolve(back, s.shape.values())))) != ok(Name(ok(Resolve(k, s.shape.values())))) {
			t.Errorf("%v comes back as %v, %v", k, back, err)
		}
	})
}

// The matrices have several blocks each way, and pass through a store.
func TestCyclicLocalIsConvolutional(t *testing.T) {
	x, local := uniform(rand.New(rand.NewPCG(1, 1)), 1100, 5), Local{Filter: 2}
	want, store := ok(Gram(t.Context(), Conv(local), x)), Store(t.TempDir(), nil)
	for _, option := range []Option{nil, store, store} {
		if d := gap(ok(Gram(t.Context(), Cyclic{Kernel: local}, x, option)), want); !(d <= 1e-14) {
			t.Errorf("off by %.1e", d)
		}
	}
	for i, v := range ok(Diagonal(t.Context(), Cyclic{Kernel: local}, x)) {
		if math.Abs(v-want.At(i, i)) > 1e-14 {
			t.Fatalf("Diagonal[%d] is %v, want %v", i, v, want.At(i, i))
		}
	}
}

func TestProductValues(t *testing.T) {
	x, ones := []float64{2, 3, 5, 7}, []float64{1, 1, 1, 1}
	for _, c := range []struct {
		spec  string
		shape Shape
		want  float64 // f(x)·f(ones)
	}{
		{"product:at=0:2", Shape{}, 10},
		{"product:at=0:1,shifts=all", Shape{}, 6 + 15 + 35 + 14},
		{"product:at=0:2,shifts=all", Shape{}, 10 + 21},
		{"product:at=1,shifts=all", Shape{Channels: 2}, 3 + 7},
		{"product:at=0:1,shifts=all", Shape{Height: 2, Width: 2}, 6 + 35},
	} {
		k := ok(Parse(c.spec, c.shape))
		if got := k.Eval(x, ones); math.Abs(got-c.want) > 1e-12 || !reflect.DeepEqual(k, ok(Parse(fmt.Sprint(k), c.shape))) {
			t.Errorf("%s on %v is %v, printed as %v; want %v", c.spec, c.shape, got, k, c.want)
		}
	}
}

func TestCyclicAndProductRefusals(t *testing.T) {
	for spec, phrase := range map[string]string{
		"product": "at is missing", "product:at=0:1:0": "coordinate 0 twice", "product:at=-1": "counted from 0", "product:at=6": "0 to 5",
		"product:at=a": "colons", "product:at=0/1": "colons", "product:at=0,shifts=2": "none, all",
		"cyclic": "cyclic[SPEC]", "cyclic[]": "between the brackets", "cyclic[fc": "between the brackets", "cyclic[cyclic[fc]]": "again",
		"cyclic[ntk]": "depth is missing", "cyclic[product:at=0]": "shifts=all", "cyclic[local:s=7]": "does not fit",
	} {
		k, err := Parse(spec, Shape{})
		if err == nil {
			_, err = Resolve(k, 6)
		}
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got the error %v, want one with %q", spec, err, phrase)
		}
	}
}
