package spectrum

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func onShape(spec string, shape kernel.Shape) kernel.Kernel { return must(kernel.Parse(spec, shape)) }

func pixelsOf(s kernel.Shape) int { return max(s.Height, 1) * s.Width }

// corners returns all the points of a hypercube. Bit i of a row's number is set where pixel i is −1.
func corners(d int) *mat.Dense {
	x := mat.NewDense(1<<d, d, nil)
	x.Apply(func(row, i int, _ float64) float64 { return float64(1 - 2*(row>>i&1)) }, x)
	return x
}

func subsetIndex(mask, d int) Index {
	entries := make([]int, d)
	for i := range entries {
		entries[i] = mask >> i & 1
	}
	return IndexOf(entries...)
}

// operator returns a kernel's Gram matrix on all the corners, over their number.
func operator(t *testing.T, k kernel.Kernel, d int) *mat.SymDense {
	gram := must(kernel.Gram(t.Context(), must(dataset.KernelOn(k, dataset.Hypercube(d))), corners(d)))
	gram.ScaleSym(1/float64(int(1)<<d), gram)
	return gram
}

func TestHypercubeAgainstTheSumOverAllPoints(t *testing.T) {
	signal, image := kernel.Shape{Width: 8}, kernel.Shape{Height: 3, Width: 3}
	squared := kernel.Func(func(x, y []float64) float64 { return math.Exp(x[0]*y[0]/2 + x[3]*y[3]*x[4]*y[4] + floats.Dot(x, y)/8) })
	cases := map[kernel.Shape][]kernel.Kernel{signal: {squared, kernel.Factorizable{kernel.Step{}, nil, kernel.NTK{Depth: 2}}, kernel.BiasNTK{}}}
	for _, spec := range []string{
		"ntk:depth=3", "gpk:depth=1", "fc:sigma=3", "fc:sigma=2,alpha=2", "ntk[dense(b=0.3) tanh dense res[relu dense] dense(b=1)]",
		"local:s=3,sigma=2", "local:s=2,stride=2,pad=none", "harmonic:k=1:0:1",
		"cntk:depth=3,head=trace", "cgpk:depth=2,first=3,pad=zero,head=trace", "cntk:depth=2,q=2",
		"ntk[2*[conv(3,b=0.2) relu] flatten dense(b=0.5) dense(w=2)]",
		"gpk[conv(3,stride=2,b=0.2) erf conv(2,pad=none,w=2) abs flatten dense(b=0.5)]",
		"ntk[conv(2,pad=circular,stride=2,b=1) gelu local(2) norm leaky(0.2) flatten dense relu dense]",
		"ntk[dense(b=0.1) 2*[res[relu conv(3,w=1.4)]] flatten dense]",
		"ntk[dense 2*[res[relu conv(2,pad=circular)]] pixel dense]", "ntk[conv(3,b=1) flatten dense]",
	} {
		cases[signal], cases[image] = append(cases[signal], onShape(spec, signal)), append(cases[image], onShape(spec, image))
	}
	for shape, kernels := range cases {
		d := pixelsOf(shape)
		x := corners(d)
		var indices []Index
		for mask := range 1 << d {
			indices = append(indices, subsetIndex(mask, d))
		}
		for _, k := range kernels {
			got, err := Of(t.Context(), k, dataset.Hypercube(d), indices...)
			if err != nil {
				t.Errorf("%v on %v: %v", k, shape, err)
				continue
			}
			const from = 37 // any point will do
			row := must(kernel.Cross(t.Context(), must(kernel.OnPixels(k, d, 1)), x.Slice(from, from+1, 0, d), x)).RawRowView(0)
			for mask, e := range got {
				var want float64
				for point, value := range row {
					want += value * float64(1-2*(bits.OnesCount(uint((point^from)&mask))%2)) / float64(len(row))
				}
				if size := row[from]; math.Abs(e.Value-want) > 1e-10*size || e.Error > 1e-9*size || e.Multiplicity.Int64() != 1 {
					t.Errorf("%v on %v at %s: got %+v, want %g", k, shape, indices[mask], e, want)
					break
				}
			}
		}
	}
}

