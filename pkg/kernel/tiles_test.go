package kernel

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// counted is a kernel that counts its evaluations. On slowDim inputs its tiles have 128 rows.
type counted struct{ calls *atomic.Int64 }

const slowDim = 4100

func (k counted) Eval(x, y []float64) float64 { k.calls.Add(1); return x[0]*y[0] + x[1]*y[1] }
func (counted) String() string                { return "counted" }

// work returns the evaluations since it was last called.
func (k counted) work() int { return int(k.calls.Swap(0)) }

func tileFiles(dir string) []string { return ok(filepath.Glob(filepath.Join(dir, "*.tile"))) }

func firstRows(x *mat.Dense, n int) mat.Matrix { return x.Slice(0, n, 0, x.RawMatrix().Cols) }

// sameBits tells 0 from −0, as mat.Equal does not.
func sameBits(a, b mat.Matrix) bool {
	return slices.EqualFunc(mat.DenseCopyOf(a).RawMatrix().Data, mat.DenseCopyOf(b).RawMatrix().Data,
		func(u, v float64) bool { return math.Float64bits(u) == math.Float64bits(v) })
}

// An entry's bits must not depend on the matrix around it, or tiles would change them.
func TestAPartOfAMatrixHasItsBits(t *testing.T) {
	check := func(rng *rand.Rand, s specimen) {
		x := s.inputs(rng, 21)
		x.SetRow(17, x.RawRowView(2))
		whole := mat.DenseCopyOf(ok(Gram(t.Context(), s.k, x)))
		dim := x.RawMatrix().Cols
		top, bottom := x.Slice(0, 8, 0, dim), x.Slice(16, 21, 0, dim)
		if !sameBits(ok(Cross(t.Context(), s.k, top, bottom)), whole.Slice(0, 8, 16, 21)) ||
			!sameBits(ok(Gram(t.Context(), s.k, bottom)), whole.Slice(16, 21, 16, 21)) {
			t.Errorf("%v", s)
		}
	}
	specimens(100, check)
	shape := Shape{Height: 3, Width: 3, Channels: 2}
	for _, spec := range []string{"ntk[conv(3) tanh gap dense]", "ntk[flatten dense tanh dense gelu dense]", "ntk[conv(3) erf flatten dense]"} {
		check(rand.New(rand.NewPCG(1, 1)), specimen{ok(Parse(spec, shape)), shape})
	}
}

func TestAStoreChangesNoBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	for _, c := range []struct {
		k   Kernel
		dim int
	}{{Laplace{}, 3}, {NTK{Depth: 2}, 20}} {
		x, y := uniform(rng, 1100, c.dim), uniform(rng, 30, c.dim)
		store := Store(t.TempDir(), nil)
		gram, cross := ok(Gram(t.Context(), c.k, x)), ok(Cross(t.Context(), c.k, y, x))
		for _, run := range []string{"computed", "read"} {
			ended := false
			progress := Progress(func(done, total int) { ended = done == total })
			if !sameBits(ok(Gram(t.Context(), c.k, x, store, progress)), gram) || !sameBits(ok(Cross(t.Context(), c.k, y, x, store)), cross) || !ended {
				t.Errorf("%v, %s: the matrix differs, or the progress did not end", c.k, run)
			}
		}
	}
}

func TestCrossBlocksAreTheSameWithAStore(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 2))
	x, y, dir := uniform(rng, 130, 1), uniform(rng, 33000, 1), t.TempDir()
	blocks := func(opts ...Option) (seen []string) {
		err := CrossBlocks(t.Context(), Laplace{}, x, y, func(top int, block *mat.Dense) {
			seen = append(seen, fmt.Sprint(top, block.RawMatrix().Rows, block.At(1, 32999), mat.Sum(block)))
		}, opts...)
		if err != nil {
			t.Fatal(err)
		}
		return seen
	}
	if want, got := blocks(), blocks(Store(dir, nil)); len(want) != 2 || !slices.Equal(got, want) || len(tileFiles(dir)) != 33 {
		t.Errorf("%q in %d tiles, want %q in 33", got, len(tileFiles(dir)), want)
	}
}

