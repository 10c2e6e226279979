package sphere_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/sphere"
)

func harmonics(t *testing.T, zeta int, x mat.Matrix, k ...int) *mat.Dense {
	t.Helper()
	y, err := sphere.Harmonics(zeta, x, k...)
	if err != nil {
		t.Fatal(err)
	}
	return y
}

func TestHarmonicsOrderAndSigns(t *testing.T) {
	const x, y, z = 2.0 / 7, -3.0 / 7, 6.0 / 7
	r3, r5, r15 := math.Sqrt(3), math.Sqrt(5), math.Sqrt(15)
	for _, c := range []struct {
		zeta        int
		k           []int
		point, want []float64
	}{
		{3, []int{0}, []float64{x, y, z}, []float64{1}},
		{3, []int{1}, []float64{x, y, z}, []float64{r3 * z, r3 * x, r3 * y}},
		{3, []int{2}, []float64{x, y, z}, []float64{r5 * (3*z*z - 1) / 2, r15 * x * z, r15 * y * z, r15 * (x*x - y*y) / 2, r15 * x * y}},
		{2, []int{1, 1}, []float64{0.6, 0.8, 0, 1}, []float64{0, 1.2, 0, 1.6}},
	} {
		got := harmonics(t, c.zeta, mat.NewDense(1, len(c.point), c.point), c.k...).RawRowView(0)
		if !floats.EqualApprox(got, c.want, 2e-15) {
			t.Errorf("ζ=%d, k=%v: got %v, want %v", c.zeta, c.k, got, c.want)
		}
	}
}

func TestHarmonicsAreOrthonormalOnGrid(t *testing.T) {
	for _, c := range []struct{ zeta, pixels, degree int }{{2, 1, 9}, {3, 1, 8}, {4, 1, 4}, {6, 1, 2}, {2, 3, 3}, {3, 2, 2}} {
		points, weight, err := sphere.Grid(c.zeta, c.pixels, 2*c.degree)
		if err != nil {
			t.Fatal(err)
		}
		var columns [][]float64
		for k := range sphere.Indices(c.pixels, c.degree) {
			y := harmonics(t, c.zeta, points, k...)
			for j := range y.RawMatrix().Cols {
				columns = append(columns, mat.Col(nil, j, y))
			}
		}
		weighted := make([]float64, len(weight))
		for i, a := range columns {
			floats.MulTo(weighted, weight, a)
			for j, b := range columns {
				want := 0.0
				if i == j {
					want = 1
				}
				if got := floats.Dot(weighted, b); !within(got, want, 1e-13) {
					t.Fatalf("%+v: harmonics %d and %d have inner product %v", c, i, j, got)
				}
			}
		}
	}
}

func TestAdditionTheorem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		zeta int
		k    []int
	}{
		{2, []int{1500}}, {3, []int{1500}}, {4, []int{60}}, {10, []int{5}}, {200, []int{2}}, {3072, []int{1}},
		{3, []int{4, 0, 3}}, {5, []int{2, 3}},
	} {
		x := uniform(rng, 4, c.zeta, len(c.k))
		// The poles, where the angles are undefined, are points too.
		clear(x.RawRowView(0)[:c.zeta])
		x.Set(0, c.zeta-1, -1)
		y := harmonics(t, c.zeta, x, c.k...)
		for i := range 4 {
			for j := range i + 1 {
				dots := make([]float64, len(c.k))
				for p := range dots {
					dots[p] = 1
					if i != j {
						dots[p] = floats.Dot(x.RawRowView(i)[p*c.zeta:][:c.zeta], x.RawRowView(j)[p*c.zeta:][:c.zeta])
					}
				}
				got := floats.Dot(y.RawRowView(i), y.RawRowView(j)) / sphere.Count(c.zeta, c.k...)
				// A rounded pole or cosine moves Q_k by up to k²·ε, and each
				// channel adds a factor to the harmonics.
				tol := 1e-14 + 2e-16*float64(c.k[0]*c.k[0]+c.zeta)
				if want := sphere.MultiGegenbauer(c.zeta, c.k, dots); !within(got, want, tol) {
					t.Errorf("%+v, rows %d and %d: got %v, want %v", c, i, j, got, want)
				}
			}
		}
	}
}

func TestGridIsExactUpToItsDegree(t *testing.T) {
	sixthMoment := func(degree, channel int) (sum float64) {
		points, weight, err := sphere.Grid(4, 1, degree)
		if err != nil {
			t.Fatal(err)
		}
		for i, w := range weight {
			sum += w * math.Pow(points.At(i, channel), 6)
		}
		return sum
	}
	const want = 1.0 * 3 * 5 / (4 * 6 * 8)
	for channel := range 4 {
		if got := sixthMoment(6, channel); !within(got, want, 1e-15) {
			t.Errorf("channel %d: E[x⁶] = %v, want %v", channel, got, want)
		}
		if got := sixthMoment(5, channel); within(got, want, 1e-4) {
			t.Errorf("channel %d: a grid of degree 5 is finer than it need be", channel)
		}
	}
}

func TestRefusals(t *testing.T) {
	row := func(v ...float64) *mat.Dense { return mat.NewDense(1, len(v), v) }
	basis := func(zeta int, x mat.Matrix, k ...int) error {
		_, err := sphere.Harmonics(zeta, x, k...)
		return err
	}
	grid := func(zeta, pixels, degree int) error {
		_, _, err := sphere.Grid(zeta, pixels, degree)
		return err
	}
	wide := uniform(rand.New(rand.NewPCG(1, 2)), 1, 3072, 1)
	for want, err := range map[string]error{
		"zeta is 1":                     basis(1, row(1), 0),
		"degree -1":                     basis(2, row(1, 0), -1),
		"a degree for each pixel":       basis(2, row(1, 0)),
		"up to degree 1500":             basis(2, row(1, 0), 1501),
		"no points":                     basis(2, &mat.Dense{}, 1),
		"3 values are not 1 pixels":     basis(2, row(1, 0, 0), 1),
		"pixel 2 of row 1 has length 0": basis(2, row(1, 0, 0, 0), 1, 1),
		"column 2":                      basis(2, row(1, math.NaN()), 1),
		"a table of 3.":                 basis(3072, wide, 4),
		"a table of +Inf":               basis(3072, wide, 300),
		"degree -4":                     grid(3, 1, -4),
		"at least 1 pixel":              grid(3, 0, 4),
		"a grid of 2.":                  grid(3, 9, 10),
		"a grid of +Inf":                grid(3072, 9, 10),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
