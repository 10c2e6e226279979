package kernel

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestHardValues(t *testing.T) {
	for _, c := range []struct {
		name      string
		k         Kernel
		x, y      []float64
		want, tol float64
	}{
		{"zero inputs", BiasNTK{}, []float64{0, 0}, []float64{0, 0}, 1, 0},
		{"one zero input", BiasNTK{}, []float64{0, 0}, []float64{1, 0}, 0.9091549430918953, 3e-16},
		{"a cosine of 1", BiasNTK{}, []float64{1, 1}, []float64{1, 1}, 3, 0},
		{"the zero image", CNTK{Depth: 3, Filter: 2, Head: GAP}, []float64{0, 0, 0, 0}, []float64{1, -2, 3, 4}, 0, 0},
		{"zero pixels", CNTK{Depth: 2, Filter: 2, Head: Trace}, []float64{0, 0, 0, 1}, []float64{0, 0, 0, 1}, 0.75, 0},
		{"a deep diagonal", NTK{maxDepth}, []float64{3, 4}, []float64{3, 4}, 25 * (maxDepth + 1), 0},
		{"distances that cancel", Laplace{}, []float64{50000}, []float64{50000.001}, math.Exp(-0.001), 1e-10},
		{"far points", Laplace{}, []float64{0}, []float64{1e6}, 0, 0},
		{"distances that overflow", Conv{Filter: 1}, []float64{-1e300}, []float64{1e300}, 0, 0},
		{"whole turns", Chordal{}, []float64{0.25}, []float64{1e6 + 0.25}, 1, 0},
	} {
		if got := ok(Cross(t.Context(), c.k, fromRows(c.x), fromRows(c.y))).At(0, 0); !(math.Abs(got-c.want) <= c.tol) {
			t.Errorf("%s: Cross gives %v, want %v", c.name, got, c.want)
		}
		if got := c.k.Eval(c.x, c.y); !(math.Abs(got-c.want) <= c.tol) {
			t.Errorf("%s: Eval gives %v, want %v", c.name, got, c.want)
		}
	}
}

// Pooling sets identical patches against each other at an offset, where a
// rounded cosine would cost eight digits.
func TestIdenticalPatchesAtAnOffsetAreExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	shape := Shape{Height: 4, Width: 5, Channels: 3}
	for _, k := range []Kernel{CNTK{Depth: 4, First: 3, Head: GAP, Shape: shape}, Conv{Constituent: BiasNTK{}, Filter: 3, Shape: shape}} {
		x := uniform(rng, 6, 60)
		if d := gap(ok(Cross(t.Context(), k, x, specimen{shape: shape}.shifted(x))), ok(Gram(t.Context(), k, x))); !(d <= 1e-14) {
			t.Errorf("%v: off by %.1e", k, d)
		}
	}
}

func TestBlocksAndWorkersChangeNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	linear := Func(floats.Dot)
	for _, k := range []Kernel{Conv{Filter: 2}, NTK{2}, linear, Local{Constituent: linear, Filter: 2}} {
		x := uniform(rng, 140, 9)
		all := ok(Cross(t.Context(), k, x, x))
		for _, workers := range []int{1, 8} {
			for _, size := range [][2]int{{1, 1}, {7, 5}, {5, 131}, {130, 1}} {
				got := ok(Cross(t.Context(), k, x.Slice(0, size[0], 0, 9), x.Slice(140-size[1], 140, 0, 9), Workers(workers)))
				if !mat.Equal(got, all.Slice(0, size[0], 140-size[1], 140)) {
					t.Errorf("%v: a %v matrix on %d workers differs", k, size, workers)
				}
			}
			gram := ok(Gram(t.Context(), k, x, Workers(workers)))
			if d := gap(gram, all); !(d <= 1e-15) {
				t.Errorf("%v: Gram on %d workers is off by %.1e", k, workers, d)
			}
		}
	}
	x := uniform(rng, 1100, 1) // more than one band
	if d := gap(ok(Gram(t.Context(), Laplace{}, x)), ok(Cross(t.Context(), Laplace{}, x, x))); d != 0 {
		t.Errorf("Gram over two bands is off by %.1e", d)
	}
}

