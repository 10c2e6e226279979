package kernel

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func fromRows(rows ...[]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

func uniform(rng *rand.Rand, rows, cols int) *mat.Dense {
	x := mat.NewDense(rows, cols, nil)
	x.Apply(func(int, int, float64) float64 { return rng.Float64() }, x)
	return x
}

// ok returns v. It panics on an error, which fails the test with its message.
func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// entrywise returns the matrix of f on the rows of x and y.
func entrywise(f func(x, y []float64) float64, x, y *mat.Dense) *mat.Dense {
	m := mat.NewDense(x.RawMatrix().Rows, y.RawMatrix().Rows, nil)
	m.Apply(func(i, j int, _ float64) float64 { return f(x.RawRowView(i), y.RawRowView(j)) }, m)
	return m
}

// gap returns the largest difference between two matrices, relative to the
// largest entry of the second. It is NaN if any entry is.
func gap(got, want mat.Matrix) float64 {
	rows, cols := want.Dims()
	diff, size := 0.0, math.SmallestNonzeroFloat64
	for i := range rows {
		for j := range cols {
			diff, size = max(diff, math.Abs(got.At(i, j)-want.At(i, j))), max(size, math.Abs(want.At(i, j)))
		}
	}
	return diff / size
}

// Each group of testdata/matrices.json says how it was computed.
func TestReferenceMatrices(t *testing.T) {
	var groups []struct {
		Shape string
		X, Y  [][]float64
		Cases []struct {
			Spec        string
			Gram, Cross [][]float64
		}
	}
	if err := json.Unmarshal(ok(os.ReadFile("testdata/matrices.json")), &groups); err != nil || len(groups) == 0 {
		t.Fatalf("%d groups: %v", len(groups), err)
	}
	for _, g := range groups {
		x, y := fromRows(g.X...), fromRows(g.Y...)
		for _, c := range g.Cases {
			k := ok(Parse(c.Spec, ok(ParseShape(g.Shape))))
			check := func(route string, got mat.Matrix, want [][]float64) {
				if d := gap(got, fromRows(want...)); !(d <= 1e-12) {
					t.Errorf("%s on %s: %s is off by %.1e", c.Spec, g.Shape, route, d)
				}
			}
			check("Cross", ok(Cross(t.Context(), k, x, y)), c.Cross)
			check("Eval", entrywise(k.Eval, x, y), c.Cross)
			if c.Gram != nil {
				check("Gram", ok(Gram(t.Context(), k, x)), c.Gram)
			}
		}
	}
}

func TestPeriodicMatchesTheSumOverImages(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, sigma := range []float64{0.002, 0.02, 0.25, 1, 3, 100} {
		for range 10 {
			z := rng.Float64()
			got := Periodic{sigma}.Eval([]float64{z}, []float64{7})
			want := (math.Exp(-z/sigma) + math.Exp((z-1)/sigma)) / -math.Expm1(-1/sigma)
			if !(math.Abs(got/want-1) <= 1e-13+2e-15/sigma) {
				t.Errorf("σ = %v, z = %v: %v, want %v", sigma, z, got, want)
			}
		}
	}
	for _, sigma := range []float64{0.01, 0.1, 0.5} {
		z, reach := []float64{rng.Float64(), 0.5, 1e-9}, 2+math.Ceil(44*sigma)
		var want float64
		for a := -reach; a <= reach; a++ {
			var plane float64
			for b := -reach; b <= reach; b++ {
				for c := -reach; c <= reach; c++ {
					plane += math.Exp(-math.Hypot(math.Hypot(z[0]+a, z[1]+b), z[2]+c) / sigma)
				}
			}
			want += plane
		}
		if got := (Periodic{sigma}).Eval(z, make([]float64, 3)); !(math.Abs(got/want-1) <= 1e-13) {
			t.Errorf("σ = %v, z = %v: %v, want %v", sigma, z, got, want)
		}
	}
	// A wide kernel on many coordinates is its constant Fourier mode.
	const s, sigma = 9.0, 9.0
	want := math.Pow(2*sigma, s) * math.Pow(math.Pi, (s-1)/2) * math.Gamma((s+1)/2)
	if got := (Periodic{sigma}).Eval(uniform(rng, 1, s).RawRowView(0), make([]float64, s)); !(math.Abs(got/want-1) <= 1e-13) {
		t.Errorf("s = σ = 9: %v, want %v", got, want)
	}
}

// deepByDefinition runs the recursion of the package comment on every pair of
// pixels, with cosines and no offsets or planes.
func deepByDefinition(k CGPK, tangent bool, x, y []float64) float64 {
	s := k.Shape
	n := s.pixels()
	dots := func(u, v []float64) *mat.Dense {
		var m mat.Dense
		m.Mul(mat.NewDense(n, s.Channels, u), mat.NewDense(n, s.Channels, v).T())
		return &m
	}
	// move returns the pixel at (di, dj) from p, if there is one.
	move := func(p, di, dj int) (int, bool) {
		i, j := p/s.Width+di, p%s.Width+dj
		if k.Pad == Circular {
			i, j = i%s.rows(), j%s.Width
		}
		return i*s.Width + j, i >= 0 && i < s.rows() && j >= 0 && j < s.Width
	}
	mean := func(m *mat.Dense, q int) *mat.Dense {
		tall := q
		if s.Height == 0 {
			tall = 1
		}
		out := mat.NewDense(n, n, nil)
		out.Apply(func(p, r int, sum float64) float64 {
			for w := range tall * q {
				di, dj := w/q, w%q
				if k.Pad == ZeroPad {
					di, dj = di-tall/2, dj-q/2
				}
				p2, inX := move(p, di, dj)
				if r2, inY := move(r, di, dj); inX && inY {
					sum += m.At(p2, r2)
				}
			}
			return sum / float64(tall*q)
		}, out)
		return out
	}
	g, t, a, b := dots(x, y), dots(x, y), dots(x, x), dots(y, y)
	for q, layer := k.First, 0; layer < k.Depth; q, layer = k.Filter, layer+1 {
		g, t, a, b = mean(g, q), mean(t, q), mean(a, q), mean(b, q)
		for p := range n {
			for r := range n {
				norm := math.Sqrt(a.At(p, p) * b.At(r, r))
				u := g.At(p, r) / norm
				g.Set(p, r, norm*Kappa1(u))
				t.Set(p, r, Kappa0(u)*t.At(p, r)+g.At(p, r))
			}
		}
	}
	if tangent {
		g = t
	}
	return [...]float64{EqNet: g.At(0, 0), Trace: mat.Trace(g) / float64(n), GAP: mat.Sum(g) / float64(n*n)}[k.Head]
}
