package spectrum

import (
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// A kernel that is a polynomial of low degree has finitely many modes, and on a
// grid of angles its Gram matrix has exactly the same spectrum. Any function of the
// student's matrix, traced against the teacher's, must then follow from the modes.
func TestModesAgainstGramMatrices(t *testing.T) {
	const pixels, side = 4, 3
	constituent := func(a, b float64) kernel.Kernel {
		return kernel.Func(func(x, y []float64) float64 {
			product := 1.0
			for i := 0; i < len(x); i += 2 {
				product *= a + (b+float64(i))*(x[i]*y[i]+x[i+1]*y[i+1])
			}
			return product
		})
	}
	shape := kernel.Shape{Channels: 2}
	kernels := []kernel.Kernel{
		kernel.Local{Constituent: constituent(1, 1), Filter: 2, Shape: shape},
		kernel.Conv{Constituent: constituent(1, 2), Filter: 2, Shape: shape},
		kernel.Conv{Constituent: constituent(2, 1), Filter: 3, Shape: shape},
		kernel.Conv{Constituent: constituent(1, 3), Filter: 4, Stride: 2, Shape: shape},
		kernel.Local{Constituent: constituent(3, 1), Filter: 3, Pad: kernel.NoPad, Shape: shape},
		kernel.Factorizable{nil, kernel.DotFunc(func(t float64) float64 { return 1 + t }), nil, nil},
	}
	const size = side * side * side * side
	grid := mat.NewDense(size, 2*pixels, nil)
	for row := range size {
		for i, rest := 0, row; i < pixels; i, rest = i+1, rest/side {
			sin, cos := math.Sincos(2 * math.Pi * float64(rest%side) / side)
			grid.Set(row, 2*i, cos)
			grid.Set(row, 2*i+1, sin)
		}
	}
	grams := make([]*mat.SymDense, len(kernels))
	for i, k := range kernels {
		var err error
		if grams[i], err = kernel.Gram(t.Context(), k, grid); err != nil {
			t.Fatal(err)
		}
		grams[i].ScaleSym(1.0/size, grams[i])
	}
	for i, teacher := range kernels {
		for j, student := range kernels {
			if (i+j)%2 == 1 && i != 1 && j != 1 {
				continue // half the pairs suffice
			}
			modes, err := MultisphereModes(t.Context(), teacher, student, 2, pixels, pixels)
			if err != nil {
				t.Fatal(err)
			}
			var square, mixed mat.Dense
			square.Mul(grams[j], grams[j])
			mixed.Mul(&square, grams[i])
			want := []float64{mat.Trace(grams[j]), mat.Trace(grams[i]), mat.Trace(&square), mat.Trace(&mixed), 0}
			got := []float64{modes.Trace(), modes.Power(), 0, 0, modes.Tail}
			for _, m := range modes.List {
				got[2] += m.Multiplicity * m.Eigenvalue * m.Eigenvalue
				got[3] += m.Multiplicity * m.Eigenvalue * m.Eigenvalue * m.Power
			}
			if !floats.EqualApprox(got, want, 1e-5) {
				t.Errorf("teacher %d, student %d: traces %v, want %v", i, j, got, want)
			}
		}
	}
}

func TestSphereModes(t *testing.T) {
	teacher, student := kernel.Laplace{}, kernel.NTK{Depth: 1}
	modes, err := SphereModes(t.Context(), teacher, student, 3, 40)
	if err != nil {
		t.Fatal(err)
	}
	var tail, unlearnable, count float64
	const top = 10000
	powers := Values(sphereOf(t, teacher, 3, Degrees(0, top)...))
	for k, value := range Values(sphereOf(t, student, 3, Degrees(0, top)...)) {
		if k <= 40 && value > 0 {
			count += sphere.Count(3, k)
			continue
		}
		tail += sphere.Count(3, k) * value
		unlearnable += sphere.Count(3, k) * powers[k]
	}
	// Both sums lack their terms beyond top, about 1/top.
	if modes.Count() != count || math.Abs(modes.Tail-tail) > 2.0/top || math.Abs(modes.Unlearnable-unlearnable) > 2.0/top {
		t.Errorf("count %v, tail %v, unlearnable %v; want %v, %v, %v", modes.Count(), modes.Tail, modes.Unlearnable, count, tail, unlearnable)
	}
}

// At the cutoff for P samples, a sum like those of the replica formula has converged.
func TestCutoff(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	for _, c := range []struct {
		k                     kernel.Kernel
		zeta, pixels, samples int
	}{
		{kernel.Laplace{}, 2, 1, 500},
		{kernel.Laplace{Alpha: 2}, 3, 1, 500},
		{kernel.NTK{Depth: 2}, 3072, 1, 5000},
		{kernel.CNTK{Depth: 2, Filter: 2, Head: kernel.GAP}, 4, 4, 4},
	} {
		cutoff, err := cutoffFor(t.Context(), c.k, c.zeta, c.pixels, c.samples)
		if err != nil {
			t.Fatal(err)
		}
		var learned [2]float64
		var threshold float64
		for i := range learned {
			modes, err := MultisphereModes(t.Context(), c.k, c.k, c.zeta, c.pixels, cutoff<<i)
			if err != nil {
				t.Fatal(err)
			}
			left := float64(c.samples)
			for _, m := range modes.List {
				if i == 0 && left > 0 {
					threshold, left = max(m.Eigenvalue, 1e-12), left-m.Multiplicity
				}
			}
			learned[i] = modes.Tail / threshold
			for _, m := range modes.List {
				learned[i] += m.Multiplicity * m.Eigenvalue / (m.Eigenvalue + threshold)
			}
		}
		if !(math.Abs(learned[0]/learned[1]-1) < 2e-3) {
			t.Errorf("%v: %v modes are learned at the cutoff %d and at twice that", c.k, learned, cutoff)
		}
	}
}

// The shorter list of a wide asymmetric kernel leaves out only eigenvalues below its edge.
func TestSprawlingListKeepsTheLargest(t *testing.T) {
	const cutoff = 3
	m, err := newMultiKernel(kernel.CNTK{Depth: 4, Head: kernel.Trace}, 3, 14)
	if err != nil || !m.wideAsymmetric() {
		t.Fatal("the kernel is not wide and asymmetric: ", err)
	}
	m.refineBudget = 0
	edge, err := m.edgeOnOnePixel(t.Context(), cutoff)
	if err != nil {
		t.Fatal(err)
	}
	// These have the least spread of those left out, on neighbouring pixels.
	left, err := m.eigenvalues(t.Context(), []multi.Index{multi.Of([]int{2, 1}), multi.Of([]int{1, 2})})
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range left {
		if !(0 < e.value && e.value+e.err < edge) {
			t.Errorf("the edge is %v, and %v is left out", edge, e)
		}
	}
}

func TestCutoffOfSprawlingKernels(t *testing.T) {
	if testing.Short() {
		t.Skip("a long numerical sweep")
	}
	seven := kernel.CNTK{Depth: 4, Head: kernel.Trace}
	if cutoff, err := cutoffFor(t.Context(), seven, 3, 16, 8); err != nil || cutoff != firstCutoff {
		t.Errorf("8 samples: cutoff %d, error %v", cutoff, err)
	}
	for k, samples := range map[kernel.Kernel]int{seven: 1e6, kernel.CNTK{Depth: 20, Head: kernel.GAP}: 8} {
		if _, err := cutoffFor(t.Context(), k, 3, 64, samples); !errors.Is(err, ErrTooCostly) || !strings.Contains(err.Error(), "would take about") {
			t.Errorf("%v, %d samples: %v", k, samples, err)
		}
	}
}

func TestModesRefusals(t *testing.T) {
	deep := kernel.CNTK{Depth: 5, Head: kernel.GAP}
	for _, cutoff := range []int{8, 1000} {
		if _, err := MultisphereModes(t.Context(), deep, deep, 3, 20, cutoff); !errors.Is(err, ErrTooCostly) {
			t.Errorf("a deep spectrum to degree %d: %v", cutoff, err)
		}
	}
	if _, err := SphereModes(t.Context(), kernel.Conv{Filter: 2}, kernel.Laplace{}, 4, 5); !errors.Is(err, ErrUnknown) {
		t.Errorf("a convolutional teacher on the sphere: %v", err)
	}
	_, err := SphereModes(t.Context(), kernel.Laplace{}, kernel.DotFunc(math.Cos), 3, 5)
	if err == nil || !strings.Contains(err.Error(), "not positive semi-definite") {
		t.Errorf("cos t as a student: %v", err)
	}
}
