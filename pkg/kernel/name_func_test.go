package kernel

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/layer"
)

// ownType is a user's activation that has the String of the one inside it.
type ownType struct{ layer.Activation }

// clip is z between low and high, and constant outside.
type clip struct{ low, high float64 }

func (c clip) String() string       { return fmt.Sprintf("clip(%v,%v)", c.low, c.high) }
func (c clip) At(z float64) float64 { return min(max(z, c.low), c.high) }

func (c clip) Slope(z float64) float64 {
	if c.low < z && z < c.high {
		return 1
	}
	return 0
}

// meanSquare is that of c at a centred Gaussian with the deviation s, for low ≤ 0 ≤ high.
func (c clip) meanSquare(s float64) (sum float64) {
	for _, end := range []float64{-c.low, c.high} {
		u := end / s
		sum += s*s*(math.Erf(u/math.Sqrt2)/2-u*math.Exp(-u*u/2)/math.Sqrt(2*math.Pi)) + end*end*math.Erfc(u/math.Sqrt2)/2
	}
	return sum
}

func afterDense(f layer.Activation) Network {
	return Network{Layers: layer.Stack{layer.Dense{}, f}}
}

func TestActivationsThatDifferOnlyFarFromZero(t *testing.T) {
	store := Store(t.TempDir(), nil)
	for _, c := range []struct {
		clip
		input float64
	}{{clip{0, 64}, 100}, {clip{0, 128}, 100}, {clip{-2000, 2000}, 1000}, {clip{-3000, 2000}, 1000}} {
		x, want := mat.NewDense(1, 1, []float64{c.input}), c.meanSquare(c.input)
		for name, gram := range map[string]*mat.SymDense{
			"a Func":         ok(Gram(t.Context(), afterDense(layer.Func("clip", c.At, c.Slope)), x)),
			"a type, stored": ok(Gram(t.Context(), afterDense(c.clip), x, store)),
		} {
			if got := gram.At(0, 0); math.Abs(got-want) > 1e-3*want {
				t.Errorf("%v as %s: got %v, want %v", c.clip, name, got, want)
			}
		}
	}
}

func TestANarrowFeatureOfALinearActivationIsNotPassedOver(t *testing.T) {
	ledge := clip{1.02, 1.03} // between two of the points at which a table looks for symmetry
	f := layer.Func("ledge", func(z float64) float64 { return z + ledge.At(z) }, func(z float64) float64 { return 1 + ledge.Slope(z) })
	if _, err := Gram(t.Context(), afterDense(f), mat.NewDense(1, 1, []float64{1})); err == nil || !strings.Contains(err.Error(), "too narrow") {
		t.Errorf("got the error %v", err)
	}
}

func TestAFuncHasNoName(t *testing.T) {
	f := layer.Func("tanh", math.Tanh, layer.Tanh{}.Slope)
	deep := Network{Layers: layer.Stack{layer.Dense{}, layer.Repeat{N: 2, Layers: layer.Stack{layer.Res{layer.Sum{{f, layer.Dense{}}, {layer.Dense{}}}}}}}}
	for _, k := range []Kernel{afterDense(f), &deep, Local{Filter: 2, Constituent: deep}, ok(AsMultiDot(deep, 1))} {
		if name, err := Name(ok(Resolve(k, 4))); err == nil || !strings.Contains(err.Error(), "String method") {
			t.Errorf("%T has the name %q, with the error %v", k, name, err)
		}
	}
}
