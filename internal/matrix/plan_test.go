package matrix_test

import (
	"testing"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/matrix"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// The values of these plans are tested in package kernel, on these kernels.

func lower(t *testing.T, spec, shapeText string) *lowered.Kernel {
	t.Helper()
	shape, err := kernel.ParseShape(shapeText)
	if err != nil {
		t.Fatal(err)
	}
	k, err := kernel.Parse(spec, shape)
	if err != nil {
		t.Fatal(err)
	}
	l, err := kernel.Lower(k, lowered.Values(max(shape.Height, 1)*shape.Width*shape.Channels))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestPlans(t *testing.T) {
	for _, c := range []struct {
		want, shape string
		specs       []string
	}{
		{"direct", "7", []string{"conv:s=3", "conv:s=7", "local:s=7", "conv:s=7,c=ntk", "conv:s=7,c=chordal", "conv:s=7,stride=2", "conv:s=2,alpha=2,pad=none"}},
		{"direct", "3x4x3", []string{"conv:s=2,c=ntk", "local:s=2,stride=2", "conv:s=1,c=chordal"}},
		{"shared", "3x4x3", []string{"conv:s=3", "local:s=2,alpha=0.7", "local:s=3,c=ntk"}},
		{"scalar", "7", []string{"conv:s=2,c=periodic"}},
		{"network", "8x8x2", []string{"cntk:depth=2,head=trace"}},
		{"network, gathered", "8x8x2", []string{"ntk[conv(3) relu pool(2) conv(3) erf gap dense]"}},
		{"wide, expanded", "10x10x3", []string{"fc", "fc:alpha=2", "fc:alpha=0.7", "local:s=10,stride=10"}},
		{"wide, expanded", "12x12x8", []string{"local:s=6,stride=6", "conv:s=6,stride=6"}},
		{"wide", "10x10x3", []string{
			"fc:c=chordal", "fc:c=ntk", "gpk:depth=2", "ntk:depth=3", "ntk[2*[dense(b=0.1) tanh] res[dense] dense]", "ntk[dense]",
			"local:s=6,stride=3", "local:s=7,stride=9,pad=none", "conv:s=5,stride=5,c=chordal", "conv:s=4,stride=6,c=ntk",
		}},
	} {
		for _, spec := range c.specs {
			if got := matrix.PlanName(lower(t, spec, c.shape)); got != c.want {
				t.Errorf("%s on %s has the plan %q, want %q", spec, c.shape, got, c.want)
			}
		}
	}
}

func TestPointersTakeThePlanOfTheirValues(t *testing.T) {
	for k, want := range map[kernel.Kernel]string{
		&kernel.Laplace{}: "direct", &kernel.Conv{Filter: 2, Constituent: &kernel.BiasNTK{}}: "direct", &kernel.CNTK{Depth: 2}: "network",
	} {
		if l, err := kernel.Lower(k, lowered.Values(5)); err != nil || matrix.PlanName(l) != want {
			t.Errorf("%T does not have the plan %q: %v", k, want, err)
		}
	}
}

// Stored tiles are found by their sides.
func TestTileSides(t *testing.T) {
	for spec, want := range map[string]int{
		"fc": 1024, "ntk:depth=3": 1024, "local:s=3": 1024, "conv:s=3": 64,
		"cntk:depth=5,first=3,head=trace,pad=zero": 1024, "cntk:depth=5,first=3,head=gap,pad=zero": 32,
	} {
		if got, err := matrix.TileSide(lower(t, spec, "32x32x3")); got != want {
			t.Errorf("%s has tiles of %d rows, want %d: %v", spec, got, want, err)
		}
	}
}

func TestWorkingMemoryIsBounded(t *testing.T) {
	if bytes, err := matrix.WorkerBytes(lower(t, "cntk:depth=4,first=3,head=gap,pad=zero", "32x32x3"), 50000); err != nil || bytes > 6e6 {
		t.Errorf("a worker plans on %.0f bytes: %v", bytes, err)
	}
}
