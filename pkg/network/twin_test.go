package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/kernel"
)

var (
	activations = []string{"relu", "leaky(0.3)", "abs", "erf", "gelu", "sin", "tanh", "sigmoid", "softplus", "silu"}
	nonlinear   = regexp.MustCompile(`relu|leaky|abs|erf|gelu|sin|tanh|sigmoid|softplus|silu|norm`)
)

// A writer writes random specs, not all of which fit their input.
type writer struct{ *rand.Rand }

func (w writer) oneOf(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w writer) windows() string {
	return fmt.Sprintf("%d,stride=%s,pad=%s", 1+w.IntN(3), w.oneOf("1", "1", "2"), w.oneOf("zero", "circular", "none"))
}

func (w writer) scales() string {
	return fmt.Sprintf("w=%s,b=%s", w.oneOf("0.8", "1", "1.4"), w.oneOf("0", "0.5"))
}

func (w writer) weights(spatial bool) string {
	if kind := w.oneOf("dense", "conv", "conv", "local"); spatial && kind != "dense" {
		return fmt.Sprintf("%s(%s,%s)", kind, w.windows(), w.scales())
	}
	return "dense(" + w.scales() + ")"
}

// block takes a Gaussian signal to another.
func (w writer) block(spatial bool) string {
	plain := w.oneOf(activations...) + " " + w.weights(spatial)
	choices := []string{plain, "norm " + plain, "res[" + plain + "]", "sum[" + plain + " | " + w.weights(spatial) + "]"}
	if pool := "pool(" + w.windows() + ")"; spatial {
		choices = append(choices, pool+" "+plain, strings.Replace(plain, " ", " "+pool+" ", 1))
	}
	return w.oneOf(choices...)
}

// network returns a valid description, with three inputs of its shape.
func (w writer) network(t *testing.T) (Finite, *mat.Dense) {
	spatial, shape := w.IntN(6) > 0, kernel.Shape{Width: 3 + w.IntN(4), Channels: 2}
	if w.IntN(2) == 0 {
		shape.Height, shape.Width = 2+w.IntN(2), 3
	}
	x := normal(w.Uint64(), 3, max(shape.Height, 1)*shape.Width*shape.Channels)
	// Independent inputs would leave little to see off the diagonal.
	x.Apply(func(i, j int, v float64) float64 { return v + float64(i%2)*x.At(0, j) }, x)
	for {
		parts := []string{w.weights(spatial), w.block(spatial), w.oneOf("", "norm", w.oneOf(activations...))}
		if spatial {
			parts = append(parts, w.oneOf("flatten", "gap", "pixel"))
		}
		parts = append(parts, w.oneOf("", w.weights(false), w.weights(false), w.block(false)))
		net := Finite{Layers: parse(t, strings.Join(parts, " ")), Shape: shape}
		if _, err := kernel.Resolve(net.Limit(), x.RawMatrix().Cols); err == nil {
			return net, x
		}
	}
}

// sample returns the GPKs and the NTKs of the networks with the seeds from lo up to hi.
func sample(t *testing.T, net Finite, x *mat.Dense, lo, hi int) (draws [2][]*mat.Dense) {
	for seed := lo; seed < hi; seed++ {
		net.Seed = uint64(seed)
		gpk, ntk, err := net.Kernels(t.Context(), x, x)
		if err != nil {
			t.Fatalf("%v: %v", net, err)
		}
		draws[0], draws[1] = append(draws[0], gpk), append(draws[1], ntk)
	}
	return draws
}

// limits returns the GPK and the NTK at infinite width.
func limits(net Finite) [2]kernel.Network {
	return [2]kernel.Network{{Layers: net.Layers, Shape: net.Shape}, {Layers: net.Layers, Tangent: true, Shape: net.Shape}}
}

// enough draws networks until every standard error is 2% of its entry's scale, or 1024 of them.
func enough(t *testing.T, net Finite, x *mat.Dense) (draws [2][]*mat.Dense) {
	const batch = 32
	want := [2]mat.Symmetric{gram(t, limits(net)[0], x), gram(t, limits(net)[1], x)}
	for n, noisy := 0, true; noisy && n < 1024; n += batch {
		noisy = false
		for i, more := range sample(t, net, x, n, n+batch) {
			draws[i] = append(draws[i], more...)
			noisy = noisy || slices.ContainsFunc(estimates(want[i], draws[i]), func(e estimate) bool { return e.stderr > 0.02 })
		}
	}
	return draws
}

