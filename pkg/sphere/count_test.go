package sphere_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/convspectra/convspectra/pkg/sphere"
)

func TestExactCountReference(t *testing.T) {
	for _, row := range loadReference(t).Counts {
		for i, k := range row.K {
			if got := sphere.ExactCount(row.Zeta, k).String(); got != row.N[i] {
				t.Errorf("N(%d,%d) = %s, want %s", row.Zeta, k, got, row.N[i])
			}
		}
	}
}

func TestCountFormsAgree(t *testing.T) {
	for zeta := 2; zeta <= 110; zeta += 1 + zeta/30 {
		for k := 0; k <= 1000; k += 1 + k/30 {
			want, _ := new(big.Float).SetInt(sphere.ExactCount(zeta, k)).Float64()
			tol := 1e-14 * want
			if want < 1e14 {
				tol = 0
			}
			if got := sphere.Count(zeta, k); !within(got, want, tol) {
				t.Errorf("N(%d,%d) = %v, want %v", zeta, k, got, want)
			}
			if got := sphere.LogCount(zeta, k); !within(got, math.Log(want), 1e-15*math.Log(want)) {
				t.Errorf("ln N(%d,%d) = %v, want %v", zeta, k, got, math.Log(want))
			}
		}
	}
}

func TestCountHardValues(t *testing.T) {
	if n0, n7 := sphere.Count(2, 0), sphere.Count(2, 7); n0 != 1 || n7 != 2 {
		t.Errorf("on the circle N(0) = %v and N(7) = %v, want 1 and 2", n0, n7)
	}
	if got := sphere.ExactCount(100, 20).String(); got != "23887441796755875064155" {
		t.Errorf("N(100,20) = %s", got)
	}
	if got := sphere.LogCount(3072, 300); !within(got, 1008.258462240578, 1e-12) {
		t.Errorf("ln N(3072,300) = %v", got)
	}
	if got := sphere.Count(3072, 300); !math.IsInf(got, 1) {
		t.Errorf("N(3072,300) = %v, want +Inf", got)
	}
}

func TestCountMultipliesOverPixels(t *testing.T) {
	k := []int{2, 0, 1, 3}
	const want = 5 * 1 * 3 * 7
	if n, exact, log := sphere.Count(3, k...), sphere.ExactCount(3, k...), sphere.LogCount(3, k...); n != want || exact.Int64() != want || !within(log, math.Log(want), 1e-14) {
		t.Errorf("got %v, %v and exp(%v), want %v", n, exact, log, want)
	}
}

func TestArea(t *testing.T) {
	for _, row := range loadReference(t).Areas {
		if got := sphere.Area(row.Zeta); !within(got, row.Area, 1e-13*row.Area) {
			t.Errorf("Area(%d) = %v, want %v", row.Zeta, got, row.Area)
		}
	}
	// |S^(ζ+1)| = 2π/ζ·|S^(ζ−1)|, where the areas themselves underflow.
	if got, want := math.Log(sphere.ToSurface(1e300, 602, 1)/sphere.ToSurface(1e300, 600, 1)), math.Log(2*math.Pi/600); !within(got, want, 1e-11) {
		t.Errorf("two dimensions change the logarithm by %v, want %v", got, want)
	}
}

func TestToSurface(t *testing.T) {
	for _, c := range []struct {
		mean         float64
		zeta, pixels int
		want         float64
	}{
		{-0.5, 3, 2, -8 * math.Pi * math.Pi},
		{0.5, 3, 0, 0.5},
		{0, 3, 1000, 0},
		{1e-200, 3, 400, math.Pow(4*math.Pi/math.Sqrt(10), 400)}, // (4π)^400 overflows
	} {
		if got := sphere.ToSurface(c.mean, c.zeta, c.pixels); !within(got, c.want, 1e-12*math.Abs(c.want)) {
			t.Errorf("ToSurface(%v, %d, %d) = %v, want %v", c.mean, c.zeta, c.pixels, got, c.want)
		}
	}
}
