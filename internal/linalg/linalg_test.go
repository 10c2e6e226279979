package linalg

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// onEachBackEnd runs test on gonum and on the library that Variable names.
func onEachBackEnd(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	files := []string{None}
	if file := os.Getenv(Variable); file != "" && file != None {
		files = append(files, file)
	}
	for _, file := range files {
		if err := Use(file); err != nil {
			t.Fatal(err)
		}
		t.Run(Name(), test)
	}
}

// random returns a slice of a larger matrix of NaNs, to expose stray reads.
func random(rng *rand.Rand, rows, cols int) *mat.Dense {
	frame := mat.NewDense(rows+2, cols+3, nil)
	frame.Apply(func(_, _ int, _ float64) float64 { return math.NaN() }, frame)
	a := frame.Slice(1, rows+1, 1, cols+1).(*mat.Dense)
	a.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, a)
	return a
}

// gram returns a strided matrix of the given rank, with NaNs below the diagonal.
func gram(rng *rand.Rand, n, rank int) *mat.SymDense {
	data := make([]float64, (n+2)*(n+2))
	for i := range data {
		data[i] = math.NaN()
	}
	a := mat.NewSymDense(n+2, data).SliceSym(0, n).(*mat.SymDense)
	x := random(rng, n, rank)
	for i := range n {
		for j := i; j < n; j++ {
			a.SetSym(i, j, floats.Dot(x.RawRowView(i), x.RawRowView(j))/float64(rank))
		}
	}
	return a
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

func same(t *testing.T, what string, got, want mat.Matrix) {
	t.Helper()
	if !mat.EqualApprox(got, want, 1e-10) {
		t.Errorf("%s is wrong", what)
	}
}

func TestProducts(t *testing.T) {
	onEachBackEnd(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for _, size := range [][3]int{{1, 1, 1}, {7, 5, 3}, {70, 1, 33}, {65, 130, 67}} {
			m, n, k := size[0], size[1], size[2]
			for _, a := range []mat.Matrix{random(rng, m, k), random(rng, k, m).T()} {
				for _, b := range []mat.Matrix{random(rng, k, n), random(rng, n, k).T()} {
					dst, want := random(rng, m, n), product(a, b)
					want.Apply(func(i, j int, v float64) float64 { return 2*v - dst.At(i, j) }, want)
					Mul(dst, 2, a, b, -1)
					same(t, "Mul", dst, want)
				}
				dst, want := gram(rng, m, 2), product(a, a.T())
				want.Add(want, dst)
				RankK(dst, 1, a, 1)
				same(t, "RankK", dst, want)
			}
			s, b := gram(rng, m, m), random(rng, m, n)
			same(t, "Product", Product(s, b), product(s, b))
			same(t, "QuadraticForms", mat.NewDiagDense(n, QuadraticForms(s, b)), product(b.T(), s, b).DiagView())
		}
	})
}

// inStrips copies a into strips of that height.
func inStrips(a *mat.SymDense, height int) *Triangle {
	t, n, all := new(Triangle), a.SymmetricDim(), mat.DenseCopyOf(a)
	for top := 0; top < n; top += height {
		var rest *mat.Dense
		if top+height < n {
			rest = mat.DenseCopyOf(all.Slice(top, top+height, top+height, n))
		}
		t.Append(Clone(a.SliceSym(top, min(n, top+height))), rest)
	}
	return t
}

func TestCholeskyAndItsLeadingBlocks(t *testing.T) {
	onEachBackEnd(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		a := gram(rng, 150, 400)
		original := Clone(a)
		for _, height := range []int{150, 64, 7} {
			strips := inStrips(a, height)
			same(t, "the strips", strips, original)
			factor, err := strips.Factorize(t.Context(), func(int, int) {})
			if err != nil {
				t.Fatal(err)
			}
			for _, n := range []int{1, 7, 64, 65, 150} {
				f, block := factor.Leading(n), original.SliceSym(0, n)
				u := f.Square()
				same(t, "UᵀU", product(u.T(), u), block)
				b := random(rng, n, 5)
				x := mat.DenseCopyOf(b)
				f.Solve(true, x)
				f.Solve(false, x)
				same(t, "Solve", product(block, x), b)
				want := product(u.T(), b)
				f.TransposeMul(b)
				same(t, "TransposeMul", b, want)
				if values, _, _ := Eigen(block); f.LeastEigenvalue() < values[n-1]*(1-1e-12) || f.LeastEigenvalue() > 3*values[n-1] {
					t.Errorf("the least eigenvalue %v is put at %v", values[n-1], f.LeastEigenvalue())
				}
			}
		}
	})
}