func TestTilesAreKnownByTheirContent(t *testing.T) {
	k, store := counted{new(atomic.Int64)}, Store(t.TempDir(), nil)
	x := uniform(rand.New(rand.NewPCG(3, 3)), 300, slowDim)
	expect := func(what string, x mat.Matrix, want int) {
		t.Helper()
		got := ok(Gram(t.Context(), k, x, store))
		if work := k.work(); work != want {
			t.Errorf("%s: %d evaluations, want %d", what, work, want)
		}
		if !sameBits(got, ok(Gram(t.Context(), counted{new(atomic.Int64)}, x))) {
			t.Errorf("%s: the matrix differs", what)
		}
	}
	expect("at first", firstRows(x, 260), triangular(260))
	expect("again", firstRows(x, 260), 0)
	expect("more rows", x, triangular(300)-triangular(256))
	expect("later rows", x.Slice(128, 300, 0, slowDim), 0)
	x.Set(299, 1, math.Nextafter(x.At(299, 1), 2))
	expect("one bit changed", x, triangular(300)-triangular(256))
}

func TestKernelsDoNotShareTiles(t *testing.T) {
	x, dir := uniform(rand.New(rand.NewPCG(3, 4)), 3, 4), t.TempDir()
	kernels := []Kernel{Laplace{Sigma: 1}, Laplace{Sigma: 1 + 1e-15}, Conv{Constituent: Laplace{}, Filter: 2},
		Conv{Constituent: Laplace{}, Filter: 2, Shape: Shape{Height: 2, Width: 2, Channels: 1}}}
	for _, k := range append(kernels, &Laplace{Sigma: 1}) {
		ok(Gram(t.Context(), k, x, Store(dir, nil)))
	}
	if n := len(tileFiles(dir)); n != len(kernels) {
		t.Errorf("%d tiles of %d kernels", n, len(kernels))
	}
	if _, err := Gram(t.Context(), Func(Laplace{}.Eval), x, Store(dir, nil)); err == nil || !strings.Contains(err.Error(), "String method") {
		t.Errorf("a bare function gives %v", err)
	}
}

func TestShardsDivideTheWork(t *testing.T) {
	k, store := counted{new(atomic.Int64)}, Store(t.TempDir(), nil)
	x := uniform(rand.New(rand.NewPCG(3, 5)), 300, slowDim)
	total := 0
	for i := range 3 {
		m, err := Gram(t.Context(), k, x, store, Shard(i, 3), Workers(i+1))
		work := k.work()
		if total += work; m != nil || !errors.Is(err, ErrShardDone) || work == 0 {
			t.Errorf("shard %d: %d evaluations, and %v", i, work, err)
		}
	}
	got := ok(Gram(t.Context(), k, x, store))
	if left := k.work(); left != 0 || total != triangular(300) || !sameBits(got, ok(Gram(t.Context(), k, x))) {
		t.Errorf("the shards made %d evaluations and left %d, or the matrix differs", total, left)
	}
	for _, opts := range [][]Option{{Shard(0, 2)}, {store, Shard(2, 2)}, {store, Shard(-1, 2)}, {store, Shard(1, 0)}} {
		if _, err := Gram(t.Context(), k, x, opts...); err == nil || errors.Is(err, ErrShardDone) {
			t.Errorf("a bad shard gives %v", err)
		}
	}
}

func TestAShardNeedsNoRoomForTheMatrix(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(500e6))
	x, dir := uniform(rand.New(rand.NewPCG(3, 6)), 100*1024, 1), t.TempDir()
	if _, err := Gram(t.Context(), Laplace{}, x, Store(dir, nil), Shard(7, triangular(100))); !errors.Is(err, ErrShardDone) || len(tileFiles(dir)) != 1 {
		t.Errorf("%d tiles, and %v", len(tileFiles(dir)), err)
	}
	if _, err := Gram(t.Context(), Laplace{}, x, Store(dir, nil)); err == nil || !strings.Contains(err.Error(), "of memory") {
		t.Errorf("the whole matrix gives %v", err)
	}
}