// The Gaussian kernel is a product over the pixels, so its eigenvalues have a closed form.
func TestFullyConnectedInHighDimension(t *testing.T) {
	for _, d := range []int{31, 1000, 4000} {
		k, flip := kernel.Laplace{Sigma: math.Sqrt(float64(d)), Alpha: 2}, math.Expm1(-4/float64(d))
		for _, degree := range []int{0, 1, 2, 3, 8, 16, d - 1, d} {
			e := must(Multisphere(t.Context(), k, 1, d, [][]int{slices.Repeat([]int{1}, degree)}))[0]
			want := math.Exp(float64(d-degree)*math.Log1p(flip/2)) * math.Pow(-flip/2, float64(degree))
			if math.Abs(e.Value-want) > e.Error || degree <= 3 && e.Error > 1e-6*want {
				t.Errorf("d = %d, degree %d: got %g ± %g, want %g", d, degree, e.Value, e.Error, want)
			}
		}
	}
}

// With zero padding the field of 21 pixels is cut in 20 ways. Far from the edges it is as with circular padding.
func TestWideFieldsOnALongSignal(t *testing.T) {
	domain, middle := dataset.Hypercube(101), Index(strings.Repeat("0:", 50)+"1:0:1")
	cut := must(Of(t.Context(), onShape("ntk[4*[conv(6,w=1.4) relu] flatten dense]", kernel.Shape{}), domain, middle))[0]
	round := must(Of(t.Context(), onShape("ntk[4*[conv(6,w=1.4,pad=circular) relu] flatten dense]", kernel.Shape{}), domain, middle))[0]
	if !(round.Value > 1e6*round.Error) || math.Abs(cut.Value-round.Value) > cut.Error+round.Error {
		t.Errorf("got %v with zero padding, and %v with circular", cut, round)
	}
}

// wantModes holds a whole spectrum against the eigenvectors of the Gram matrix on all the points.
// The sums have steps at many sizes of eigenvalue, so they see any power that lies along the wrong ones.
func wantModes(t *testing.T, teacher, student kernel.Kernel, d int) {
	t.Helper()
	modes, err := ModesFor(t.Context(), teacher, student, dataset.Hypercube(d), Fit{Samples: 10})
	if err != nil {
		t.Errorf("%v for %v: %v", student, teacher, err)
		return
	}
	wantModesOf(t, fmt.Sprint(student, " for ", teacher), modes, operator(t, teacher, d), operator(t, student, d))
}

func wantModesOf(t *testing.T, name string, modes Modes, teacher, student *mat.SymDense) {
	t.Helper()
	values, vectors, err := linalg.Eigen(student)
	if err != nil {
		t.Fatal(err)
	}
	powers := linalg.QuadraticForms(teacher, vectors)
	for theta := values[0]; theta > 1e-5*values[0]; theta /= 3 {
		var got, want [2]float64
		for _, m := range modes.List {
			learnt := m.Multiplicity * m.Eigenvalue / (m.Eigenvalue + theta)
			got[0], got[1] = got[0]+learnt, got[1]+learnt*m.Power
		}
		for i, v := range values {
			want[0], want[1] = want[0]+v/(v+theta), want[1]+powers[i]*v/(v+theta)
		}
		if !floats.EqualApprox(got[:], want[:], 1e-8) {
			t.Errorf("%s: at θ = %.2g the count and the power that are learnt are %v, want %v", name, theta, got, want)
			return
		}
	}
	if got, want := []float64{modes.Trace(), modes.Power(), modes.Tail}, []float64{floats.Sum(values), floats.Sum(powers), 0}; !floats.EqualApprox(got, want, 1e-10) {
		t.Errorf("%s: the trace, the power and the tail are %v, want %v", name, got, want)
	}
}

