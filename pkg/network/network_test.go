package network

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

func cross(t testing.TB, net kernel.Batch, x, y *mat.Dense) *mat.Dense {
	t.Helper()
	k, err := net.Cross(t.Context(), x, y)
	if err != nil {
		t.Fatalf("%v: %v", net, err)
	}
	return k
}

func oneOfEach(width int, seed uint64) []kernel.Batch {
	return []kernel.Batch{
		FC{width, seed},
		Conv{Width: width, Seed: seed, Filter: 3},
		Local{Width: width, Seed: seed, Filter: 3, Stride: 3},
		Deep{Width: min(width, 16), Seed: seed, Depth: 2, Head: kernel.GAP},
		Finite{Width: min(width, 16), Seed: seed, Tangent: true, Layers: layer.Stack{
			layer.Conv{Filter: 2, B: 0.1}, layer.Res{layer.Erf{}, layer.Local{Filter: 2}}, layer.Norm{}, layer.GAP{}, layer.Dense{},
		}},
	}
}

// A value must not depend on which other points are present, although they
// decide which units count as linear, nor on the threads.
func TestOneKernelHoweverAsked(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	x := cube(1, 50, 6)
	for _, net := range oneOfEach(2500, 1) { // more than one block, and a part of one
		runtime.GOMAXPROCS(1)
		gram := cross(t, net, x, x)
		if !mat.Equal(gram, gram.T()) {
			t.Errorf("%v: the Gram matrix is not symmetric", net)
		}
		runtime.GOMAXPROCS(8)
		threaded, err := kernel.Gram(t.Context(), net, x)
		if err != nil || !mat.EqualApprox(threaded, gram, 1e-13) {
			t.Errorf("%v: threads change the Gram matrix, or fail with %v", net, err)
		}
		part := cross(t, net, x.Slice(0, 7, 0, 6).(*mat.Dense), x.Slice(4, 9, 0, 6).(*mat.Dense))
		if !mat.EqualApprox(part, gram.Slice(0, 7, 4, 9), 1e-13) {
			t.Errorf("%v: a 7×5 cross matrix differs from the Gram matrix", net)
		}
		if got := net.Eval(x.RawRowView(2), x.RawRowView(3)); !(math.Abs(got-gram.At(2, 3)) < 1e-13) {
			t.Errorf("%v: Eval gives %v, and the Gram matrix %v", net, got, gram.At(2, 3))
		}
	}
}

// Width·NTK is a sum over units, so one more unit adds a matrix of low rank.
// This also finds a unit lost or repeated at the edge of a block.
func TestWiderNetworksExtendNarrowerOnes(t *testing.T) {
	x := normal(1, 12, 3)
	for _, width := range []int{1, 1023, 1024, 2048} {
		for i, net := range oneOfEach(width, 1)[:3] {
			narrow, added := cross(t, net, x, x), cross(t, oneOfEach(width+1, 1)[i], x, x)
			narrow.Scale(float64(width), narrow)
			added.Scale(float64(width+1), added)
			added.Sub(added, narrow)
			var svd mat.SVD
			svd.Factorize(added, mat.SVDNone)
			if s := svd.Values(nil); s[0] < 1e-3 || s[4] > 1e-9 {
				t.Errorf("%v: one more unit adds singular values %.3g", net, s)
			}
		}
	}
}

func TestPooledNetworksAreShiftInvariantAndPositive(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		dim := rapid.IntRange(1, 7).Draw(r, "dim")
		filter, shift := rapid.IntRange(1, dim).Draw(r, "filter"), rapid.IntRange(0, dim).Draw(r, "shift")
		width, seed := rapid.IntRange(1, 12).Draw(r, "width"), rapid.Uint64().Draw(r, "seed")
		x, shifted := normal(seed, 5, dim), mat.NewDense(5, dim, nil)
		shifted.Apply(func(i, j int, _ float64) float64 { return x.At(i, (j+shift)%dim) }, shifted)
		for _, net := range []kernel.Batch{
			Conv{Width: width, Seed: seed, Filter: filter},
			Deep{Width: width, Seed: seed, Depth: 3, Filter: filter, Head: kernel.GAP},
		} {
			gram := cross(t, net, x, x)
			if !mat.EqualApprox(cross(t, net, x, shifted), gram, 1e-12) {
				r.Errorf("%v is not shift invariant", net)
			}
			var eigen mat.EigenSym
			eigen.Factorize(mat.NewSymDense(5, gram.RawMatrix().Data), false)
			if least := eigen.Values(nil)[0]; !(least >= -1e-14*mat.Trace(gram)) {
				r.Errorf("%v has the eigenvalue %v", net, least)
			}
		}
	})
}