// bias allows for each nonlinear layer, which sees variances that fluctuate by 2/width in the
// mean square. It also covers rounding, for a kernel that is exact at any width.
func bias(net Finite) float64 {
	return 2*float64(len(nonlinear.FindAllString(net.Layers.String(), -1)))/float64(net.Width) + 1e-9
}

// logError returns the mean logarithm of the draws' distances from the limit.
func logError(limit mat.Symmetric, draws []*mat.Dense) (mean float64) {
	var d mat.Dense
	for _, draw := range draws {
		d.Sub(draw, limit)
		mean += math.Log(mat.Norm(&d, 2)) / float64(len(draws))
	}
	return mean
}

func TestRandomNetworksApproachTheirLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	const narrow, wide = 16, 64
	w := writer{rand.New(rand.NewPCG(1, 0))}
	var drawn string
	var rates [2][]float64
	for range 40 {
		net, x := w.network(t)
		drawn += fmt.Sprintln(net)
		net.Width = narrow
		rough := sample(t, net, x, 0, 32)
		net.Width = wide
		for i, draws := range enough(t, net, x) {
			k := limits(net)[i]
			checkMean(t, k, x, draws, bias(net))
			want := gram(t, k, x)
			if before := logError(want, rough[i]); before > math.Log(1e-6) {
				rates[i] = append(rates[i], (logError(want, draws)-before)/math.Log(wide/narrow))
			}
		}
	}
	// The error of one network is of order 1/√width.
	for i, name := range []string{"GPK", "NTK"} {
		mean, deviation := stat.MeanStdDev(rates[i], nil)
		tol := 5*deviation/math.Sqrt(float64(len(rates[i]))) + 1.0/narrow
		if t.Logf("the %s's error falls as the power %.3f ± %.3f of the width", name, mean, tol); !(math.Abs(mean+0.5) <= tol && tol < 0.25) {
			t.Error("want the power −1/2")
		}
	}
	for _, word := range append([]string{
		"dense", "conv(3", "conv(2", "local", "pool", "stride=2", "pad=zero", "pad=circular", "pad=none", "b=", "w=",
		"norm", "res[", "sum[", "flatten", "gap", "pixel", "x3x2", "shape=5x2",
	}, activations...) {
		if !strings.Contains(drawn, word) {
			t.Errorf("no network has %q", word)
		}
	}
}

// The control: the same comparison tells a network from the limit of one that differs in a word.
func TestWrongLimitsAreSeen(t *testing.T) {
	const spec = "conv(3,pad=zero,b=0.5) res[relu conv(2)] erf gap dense"
	net, x := Finite{Width: 64, Layers: parse(t, spec)}, normal(1, 3, 3)
	draws := enough(t, net, x)
	off := func(k kernel.Network, draws []*mat.Dense) bool {
		return slices.ContainsFunc(estimates(gram(t, k, x), draws), func(e estimate) bool { return math.Abs(e.difference) > e.tolerance(bias(net)) })
	}
	if right := limits(net); off(right[0], draws[0]) || off(right[1], draws[1]) || !off(right[0], draws[1]) {
		t.Error("the networks must match their own limits, and the NTK must not pass for the GPK")
	}
	for _, edit := range [][2]string{{"pad=zero", "pad=circular"}, {"b=0.5", "b=0"}, {"conv(3", "local(3"}, {"res[", "1*["}, {"erf", "relu"}, {"gap", "flatten"}} {
		for i, k := range limits(Finite{Layers: parse(t, strings.Replace(spec, edit[0], edit[1], 1))}) {
			if !off(k, draws[i]) {
				t.Errorf("%v passes for the limit of %s", k, spec)
			}
		}
	}
}

// Without hidden weights the kernel is exact, so the two geometries must agree to rounding.
func TestWindowsLieAsInTheLimit(t *testing.T) {
	for _, shape := range []kernel.Shape{{Width: 5}, {Width: 6}, {Height: 5, Width: 4}} {
		x := normal(1, 2, max(shape.Height, 1)*shape.Width)
		for filter := 1; filter <= 13; filter++ {
			for stride := 1; stride <= 7; stride++ {
				for _, pad := range []string{"zero", "circular", "none"} {
					if pad == "none" && filter > shape.Width {
						continue
					}
					net := Finite{Width: 1, Shape: shape, Layers: parse(t, fmt.Sprintf("pool(%d,%d,%s) flatten dense", filter, stride, pad))}
					if !mat.EqualApprox(cross(t, net, x, x), gram(t, net.Limit(), x), 1e-13) {
						t.Errorf("%v differs from its limit", net)
					}
				}
			}
		}
	}
}
