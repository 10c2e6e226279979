package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
)

func TestWidePlansFollowEval(t *testing.T) {
	shape, rng := Shape{Height: 10, Width: 10, Channels: 3}, rand.New(rand.NewPCG(21, 0))
	kernels := []Kernel{Local{Constituent: NTK{2}, Filter: 5, Stride: 5, Shape: shape}}
	for _, spec := range []string{
		"fc:sigma=9", "fc:sigma=9,alpha=2", "fc:sigma=9,alpha=0.7", "fc:c=chordal,sigma=3", "fc:c=ntk", "gpk:depth=2", "ntk:depth=3",
		"ntk[2*[dense(b=0.1) tanh] res[dense] dense]", "ntk[dense]", "local:s=10,stride=10,sigma=9",
		"local:s=6,stride=3,sigma=5", "local:s=7,stride=9,pad=none,sigma=5", "conv:s=5,stride=5,sigma=5,c=chordal", "conv:s=4,stride=6,c=ntk",
	} {
		kernels = append(kernels, ok(Parse(spec, shape)))
	}
	for _, k := range kernels {
		// Near, equal, opposite and zero inputs lie in different blocks.
		x := specimen{shape: shape}.inputs(rng, 141)
		for j, v := range x.RawRowView(0) {
			x.Set(1, j, v+1e-9*rng.NormFloat64())
			x.Set(100, j, v)
			x.Set(139, j, -v)
			x.Set(140, j, 0)
		}
		few := x.Slice(0, 3, 0, 300).(*mat.Dense)
		gram, cross := ok(Gram(t.Context(), k, x, Workers(3))), ok(Cross(t.Context(), k, few, x, Workers(1)))
		if d := gap(cross, entrywise(k.Eval, few, x)); !(d <= 1e-14) {
			t.Errorf("%v: off by %.1e", k, d)
		}
		// Only the BLAS's rounding may depend on the shape of a block.
		tolerance := 0.0
		if linalg.Native() {
			tolerance = 1e-14
		}
		differ := func(a, b float64) bool { return !(math.Abs(a-b) <= tolerance*(1+math.Abs(a))) }
		whole := ok(Cross(t.Context(), k, x, x, Workers(2)))
		for i, own := range ok(Diagonal(t.Context(), k, x)) {
			for j := i; j < 141; j++ {
				if v := gram.At(i, j); differ(v, whole.At(i, j)) || i < 3 && differ(v, cross.At(i, j)) || i == j && v != own {
					t.Fatalf("%v: entry %d, %d depends on how the matrix is cut", k, i, j)
				}
			}
		}
	}
}

func TestWideInputsKeepNearPointsExact(t *testing.T) {
	x := uniform(rand.New(rand.NewPCG(22, 0)), 2, 784)
	x.Apply(func(_, j int, _ float64) float64 { return 1000 + float64(j) }, x)
	x.Set(1, 500, x.At(0, 500)+0x1p-30)
	if got := ok(Gram(t.Context(), Laplace{Sigma: 0x1p-30}, x)).At(0, 1); !(math.Abs(got-1/math.E) <= 1e-15) {
		t.Errorf("at the distance σ the kernel is %v", got)
	}
}

// An offset moves the pairs from one way of forming a distance to the other, and a huge
// constant feature overflows the norms. The inputs stay exact, so neither changes the kernel.
func TestWideDistancesIgnoreAnOffset(t *testing.T) {
	const dim = 784
	x, k := uniform(rand.New(rand.NewPCG(23, 0)), 40, dim), Laplace{Sigma: 11}
	x.Apply(func(_, _ int, v float64) float64 { return math.Round(v*0x1p32) * 0x1p-32 }, x)
	x.SetCol(0, make([]float64, 40))
	want := entrywise(k.Eval, x, x)
	for _, offset := range []float64{0, 1, 1.5, 1.75, 2, 3, 4, 5, 1 << 20} {
		for _, constant := range []float64{0, 1e200} {
			var moved mat.Dense
			moved.Apply(func(_, _ int, v float64) float64 { return v + offset }, x)
			moved.SetCol(0, slices.Repeat([]float64{constant}, 40))
			if d := gap(ok(Cross(t.Context(), k, &moved, &moved)), want); !(d <= 64*math.Sqrt(dim)*0x1p-52) {
				t.Errorf("offset %v, constant %g: off by %.1e", offset, constant, d)
			}
		}
	}
}

func TestExpandedDistancesPairTheRightPatches(t *testing.T) {
	shape := Shape{Height: 12, Width: 12, Channels: 8}
	const dim = 12 * 12 * 8
	x := uniform(rand.New(rand.NewPCG(24, 0)), 29, dim)
	// One input is another moved by half its height, so that different patches are equal.
	x.SetRow(20, slices.Concat(x.RawRowView(0)[dim/2:], x.RawRowView(0)[:dim/2]))
	for _, spec := range []string{"local:s=6,stride=6,sigma=7", "conv:s=6,stride=6,sigma=7"} {
		k := ok(Parse(spec, shape))
		if d := gap(ok(Gram(t.Context(), k, x)), entrywise(k.Eval, x, x)); !(d <= 1e-14) {
			t.Errorf("%v: off by %.1e", k, d)
		}
	}
}

// With the BLAS that holds because a block has one shape, whatever strip or tile it is part of.
func TestWideMatricesKeepTheirBitsInAStoreAndOnAnyThreads(t *testing.T) {
	x, k := uniform(rand.New(rand.NewPCG(25, 0)), 1111, 256), Laplace{Sigma: 6}
	if !mat.Equal(ok(Gram(t.Context(), k, x, Workers(1))), ok(Gram(t.Context(), k, x, Workers(3), Store(t.TempDir(), nil)))) {
		t.Error("the Gram matrices differ")
	}
	if testing.Short() {
		return
	}
	// So many columns make the blocks of CrossBlocks lower than those of the BLAS.
	y := uniform(rand.New(rand.NewPCG(25, 1)), 16500, 256)
	few := x.Slice(0, 515, 0, 256)
	whole := ok(Cross(t.Context(), k, few, y))
	err := CrossBlocks(t.Context(), k, few, y, func(top int, block *mat.Dense) {
		if rows, cols := block.Dims(); rows > 256 || !mat.Equal(block, whole.Slice(top, top+rows, 0, cols)) {
			t.Errorf("the block of %d rows at row %d differs", rows, top)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