func TestZeroInputs(t *testing.T) {
	x := mat.NewDense(2, 4, []float64{0, 0, 0, 0, 0, 0, 0, 1})
	k := cross(t, Deep{Width: 32, Depth: 3, Filter: 2, Head: kernel.Trace}, x, x)
	if k.At(0, 0) != 0 || k.At(0, 1) != 0 || !(k.At(1, 1) > 0) {
		t.Errorf("got %v, want zeros but for the last entry", k.RawMatrix().Data)
	}
}

// Stored trials are keyed by these strings, and assume these weights.
func TestFrozenNamesAndValues(t *testing.T) {
	x, y := []float64{0.1, 0.9, 0.4, 0.7, 0.2, 0.5}, []float64{0.8, 0.3, 0.6, 0.1, 1, 0}
	for i, want := range []string{
		"network-fc:width=100,seed=5 1.6353892902",
		"network-conv:width=100,seed=5,s=3,stride=1,pad=circular 1.2625292609",
		"network-local:width=100,seed=5,s=3,stride=3,pad=circular 1.0411504901",
		"network-deep:width=16,seed=5,depth=2,q=3,first=1,head=gap,pad=circular 0.7084580356",
		"network-finite:width=16,seed=5 ntk[conv(2,b=0.1) res[erf local(2)] norm gap dense] 0.9736121285",
	} {
		net := oneOfEach(100, 5)[i]
		if got := fmt.Sprintf("%v %.10f", net, net.Eval(x, y)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	net := Conv{Width: 2, Filter: 3, Stride: 2, Pad: kernel.NoPad, Shape: kernel.Shape{Height: 8, Width: 4, Channels: 3}}
	if got, want := net.String(), "network-conv:width=2,seed=0,s=3,stride=2,pad=none,shape=8x4x3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The values are those of the first release, a472dc8.
func TestDeepKeepsItsSeededKernels(t *testing.T) {
	want := [][2]float64{
		{0.9630805472578585, 3.0532194759931235},
		{0.03267249527926748, 0.05181235344799555},
		{0.9501352703932509, 3.0286118703500304},
		{2.1473671441391997, 4.548138114130816},
		{0.35378877871023373, 0.5916398511627381},
		{1.2287284972871124, 2.5913986336582475},
		{1.7262951840504464, 3.103242715872164},
		{0.29788923109233434, 0.38246329147119645},
		{0.7615591057059043, 1.3947022707650736},
	}
	x := normal(1, 2, 12)
	for _, head := range []kernel.Head{kernel.EqNet, kernel.Trace, kernel.GAP} {
		for _, net := range []Deep{
			{Depth: 3, Filter: 4, First: 3, Shape: kernel.Shape{Channels: 2}},
			{Depth: 2, First: 3, Pad: kernel.ZeroPad, Shape: kernel.Shape{Height: 2, Channels: 2}},
			{Depth: 2, First: 2, Shape: kernel.Shape{Height: 3}},
		} {
			net.Width, net.Seed, net.Head = 12, 3, head
			covariance, ntk, err := net.Kernels(t.Context(), x, x)
			if err != nil {
				t.Fatal(err)
			}
			if got := []float64{covariance.At(0, 1), ntk.At(0, 1)}; !floats.EqualApprox(got, want[0][:], 1e-13) {
				t.Errorf("%v: got %v, want %v", net, got, want[0])
			}
			want = want[1:]
		}
	}
}

func TestMemoryDoesNotGrowWithWidth(t *testing.T) {
	x := cube(1, 2, 4)
	var before, after runtime.MemStats
	for _, net := range oneOfEach(1<<20, 1)[:2] {
		runtime.GC()
		runtime.ReadMemStats(&before)
		cross(t, net, x, x)
		runtime.ReadMemStats(&after)
		// The weights alone would take 40 MB.
		if grown := int64(after.HeapSys) - int64(before.HeapSys); grown > 24<<20 {
			t.Errorf("%v: the heap grew by %d MB", net, grown>>20)
		}
	}
}

func TestRefusals(t *testing.T) {
	x, nan, huge := cube(1, 2, 6), cube(1, 2, 6), cube(1, 2, 6)
	nan.Set(1, 2, math.NaN())
	huge.Scale(1e200, huge)
	many := mat.NewDense(1<<19, 1, nil)
	for _, c := range []struct {
		net  kernel.Batch
		x, y *mat.Dense
		want string
	}{
		{FC{}, x, x, "width must be from 1"},
		{Conv{Width: math.MaxInt, Filter: 1}, x, x, "width must be from 1"},
		{FC{Width: 4}, x, &mat.Dense{}, "no points"},
		{FC{Width: 4}, x, cube(1, 2, 5), "6 values and y of 5"},
		{Local{Width: 4, Filter: 2}, x, nan, "row 2, column 3"},
		{Conv{Width: 4}, x, x, "filter size"},
		{Local{Width: 4, Filter: 7}, x, x, "does not fit"},
		{Conv{Width: 4, Filter: 2, Shape: kernel.Shape{Channels: 4}}, x, x, "multiple of 4"},
		{Conv{Width: 40, Filter: 2}, huge, huge, "too large"},
		{Deep{Width: 4}, x, x, "depth"},
		{Deep{Width: 4, Depth: 2, Filter: 2, Pad: kernel.ZeroPad}, x, x, "odd filters"},
		{Deep{Width: 1 << 20, Depth: 2}, x, x, "needs"},
		{Deep{Width: 4, Depth: 2}, huge, huge, "too large"},
		{Finite{Layers: parse(t, "dense")}, x, x, "width must be from 1"},
		{Finite{Width: 4}, x, x, "no weights"},
		{Finite{Width: 4, Layers: layer.Stack{nil}}, x, x, "nil"},
		{Finite{Width: 4, Layers: parse(t, "conv(3) relu dense")}, x, x, "flatten, gap or pixel"},
		{Finite{Width: 4, Layers: parse(t, "dense conv(7,pad=none) gap")}, x, x, "layer 2, conv(7,pad=none), does not fit"},
		{Finite{Width: 4, Layers: parse(t, "3*[dense(w=1e50)] tanh dense")}, huge, huge, "too large"},
		{Finite{Width: 64, Layers: layer.Stack{layer.Dense{}, layer.Func("root", math.Sqrt, math.Sqrt)}}, x, x, "root is NaN at -"},
		{Finite{Width: maxWidth, Layers: parse(t, "2*[local(1024)] flatten dense"), Shape: kernel.Shape{Height: 2}}, x, x, "needs"},
		{FC{Width: 4}, many, many, "needs"},
	} {
		if _, err := c.net.Cross(t.Context(), c.x, c.y); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got the error %v, want one with %q", c.net, err, c.want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	x := cube(1, 2, 6)
	for _, net := range oneOfEach(maxWidth, 1) {
		if _, err := net.Cross(ctx, x, x); !errors.Is(err, context.Canceled) {
			t.Errorf("%v: got the error %v", net, err)
		}
	}
}

// BenchmarkConv is 1/256 of a network of Favero et al., Fig. S5.
func BenchmarkConv(b *testing.B) {
	train, test := cube(1, 1024, 9), cube(2, 256, 9)
	for _, s := range []int{3, 5, 7, 9} {
		b.Run(fmt.Sprint("s=", s), func(b *testing.B) {
			net := Conv{Width: 1 << 12, Filter: s}
			for b.Loop() {
				cross(b, net, train, train)
				cross(b, net, train, test)
			}
		})
	}
}