func TestCholeskyNamesTheDependentRow(t *testing.T) {
	onEachBackEnd(t, func(t *testing.T) {
		for seed := range uint64(20) {
			a := gram(rand.New(rand.NewPCG(seed, 3)), 100, 300)
			for j := range 100 {
				a.SetSym(80, j, a.At(4, j))
			}
			a.SetSym(80, 80, a.At(4, 4))
			var singular *SingularError
			if _, err := inStrips(a, 100-5*int(seed)).Factorize(t.Context(), func(int, int) {}); !errors.As(err, &singular) || singular.Row != 81 {
				t.Fatalf("row 81 repeats row 5, but the error is %v", err)
			}
		}
	})
}

func TestEigen(t *testing.T) {
	onEachBackEnd(t, func(t *testing.T) {
		for _, n := range []int{1, 2, 75} {
			a := gram(rand.New(rand.NewPCG(1, 4)), n, n)
			values, vectors, err := Eigen(a)
			if err != nil {
				t.Fatal(err)
			}
			same(t, "VΛVᵀ", product(vectors, mat.NewDiagDense(n, values), vectors.T()), a)
			alone, err := Eigenvalues(a)
			if err != nil || !floats.EqualApprox(alone, values, 1e-12) || values[0] != floats.Max(values) {
				t.Errorf("order %d: eigenvalues %v and %v, error %v", n, alone, values, err)
			}
		}
	})
}

func TestRange(t *testing.T) {
	onEachBackEnd(t, func(t *testing.T) {
		a := gram(rand.New(rand.NewPCG(1, 5)), 40, 6)
		r, err := NewRange(a)
		if err != nil || len(r.Values) != 6 {
			t.Fatalf("rank %d, error %v; want rank 6", len(r.Values), err)
		}
		same(t, "A·A⁺·A", product(a, r.Apply(func(v float64) float64 { return 1 / v }, a)), a)
		if _, err := NewRange(mat.NewSymDense(2, []float64{1, 2, 2, 1})); err == nil {
			t.Error("an indefinite matrix was accepted")
		}
		zero := mat.NewSymDense(2, nil)
		if r, err = NewRange(zero); err != nil {
			t.Fatal(err)
		}
		same(t, "the root of zero", r.Apply(math.Sqrt, mat.NewDiagDense(2, []float64{1, 1})), zero)
	})
}

func TestNonFiniteEntriesAreLocated(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		a := mat.NewSymDense(3, []float64{1, 0, 0, 0, 1, bad, 0, 0, 1})
		_, errValues := Eigenvalues(a)
		_, _, errVectors := Eigen(a)
		_, errFactor := Cholesky(a)
		for _, err := range []error{errValues, errVectors, errFactor} {
			if err == nil || !strings.Contains(err.Error(), "row 2, column 3") {
				t.Errorf("%v gave the error %v", bad, err)
			}
		}
	}
}

func TestConcurrentCalls(t *testing.T) {
	onEachBackEnd(t, func(t *testing.T) {
		var group sync.WaitGroup
		for seed := range uint64(8) {
			group.Go(func() {
				defer LimitThreads(1)()
				a := gram(rand.New(rand.NewPCG(seed, 6)), 90, 200)
				u, err := Cholesky(Clone(a))
				if err != nil {
					t.Error(err)
					return
				}
				same(t, "UᵀU", Product(u.Square().T(), u.Square()), a)
			})
		}
		group.Wait()
	})
}

// offByALittle is a back end whose factor is wrong in the sixth digit.
type offByALittle struct{ pure }

func (b offByALittle) potrf(n int, a []float64, lda int) int {
	defer func() { a[n-1] += 1e-6 }()
	return b.pure.potrf(n, a, lda)
}

func TestSelfTest(t *testing.T) {
	onEachBackEnd(t, func(t *testing.T) {
		if err := selfTest(current()); err != nil {
			t.Error(err)
		}
	})
	if err := selfTest(offByALittle{}); err == nil || !strings.Contains(err.Error(), "dpotrf") {
		t.Errorf("a broken dpotrf gave the error %v", err)
	}
}

func TestBadVariableFallsBackAndSaysWhy(t *testing.T) {
	t.Setenv(Variable, "no-such-library")
	state.routines = nil
	t.Cleanup(func() { state.routines, state.err = nil, nil })
	if err := Err(); Name() != "gonum" || err == nil || !strings.Contains(err.Error(), "no-such-library") {
		t.Errorf("back end %s, error %v", Name(), err)
	}
}

func BenchmarkCholesky(b *testing.B) {
	const n = 2048
	a, work := gram(rand.New(rand.NewPCG(1, 7)), n, 8), mat.NewSymDense(n, nil)
	for i := range n {
		a.SetSym(i, i, a.At(i, i)+1)
	}
	for b.Loop() {
		work.CopySym(a)
		if _, err := Cholesky(work); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N)*n*n*n/3/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}
