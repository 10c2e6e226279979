package sphere_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/sphere"
)

func TestGegenbauerReference(t *testing.T) {
	for _, row := range loadReference(t).Gegenbauer {
		for i, x := range row.T {
			// At a root the error is relative to the typical value, 1/√N.
			got, want := sphere.Gegenbauer(row.Zeta, row.K, x), row.Q[i]
			if !within(got, want, 1e-11*math.Abs(want)+1e-14/math.Sqrt(sphere.Count(row.Zeta, row.K))) {
				t.Errorf("ζ=%d: Q_%d(%v) = %v, want %v", row.Zeta, row.K, x, got, want)
			}
		}
	}
}

func TestGegenbauerHardValues(t *testing.T) {
	for _, c := range []struct {
		zeta, k      int
		t, want, tol float64
	}{
		{2, 3, 0.5, -1, 0},
		{3, 1000, 0.5, -0.01916825109165028, 1e-13},
		{3072, 300, 0.5, 1.028911858275081e-124, 1e-12},
		{3072, 1001, -1, -1, 0},
		{7, 1000, 1, 1, 0},
		{7, 999, 0, 0, 0},
	} {
		if got := sphere.Gegenbauer(c.zeta, c.k, c.t); !within(got, c.want, c.tol*math.Abs(c.want)) {
			t.Errorf("ζ=%d: Q_%d(%v) = %v, want %v", c.zeta, c.k, c.t, got, c.want)
		}
	}
}

func TestGegenbauersClosedForms(t *testing.T) {
	const angle = 0.7
	circle := sphere.Gegenbauers(make([]float64, 200), 2, math.Cos(angle))
	glome := sphere.Gegenbauers(make([]float64, 200), 4, math.Cos(angle))
	for k := range circle {
		n := float64(k)
		if want := math.Cos(n * angle); !within(circle[k], want, 1e-13) {
			t.Errorf("ζ=2: Q_%d = %v, want %v", k, circle[k], want)
		}
		if want := math.Sin((n+1)*angle) / ((n + 1) * math.Sin(angle)); !within(glome[k], want, 1e-14) {
			t.Errorf("ζ=4: Q_%d = %v, want %v", k, glome[k], want)
		}
	}
	if got := sphere.Gegenbauers(nil, 3, 0.5); len(got) != 0 {
		t.Errorf("no degrees gave %v", got)
	}
}

func TestMultiGegenbauer(t *testing.T) {
	// P_2(1/2)·P_0·P_1(−1/4)
	if got := sphere.MultiGegenbauer(3, []int{2, 0, 1}, []float64{0.5, 0.9, -0.25}); got != 1.0/32 {
		t.Errorf("got %v, want 1/32", got)
	}
}

func TestIndices(t *testing.T) {
	if got, want := fmt.Sprint(slices.Collect(sphere.Indices(2, 2))), "[[0 0] [1 0] [0 1] [2 0] [1 1] [0 2]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	seen := map[[4]int]bool{}
	for k := range sphere.Indices(4, 6) {
		seen[[4]int(k)] = true
	}
	if len(seen) != 210 {
		t.Errorf("%d distinct indices, want C(10,4) = 210", len(seen))
	}
	for k := range sphere.Indices(3, math.MaxInt) {
		if k[1] == 2 {
			break // the run time panics if the sequence goes on
		}
	}
}

func TestPanicsNameTheCause(t *testing.T) {
	for want, call := range map[string]func(){
		"zeta is 1":             func() { sphere.Gegenbauer(1, 2, 0) },
		"degree -1":             func() { sphere.Gegenbauer(3, -1, 0) },
		"zeta is 0, but a pix":  func() { sphere.Gegenbauers(nil, 0, 0) },
		"2 degrees for 1":       func() { sphere.MultiGegenbauer(3, []int{1, 1}, []float64{0}) },
		"degree -2":             func() { sphere.Count(3, 1, -2) },
		"degree -3":             func() { sphere.ExactCount(3, -3) },
		"zeta is 0, but an are": func() { sphere.Area(0) },
		"pixels, -1":            func() { sphere.ToSurface(1, 3, -1) },
		"nodes, not 0":          func() { sphere.AngleRule(3, 0) },
		"nodes, not 1000000":    func() { sphere.GaussRule(3, 1e6) },
		"at least 1 pixel":      func() { sphere.Indices(0, 3) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("recovered %q", got)
				}
			}()
			call()
		})
	}
}

func TestGegenbauerOfNaN(t *testing.T) {
	nan := math.NaN()
	for k, all := range sphere.Gegenbauers(make([]float64, 3), 3, nan) {
		one, multi := sphere.Gegenbauer(3, k, nan), sphere.MultiGegenbauer(3, []int{1, k}, []float64{0.5, nan})
		if !math.IsNaN(all) || !math.IsNaN(one) || !math.IsNaN(multi) {
			t.Errorf("degree %d: got %g, %g and %g", k, all, one, multi)
		}
	}
}
