package spectrum_test

import (
	"math"
	"slices"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

func TestIndex(t *testing.T) {
	for want, entries := range map[spectrum.Index][]int{"0": {0, 0, 0, 0}, "1:0:2": {1, 0, 2, 0}, "0:0:0:-12": {0, 0, 0, -12}} {
		got := spectrum.IndexOf(entries...)
		back, err := got.Entries(4)
		if got != want || err != nil || !slices.Equal(back, entries) {
			t.Errorf("%v is %q, and reads back as %v, %v", entries, got, back, err)
		}
	}
	for _, bad := range []spectrum.Index{"", "1:x", "1::2", "1:0:0:0:1"} {
		if entries, err := bad.Entries(4); err == nil {
			t.Errorf("%q reads as %v", bad, entries)
		}
	}
}

// Asked for by its index, each leading mode has the eigenvalue that the list gives it.
func TestModesKnowTheirIndex(t *testing.T) {
	ctx := t.Context()
	check := func(k kernel.Kernel, n int, m spectrum.Modes, err error, solve func([][]int) ([]spectrum.Eigenvalue, error)) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		list := m.List[:min(60, len(m.List))]
		indices := make([][]int, len(list))
		for i, mode := range list {
			if indices[i], err = mode.Index.Entries(n); err != nil {
				t.Fatalf("%v: mode %d: %v", k, i, err)
			}
		}
		found, err := solve(indices)
		if err != nil {
			t.Fatal(err)
		}
		for i, mode := range list {
			if math.Abs(found[i].Value-mode.Eigenvalue) > 1e-5*mode.Eigenvalue {
				t.Errorf("%v: %+v, and its index has the eigenvalue %g", k, mode, found[i].Value)
			}
		}
	}
	for _, k := range []kernel.Kernel{
		kernel.CNTK{Depth: 2, Filter: 3, Head: kernel.GAP},
		kernel.CGPK{Depth: 2, Filter: 2, Head: kernel.Trace, Shape: kernel.Shape{Height: 2, Width: 3, Channels: 3}},
	} {
		m, err := spectrum.MultisphereModes(ctx, k, k, 3, 6, 6)
		check(k, 6, m, err, func(indices [][]int) ([]spectrum.Eigenvalue, error) {
			return spectrum.Multisphere(ctx, k, 3, 6, indices)
		})
	}
	skew, err := kernel.NewFourier(2, 4, func(n []int) float64 { return 1 / float64(1+n[0]*n[0]+n[0]*n[1]+3*n[1]*n[1]) })
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range []kernel.Kernel{
		kernel.Conv{Constituent: kernel.Chordal{}, Filter: 3},
		kernel.Local{Constituent: kernel.Periodic{}, Filter: 3, Stride: 2},
		kernel.Conv{Constituent: skew, Filter: 2},
	} {
		m, err := spectrum.TorusModes(ctx, k, k, 4)
		check(k, 4, m, err, func(waves [][]int) ([]spectrum.Eigenvalue, error) { return spectrum.Torus(ctx, k, waves) })
	}
}
