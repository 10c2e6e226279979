package spectrum

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestPointersHaveTheSpectraOfTheirValues(t *testing.T) {
	net, conv := kernel.CNTK{Depth: 2, Filter: 2, Head: kernel.GAP}, kernel.Conv{Filter: 2, Constituent: kernel.Laplace{Alpha: 2}}
	product := kernel.Factorizable{kernel.NTK{Depth: 2}, kernel.PowerLaw{Nu: 2}}
	for _, pair := range [][2]kernel.Kernel{
		{&net, net},
		{&conv, conv},
		{kernel.Conv{Filter: 2, Constituent: &kernel.Laplace{Alpha: 2}}, conv},
		{&kernel.Factorizable{&kernel.NTK{Depth: 2}, &kernel.PowerLaw{Nu: 2}}, product},
	} {
		if got, want := multisphereOf(t, pair[0], 3, 4, []int{2, 1}), multisphereOf(t, pair[1], 3, 4, []int{2, 1}); !reflect.DeepEqual(got, want) {
			t.Errorf("%T: got %v, want %v", pair[0], got, want)
		}
	}
	got := torusOf(t, &kernel.Conv{Filter: 2, Constituent: &kernel.Chordal{}}, []int{1000, 1, 0})
	if want := torusOf(t, kernel.Conv{Filter: 2, Constituent: kernel.Chordal{}}, []int{1000, 1, 0}); !reflect.DeepEqual(got, want) {
		t.Errorf("on the torus: got %v, want %v", got, want)
	}
}

// tripled inherits every method of the Laplacian but Eval.
type tripled struct{ kernel.Laplace }

func (k tripled) Eval(x, y []float64) float64 { return 3 * k.Laplace.Eval(x, y) }

func TestAWrapperHasItsOwnSpectrum(t *testing.T) {
	want := sphereOf(t, kernel.Laplace{}, 3, 2)[0].Value
	requireHonest(t, "alone", sphereOf(t, tripled{}, 3, 2)[0], 3*want, 1e-15, 1e-9)
	requireHonest(t, "as a factor, through At", multisphereOf(t, kernel.Factorizable{tripled{}}, 3, 1, []int{2})[0], want, 1e-15, 1e-9)
}

// poisson is Poisson's kernel, on a circle of circumference 1. Its Fourier
// coefficients are r^|n|.
type poisson struct{ r float64 }

func (k poisson) Eval(x, y []float64) float64 {
	return (1 - k.r*k.r) / (1 - 2*k.r*math.Cos(2*math.Pi*(x[0]-y[0])) + k.r*k.r)
}
func (poisson) Dims() (dim, cutoff int)       { return 1, math.MaxInt }
func (k poisson) Coefficient(n []int) float64 { return math.Pow(k.r, math.Abs(float64(n[0]))) }

func TestUsersTypesOnTheTorus(t *testing.T) {
	k := kernel.Conv{Constituent: poisson{0.5}, Filter: 1}
	// Sampling would lose this eigenvalue in rounding.
	requireHonest(t, "far out", torusOf(t, k, []int{0, 200, 0})[0], 0x1p-200/3, 0, 1e-14)

	// The trace is the mean of K(x, x), which a regular grid gives to 2⁻³².
	var trace float64
	for i := range 32 {
		x := []float64{0, float64(i) / 32}
		trace += k.Eval(x, x) / 32
	}
	if got := torusModesOf(t, k, k, 2).Trace(); math.Abs(got-trace) > 1e-8 {
		t.Errorf("the eigenvalues sum to %v, and the trace is %v", got, trace)
	}

	for width, phrase := range map[int]string{0: "filter size", 2: "1 variables", 4: "does not fit"} {
		if _, err := Torus(t.Context(), kernel.Conv{Constituent: poisson{0.5}, Filter: width}, [][]int{{1, 0, 0}}); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("patches of %d: got %v, want %q", width, err, phrase)
		}
	}
}

// harmonic is Poisson's kernel on a sphere, whose eigenvalues are r^k.
type harmonic struct{ r float64 }

func (k harmonic) Eval(x, y []float64) float64 {
	var squared float64
	for i := range x {
		squared += (k.r*x[i] - y[i]) * (k.r*x[i] - y[i])
	}
	return (1 - k.r*k.r) / math.Pow(squared, float64(len(x))/2)
}

func (k harmonic) SphereEigenvalue(_, degree int) (value, bound float64) {
	value = math.Pow(k.r, float64(degree))
	return value, 4 * epsilon * value
}

func (k harmonic) Validate(int) error {
	if k.r >= 1 {
		return errors.New("r must be below 1")
	}
	return nil
}

func TestUsersTypesOnTheSphere(t *testing.T) {
	k := harmonic{0.5}
	requireHonest(t, "by quadrature", sphereOf(t, kernel.Func(k.Eval), 3, 4)[0], sphereOf(t, k, 3, 4)[0].Value, 0, 1e-9)
	requireHonest(t, "in patches", multisphereOf(t, kernel.Local{Constituent: k, Filter: 1}, 3, 5, []int{0, 300})[0], 0x1p-300/5, 0, 1e-14)
	if _, err := Sphere(t.Context(), harmonic{2}, 3, []int{1}); err == nil || !strings.Contains(err.Error(), "below 1") {
		t.Errorf("an invalid kernel gave the error %v", err)
	}
}
