package kernel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/series"
)

func pointerTo(k Kernel) Kernel {
	p := reflect.New(reflect.TypeOf(k))
	p.Elem().Set(reflect.ValueOf(k))
	return p.Interface().(Kernel)
}

func TestPointersHaveTheMatricesOfTheirValues(t *testing.T) {
	specimens(100, func(rng *rand.Rand, s specimen) {
		x, pointers := s.inputs(rng, 5), []Kernel{pointerTo(s.k)}
		if l, is := s.k.(Local); is {
			l.Constituent = pointerTo(l.Constituent)
			pointers = append(pointers, l)
		}
		for _, p := range pointers {
			if !mat.Equal(ok(Gram(t.Context(), p, x)), ok(Gram(t.Context(), s.k, x))) {
				t.Errorf("%v: the pointer has another Gram matrix", s)
			}
		}
	})
}

func TestPointersHaveSeries(t *testing.T) {
	law, net, node := PowerLaw{1, 2}, CNTK{Depth: 2, Filter: 2}, Factorizable{GPK{1}, Step{}}
	for _, pair := range [][2]Kernel{
		{&net, net},
		{Factorizable{&law, &NTK{2}}, Factorizable{law, NTK{2}}},
		{&Hierarchical{Depth: 2, Leaf: &GPK{1}, Node: &Factorizable{&Laplace{}, nil}}, Hierarchical{Depth: 2, Leaf: GPK{1}, Node: Factorizable{Laplace{}, nil}}},
		{&node, node},
	} {
		if got, want := ok(Taylor(pair[0], 3, 3)), ok(Taylor(pair[1], 3, 3)); !reflect.DeepEqual(got, want) {
			t.Errorf("%T: got %v, want %v", pair[0], got, want)
		}
	}
}

// picky is a user's kernel that takes only inputs of one length.
type picky struct{ dim int }

func (picky) Eval(_, _ []float64) float64 { return 1 }

func (k picky) Validate(dim int) error {
	if dim != 0 && dim != k.dim {
		return fmt.Errorf("picky takes %d values, not %d", k.dim, dim)
	}
	return nil
}

// batchFunc is a user's kernel that forms whole matrices.
type batchFunc func(ctx context.Context, x, y *mat.Dense) *mat.Dense

func (batchFunc) Eval(_, _ []float64) float64 { panic("Eval was called") }

func (f batchFunc) Cross(ctx context.Context, x, y *mat.Dense) (*mat.Dense, error) {
	return f(ctx, x, y), nil
}

func TestBadKernelsGiveErrors(t *testing.T) {
	x := uniform(rand.New(rand.NewPCG(1, 1)), 40, 4)
	for _, c := range []struct {
		k      Kernel
		phrase string
	}{
		{&CNTK{}, "depth is 0"},
		{&Laplace{Sigma: -1}, "sigma is -1"},
		{&GPK{}, "depth is 0"},
		{&Factorizable{nil, nil, nil}, "3 pixels"},
		{Conv{Filter: 2, Constituent: &Chordal{Alpha: 3}}, "alpha is 3"},
		{(*Local)(nil), "nil"},
		{(*picky)(nil), "nil"},
		{picky{3}, "takes 3 values, not 4"},
		{Local{Filter: 2, Constituent: &picky{4}}, "takes 4 values, not 2"},
		{struct{ CNTK }{}, "depth is 0"},
		{Func(func(_, _ []float64) float64 { panic("my mistake") }), "my mistake"},
		{batchFunc(func(context.Context, *mat.Dense, *mat.Dense) *mat.Dense { panic(errors.New("my mistake")) }), "my mistake"},
	} {
		_, errGram := Gram(t.Context(), c.k, x)
		_, errCross := Cross(t.Context(), c.k, x, x)
		_, errDiagonal := Diagonal(t.Context(), c.k, x)
		for _, err := range []error{errGram, errCross, errDiagonal} {
			if err == nil || !strings.Contains(err.Error(), c.phrase) {
				t.Errorf("%T: got %v, want %q", c.k, err, c.phrase)
			}
		}
	}
}

// firstTwo embeds a kernel of two values, and takes longer inputs.
type firstTwo struct{ CNTK }

func (k firstTwo) Eval(x, y []float64) float64 { return k.CNTK.Eval(x[:2], y[:2]) }