func TestAnInterruptedMatrixGoesOn(t *testing.T) {
	k, store := counted{new(atomic.Int64)}, Store(t.TempDir(), nil)
	x := uniform(rand.New(rand.NewPCG(3, 7)), 300, slowDim)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Gram(ctx, k, x, store, Workers(1), Progress(func(done, _ int) {
		if done == 1 {
			cancel()
		}
	})); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	k.work()
	ok(Gram(t.Context(), k, x, store))
	if work := k.work(); work != triangular(300)-triangular(128) {
		t.Errorf("%d evaluations after the first tile", work)
	}
}

func TestAValueThatIsNotFiniteIsLocatedInTheWhole(t *testing.T) {
	x := uniform(rand.New(rand.NewPCG(3, 8)), 300, slowDim)
	x.Set(280, 0, 1e200)
	if _, err := Gram(t.Context(), counted{new(atomic.Int64)}, x, Store(t.TempDir(), nil)); err == nil || !strings.Contains(err.Error(), "rows 281 and 281") {
		t.Error(err)
	}
}

func TestADamagedTileIsNamedAndComputedAgain(t *testing.T) {
	x, dir := uniform(rand.New(rand.NewPCG(3, 9)), 20, 2), t.TempDir()
	want := ok(Gram(t.Context(), Laplace{}, x, Store(dir, nil)))
	path := tileFiles(dir)[0]
	good := ok(os.ReadFile(path))
	body := good[:len(good)-sha256.Size]
	sealed := func(text []byte) []byte { sum := sha256.Sum256(text); return slices.Concat(text, sum[:]) }
	replaced := func(old, by string) []byte { return sealed(bytes.Replace(body, []byte(old), []byte(by), 1)) }
	flipped := slices.Clone(good)
	flipped[len(body)-9] ^= 1
	for _, c := range []struct {
		text  []byte
		cause string
	}{
		{nil, "truncated"}, {good[:30], "truncated"}, {good[:len(good)-1], "truncated"},
		{flipped, "checksum"}, {append(slices.Clone(good), 0), "checksum"},
		{[]byte("a,b\n1,2\n"), "not a tile"}, {make([]byte, len(good)), "tile"},
		{replaced(`"version":1`, `"version":2`), "format version 2"},
		{replaced(`"inputs":"2"`, `"inputs":"3"`), "other parameters"},
		{sealed(ok(binary.Append(slices.Clone(body), binary.LittleEndian, 1.0))), "should hold"},
		{sealed(ok(binary.Append(slices.Clone(body[:len(body)-8]), binary.LittleEndian, math.NaN()))), "not finite"},
	} {
		if err := os.WriteFile(path, c.text, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Gram(t.Context(), Laplace{}, x, Store(dir, nil)); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: with no warn, %v", c.cause, err)
		}
		var warnings []string
		got := ok(Gram(t.Context(), Laplace{}, x, Store(dir, func(err error) { warnings = append(warnings, err.Error()) })))
		if len(warnings) != 1 || !strings.Contains(warnings[0], path) || !sameBits(got, want) || !bytes.Equal(ok(os.ReadFile(path)), good) {
			t.Errorf("%s: not repaired, or the warnings are %q", c.cause, warnings)
		}
	}
}

// Stores that people hold depend on this file, and on the sides below.
func TestATileOfVersion1IsRead(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/tiles-v1")); err != nil {
		t.Fatal(err)
	}
	got := ok(Gram(t.Context(), Laplace{Sigma: 5}, mat.NewDense(2, 2, []float64{0, 0, 3, 4}), Store(dir, nil)))
	if len(tileFiles(dir)) != 1 || math.Abs(got.At(0, 1)-math.Exp(-1)) > 1e-15 {
		t.Errorf("%d tiles give %v", len(tileFiles(dir)), got.At(0, 1))
	}
}

func triangular(n int) int { return n * (n + 1) / 2 }