func TestWholeSpectraOnTheHypercube(t *testing.T) {
	shape := kernel.Shape{Width: 6}
	var kernels []kernel.Kernel
	for _, spec := range []string{
		"ntk:depth=2", "cyclic[fc:sigma=3]", "ntk[2*[conv(2,b=0.3) relu] flatten dense]", "cntk:depth=3,head=trace", "cntk:depth=2,q=4,head=gap",
		"conv:s=2,stride=2", "cgpk:depth=2",
	} {
		kernels = append(kernels, onShape(spec, shape))
	}
	majority := kernel.Target{Pixels: []int{5, 0, 1}, Func: func(x []float64) float64 { return math.Copysign(1, floats.Sum(x)) + x[0]*x[1] }}
	targets := []kernel.Kernel{majority, onShape("harmonic:k=1:0:0:1", shape), onShape("product:at=1:2", shape), onShape("product:at=0:1:2,shifts=all", shape)}
	for _, student := range kernels {
		for _, teacher := range slices.Concat(kernels, targets) {
			wantModes(t, teacher, student, shape.Width)
		}
	}
}

func TestALargeHypercubeIsListedBySize(t *testing.T) {
	const d = 1000
	m := must(ModesFor(t.Context(), onShape("product:at=3:7", kernel.Shape{}), kernel.NTK{Depth: 3}, dataset.Hypercube(d), Fit{Samples: 1e9}))
	for k, mode := range m.List[:4] {
		count, _ := new(big.Int).Binomial(d, int64(k)).Float64()
		if power := mode.Power * count; mode.Multiplicity != count || (math.Abs(power-1) < 1e-12) != (k == 2) {
			t.Errorf("degree %d: got %+v", k, mode)
		}
	}
}

func TestTheHypercubeRefuses(t *testing.T) {
	shifted := kernel.Func(func(x, y []float64) float64 { return (x[0] + x[1]) * (y[0] + y[1]) })
	for text, c := range map[string]struct {
		k     kernel.Kernel
		index Index
		is    error
	}{
		"only the degrees 0 and 1": {kernel.NTK{Depth: 1}, "1:2", nil},
		"the limit is 25":          {onShape("ntk[13*[conv(3) relu] flatten dense]", kernel.Shape{}), "1", ErrTooCostly},
		"negated":                  {shifted, "1", ErrUnknown},
	} {
		_, err := Of(t.Context(), c.k, dataset.Hypercube(40), c.index)
		if err == nil || !strings.Contains(err.Error(), text) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("want %q, got %v", text, err)
		}
	}
}

// Wide fields are listed by eigenvalue. The list must have all the modes that matter.
func TestManySubsetsAreListedByEigenvalue(t *testing.T) {
	const samples = 200
	for spec, d := range map[string]int{
		"ntk[2*[conv(8,pad=circular,w=1.4) relu] flatten dense]": 29,
		"ntk[2*[conv(7,w=1.4) relu] flatten dense]":              14,
	} {
		k := onShape(spec, kernel.Shape{})
		whole, part := must(MultisphereModes(t.Context(), k, k, 1, d, d)), must(ModesFor(t.Context(), k, k, dataset.Hypercube(d), Fit{Samples: samples}))
		want, _, _ := whole.Threshold(samples, 0)
		got, _, _ := part.Threshold(samples, 0)
		above := func(m Modes) (count float64) {
			for _, mode := range m.List {
				if mode.Eigenvalue > want/10 {
					count += mode.Multiplicity
				}
			}
			return count
		}
		if part.Count() >= whole.Count() || math.Abs(above(part)-above(whole)) > 1e-6 || math.Abs(got/want-1) > 0.01 {
			t.Errorf("%s: %v of %v modes, of which %v of %v matter, give the threshold %v for %v", spec, part.Count(), whole.Count(), above(part), above(whole), got, want)
		}
	}
}