func TestUserConstituentSeesPatchesInOrder(t *testing.T) {
	// A 2×3 image of two channels; the filter fits twice without padding.
	x := []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}
	fifth := Func(func(a, b []float64) float64 { return a[4] * b[4] })
	k := Local{Constituent: fifth, Filter: 2, Pad: NoPad, Shape: Shape{2, 3, 2}}
	if got := k.Eval(x, x); got != (7*7+9*9)/2 {
		t.Errorf("local: %v", got)
	}
	if got := ok(Gram(t.Context(), Conv(k), fromRows(x))).At(0, 0); got != 8*8 {
		t.Errorf("conv: %v", got)
	}
}

// product is a Batch whose Eval is wrong, to show which is called.
type product struct{}

func (product) Eval(_, _ []float64) float64 { return -1 }

func (product) Cross(_ context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	return entrywise(floats.Dot, x, y), nil
}

func TestBatch(t *testing.T) {
	if got := ok(Gram(t.Context(), product{}, fromRows([]float64{2}, []float64{3}))).At(1, 0); got != 6 {
		t.Errorf("got %v, want 6", got)
	}
}

// tall is a huge matrix that takes no memory, and must not be read.
type tall struct{ mat.Matrix }

func (tall) Dims() (int, int) { return 10_000_000, 9 }

func TestRefusals(t *testing.T) {
	x := fromRows([]float64{1, 2, 3}, []float64{4, 5, 6})
	for _, c := range []struct {
		k    Kernel
		x, y mat.Matrix
		want string
	}{
		{Laplace{}, x, fromRows([]float64{1, 2, 3}, []float64{4, 5, math.NaN()}), "y: row 2, column 3 is NaN"},
		{Laplace{}, fromRows([]float64{1, math.Inf(-1), 3}), x, "x: row 1, column 2 is -Inf"},
		{Laplace{}, x, fromRows([]float64{1}), "have 3 values, and those of y have 1"},
		{Laplace{}, &mat.Dense{}, x, "empty"},
		{Laplace{}, nil, x, "nil"},
		{nil, x, x, "nil"},
		{Func(nil), x, x, "nil"},
		{Laplace{}, tall{}, tall{}, "needs 800 TB"},
		{Laplace{Sigma: -1}, x, x, "sigma is -1"},
		{Conv{Filter: 4}, x, x, "does not fit the shape 3"},
		{Conv{Filter: 1, Shape: Shape{Channels: 2}}, x, x, "multiple of 2"},
		{CNTK{Depth: 1, Shape: Shape{8, 8, 1}}, x, x, "has 64 values, and the inputs have 3"},
		{CNTK{Depth: 1, Head: 7}, x, x, "eqnet, trace or gap"},
		{CGPK{}, x, x, "depth is 0"},
		{NTK{1}, fromRows([]float64{1e200}), fromRows([]float64{1e200}), "rescale"},
		{Func(func(_, y []float64) float64 { return 1 / (y[0] - 4) }), x, x, "and 2 is +Inf"},
	} {
		if _, err := Cross(t.Context(), c.k, c.x, c.y); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: error %v, want %q", c.k, err, c.want)
		}
	}
}

func TestProgressAndCancellation(t *testing.T) {
	x := uniform(rand.New(rand.NewPCG(5, 5)), 100, 4)
	var last, calls int
	ok(Gram(t.Context(), Laplace{}, x, Workers(3), Progress(func(done, total int) {
		if done <= last || total != 5050 {
			t.Errorf("%d of %d after %d", done, total, last)
		}
		last, calls = done, calls+1
	})))
	if last != 5050 || calls < 10 {
		t.Errorf("ended at %d after %d calls", last, calls)
	}

	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Gram(ctx, Laplace{}, x, Progress(func(int, int) { cancel() })); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want cancellation", err)
	}
}

func TestWorkingMemoryIsBounded(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	x, y := uniform(rng, 1, 3072), uniform(rng, 400, 3072)
	trace := CNTK{Depth: 4, First: 3, Head: Trace, Pad: ZeroPad, Shape: Shape{32, 32, 3}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	ok(Cross(t.Context(), trace, x, y, Workers(1)))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 5e6 {
		t.Errorf("a worker allocated %d bytes", used)
	}
}