func TestAWrapperIsNotTakenForItsKernel(t *testing.T) {
	k := firstTwo{CNTK{Depth: 2, Head: Trace, Shape: Shape{Width: 2}}}
	x := uniform(rand.New(rand.NewPCG(1, 2)), 3, 5)
	if !mat.Equal(ok(Cross(t.Context(), k, x, x)), entrywise(k.Eval, x, x)) {
		t.Error("the matrix is not that of the wrapper's Eval")
	}
	if l := ok(Lower(k, lowered.Values(5))); l.Network != nil || l.Count() != 1 || l.Size() != 5 {
		t.Errorf("the wrapper is lowered to %+v", l)
	}
}

func TestBatchDiagonalTakesFewCallsAndTheWorkers(t *testing.T) {
	calls := 0
	linear := batchFunc(func(ctx context.Context, x, y *mat.Dense) *mat.Dense {
		if calls++; parallel.Workers(ctx) != 7 {
			t.Errorf("the kernel is given %d workers", parallel.Workers(ctx))
		}
		var m mat.Dense
		m.Mul(x, y.T())
		return &m
	})
	x := mat.NewDense(100, 1, nil)
	x.Apply(func(i, _ int, _ float64) float64 { return float64(i) }, x)
	diagonal := ok(Diagonal(t.Context(), linear, x, Workers(7)))
	for i := range 100 {
		if diagonal[i] != float64(i*i) {
			t.Errorf("entry %d is %v", i, diagonal[i])
		}
	}
	if calls > 4 {
		t.Errorf("100 inputs took %d calls", calls)
	}
}

// A preset is the mean of one field's EqNet over its windows, on any inputs.
func TestWindowsOfPresets(t *testing.T) {
	specimens(300, func(rng *rand.Rand, s specimen) {
		k, is := s.k.(CGPK)
		if !is {
			return
		}
		x := s.inputs(rng, 2)
		grid, field := k.fields()
		if got, want := meanOverWindows(grid, field.Eval, x.RawRowView(0), x.RawRowView(1)), k.Eval(x.RawRowView(0), x.RawRowView(1)); !(math.Abs(got-want) <= 1e-13*(1+want)) {
			t.Errorf("%v: the mean over windows is %v, and the kernel %v", s, got, want)
		}
	})
}

func meanOverWindows(grid window.Grid, constituent func(x, y []float64) float64, x, y []float64) float64 {
	var sum, terms float64
	for i := range grid.Count() {
		for j := range grid.Count() {
			if i == j || grid.Pooled {
				sum, terms = sum+constituent(patchOf(grid, x, i), patchOf(grid, y, j)), terms+1
			}
		}
	}
	return sum / terms
}

func patchOf(grid window.Grid, x []float64, id int) (patch []float64) {
	for _, i := range grid.Window(id) {
		patch = append(patch, x[i])
	}
	return patch
}

func TestNamesTellKernelsApart(t *testing.T) {
	pair := Factorizable{GPK{1}, Step{}}
	seen := map[string]int{}
	for i, k := range []Kernel{
		Step{}, pair, Factorizable{Step{}, GPK{1}}, Factorizable{GPK{1}, nil}, Factorizable{nil, GPK{1}}, Factorizable{GPK{1}},
		Hierarchical{Depth: 2, Node: pair}, Hierarchical{Depth: 3, Node: pair}, Hierarchical{Depth: 3, Stride: 2, Node: pair},
		Hierarchical{Depth: 2, Leaf: Step{}, Node: pair}, ok(AsMultiDot(Hierarchical{Depth: 2, Node: pair}, 3)),
		Polynomial(series.New(1, 2)), Polynomial(series.New(1, 2.0000000001)), Polynomial(series.New(1, 2, 0)),
		ok(AsMultiDot(CGPK{Depth: 2}, 3)), ok(AsMultiDot(CNTK{Depth: 2}, 3)), ok(AsMultiDot(CNTK{Depth: 2}, 4)),
		Local{Filter: 2, Constituent: Step{}}, Local{Filter: 2, Constituent: pair},
	} {
		name := ok(Name(k))
		if j, twice := seen[name]; twice {
			t.Errorf("kernels %d and %d are both %s", j, i, name)
		}
		seen[name] = i
	}
	f := DotFunc(Kappa0)
	for _, k := range []Kernel{f, Factorizable{Step{}, f}, Hierarchical{Depth: 2, Leaf: f, Node: pair}, MultiDotFunc(1, nil), struct{ Step }{}} {
		if name, err := Name(k); err == nil {
			t.Errorf("%T has the name %s", k, name)
		}
	}
}
