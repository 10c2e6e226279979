package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// A specimen is a random resolved kernel, with the shape of its inputs.
type specimen struct {
	k     Kernel
	shape Shape
}

func (s specimen) String() string { return fmt.Sprintf("%v on %v", s.k, s.shape) }

func (s specimen) inputs(rng *rand.Rand, n int) *mat.Dense {
	x := uniform(rng, n, s.shape.pixels()*s.shape.Channels)
	x.Apply(func(_, _ int, v float64) float64 { return 2*v - 1 }, x)
	return x
}

// specimens calls f with kernels of every kind. Arc-cosine kernels get three
// channels, so that no two patches are nearly parallel by chance.
func specimens(n int, f func(*rand.Rand, specimen)) {
	for trial := range n {
		rng := rand.New(rand.NewPCG(7, uint64(trial)))
		shape := Shape{Height: pick(rng, 0, 0, 1, 3, 4), Width: 1 + rng.IntN(7), Channels: 1 + rng.IntN(3)}
		l := Laplace{Sigma: 0.5 + 3*rng.Float64(), Alpha: pick(rng, 1, 1, 0.5, 1.5, 2, 0.7)}
		c := pick[Kernel](rng, l, l, Chordal(l), BiasNTK{})
		kind := rng.IntN(9)
		if kind > 4 || c == (BiasNTK{}) {
			shape.Channels = 3
		}
		patches := Local{c, 1 + rng.IntN(shape.Width), pick(rng, 1, 1, 2, 3, 9), pick(rng, Circular, NoPad), shape}
		if shape.Height > 0 {
			patches.Filter = min(patches.Filter, shape.Height)
		}
		net := CGPK{1 + rng.IntN(3), 1 + rng.IntN(5), 1 + rng.IntN(4), Head(rng.IntN(3)), pick(rng, Circular, ZeroPad), shape}
		if net.Pad == ZeroPad {
			net.Filter, net.First = net.Filter|1, net.First|1
		}
		kinds := []Kernel{c, patches, patches, Conv(patches), Conv(patches), pick[Kernel](rng, GPK{net.Depth}, NTK{net.Depth}), net, CNTK(net), CNTK(net)}
		f(rng, specimen{kinds[kind], shape})
	}
}

// byDefinition returns a scalar evaluation that shares no loop with the vector plans.
func (s specimen) byDefinition() Func {
	deep := func(k CGPK, tangent bool) Func {
		return func(x, y []float64) float64 { return deepByDefinition(k, tangent, x, y) }
	}
	whole := Shape{Width: 1, Channels: s.shape.pixels() * s.shape.Channels}
	switch k := s.k.(type) {
	case CGPK:
		return deep(k, false)
	case CNTK:
		return deep(CGPK(k), true)
	case GPK:
		return deep(CGPK{Depth: k.Depth, Filter: 1, First: 1, Shape: whole}, false)
	case NTK:
		return deep(CGPK{Depth: k.Depth, Filter: 1, First: 1, Shape: whole}, true)
	}
	return s.k.Eval
}

func TestVectorPlansFollowTheDefinitions(t *testing.T) {
	specimens(400, func(rng *rand.Rand, s specimen) {
		x, y := s.inputs(rng, 2), s.inputs(rng, pick(rng, 1, 5, 9))
		if d := gap(ok(Cross(t.Context(), s.k, x, y)), entrywise(s.byDefinition(), x, y)); !(d <= 1e-13) {
			t.Errorf("%v: off by %.1e", s, d)
		}
	})
}

func TestMatricesAreSymmetricAndPositive(t *testing.T) {
	specimens(150, func(rng *rand.Rand, s specimen) {
		x := s.inputs(rng, 11)
		gram := ok(Gram(t.Context(), s.k, x))
		if d := gap(ok(Cross(t.Context(), s.k, x, mat.DenseCopyOf(x))), gram); !(d <= 1e-14) {
			t.Errorf("%v: Cross differs from Gram by %.1e", s, d)
		}
		for i, v := range ok(Diagonal(t.Context(), s.k, x)) {
			if v != gram.At(i, i) {
				t.Errorf("%v: Diagonal[%d] = %v, and Gram has %v", s, i, v, gram.At(i, i))
			}
		}
		var eig mat.EigenSym
		if !eig.Factorize(gram, false) || !(eig.Values(nil)[0] >= -1e-14*mat.Trace(gram)) {
			t.Errorf("%v: eigenvalues %v", s, eig.Values(nil))
		}
	})
}

// shifted returns x with every input moved by one pixel across, circularly.
func (s specimen) shifted(x *mat.Dense) *mat.Dense {
	row := s.shape.Width * s.shape.Channels
	out := mat.DenseCopyOf(x)
	out.Apply(func(i, j int, _ float64) float64 { return x.At(i, j/row*row+(j+s.shape.Channels)%row) }, x)
	return out
}

func TestShiftInvariance(t *testing.T) {
	var joint, separate int
	specimens(300, func(rng *rand.Rand, s specimen) {
		var together, apart bool
		switch k := s.k.(type) {
		case Local:
			together = k.Pad == Circular && k.Stride == 1
		case Conv:
			apart = k.Pad == Circular && k.Stride == 1
		case CNTK:
			together, apart = k.Pad == Circular && k.Head == Trace, k.Pad == Circular && k.Head == GAP
		}
		x, y := s.inputs(rng, 3), s.inputs(rng, 4)
		moved := y
		switch {
		case together:
			joint, moved = joint+1, s.shifted(y)
		case apart:
			separate++
		default:
			return
		}
		if d := gap(ok(Cross(t.Context(), s.k, s.shifted(x), moved)), ok(Cross(t.Context(), s.k, x, y))); !(d <= 1e-14) {
			t.Errorf("%v: a shift moves it by %.1e", s, d)
		}
	})
	if joint < 10 || separate < 10 {
		t.Errorf("only %d and %d kernels were tried", joint, separate)
	}
}

func TestRotationInvariance(t *testing.T) {
	specimens(100, func(rng *rand.Rand, s specimen) {
		if slices.ContainsFunc([]Kernel{s.k, constituentOf(s.k)}, func(k Kernel) bool { _, is := k.(Chordal); return is }) {
			return
		}
		var qr mat.QR
		var q mat.Dense
		qr.Factorize(uniform(rng, s.shape.Channels, s.shape.Channels))
		qr.QTo(&q)
		x := s.inputs(rng, 5)
		var turned mat.Dense
		turned.Mul(mat.NewDense(5*s.shape.pixels(), s.shape.Channels, x.RawMatrix().Data), &q)
		y := mat.NewDense(5, x.RawMatrix().Cols, turned.RawMatrix().Data)
		if d := gap(ok(Gram(t.Context(), s.k, y)), ok(Gram(t.Context(), s.k, x))); !(d <= 1e-13) {
			t.Errorf("%v: rotating the channels moves it by %.1e", s, d)
		}
	})
}

func constituentOf(k Kernel) Kernel {
	switch k := k.(type) {
	case Local:
		return k.Constituent
	case Conv:
		return k.Constituent
	}
	return nil
}

func TestSpecsRoundTrip(t *testing.T) {
	specimens(300, func(_ *rand.Rand, s specimen) {
		if back, err := Parse(fmt.Sprint(s.k), s.shape); err != nil || back != s.k {
			t.Errorf("%#v comes back as %#v, %v", s.k, back, err)
		}
		if back, err := ParseShape(s.shape.String()); err != nil || back != s.shape {
			t.Errorf("%#v comes back as %#v, %v", s.shape, back, err)
		}
	})
}
