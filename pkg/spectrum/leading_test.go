package spectrum

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/sphere"
)

// Every multi-index up to a high degree is asked for by itself. Above the list's end, the two must hold the same.
func TestLeadingModesAgainstEveryIndex(t *testing.T) {
	const (
		zeta, pixels, samples, cutoff = 3, 4, 12, 9

		deep    = "ntk[conv(1,w=2) gelu 2*[conv(2,stride=2,w=2) gelu] flatten dense]"
		shallow = "ntk[conv(2,stride=2,w=2,b=0.3) erf flatten dense]"
		pooled  = "ntk[conv(2,stride=2,w=2) gelu gap dense]"
	)
	spec := func(s string) kernel.Kernel { return fromSpec(t, s) }
	// Its largest eigenvalue has every pixel active, and those on the way there vanish.
	parity := kernel.Hierarchical{Depth: 3, Stride: 2, Node: slices.Repeat(kernel.Factorizable{kernel.DotFunc(func(g float64) float64 { return g })}, 2)}
	var indices [][]int
	for index := range sphere.Indices(pixels, cutoff) {
		indices = append(indices, slices.Clone(index))
	}
	known := map[string][]Eigenvalue{}
	all := func(k kernel.Kernel) []Eigenvalue {
		if known[fmt.Sprint(k)] == nil {
			known[fmt.Sprint(k)] = briefly(t, k, zeta, pixels, 0, indices)
		}
		return known[fmt.Sprint(k)]
	}
	for _, c := range []struct {
		teacher, student kernel.Kernel
		alike            bool
	}{
		{spec(deep), spec(deep), true},
		{spec(shallow), spec(deep), true},
		{kernel.Laplace{}, spec(deep), true},
		{spec("gpk[conv(2,stride=2) erf pixel dense]"), spec(deep), false},
		{spec("gpk[conv(2,pad=none) erf flatten dense]"), spec(deep), false},
		{spec(deep), spec(shallow), true},
		{spec(shallow), spec("ntk[conv(4,stride=4,w=2) erf flatten dense]"), false},
		{spec(shallow), spec(pooled), true},
		{spec(pooled), spec(deep), true},
		{spec(deep), parity, false},
	} {
		label := fmt.Sprintf("%.40v for %.40v", c.student, c.teacher)
		modes, err := LeadingModes(t.Context(), c.teacher, c.student, zeta, pixels, samples)
		if err != nil {
			t.Fatal(label, err)
		}
		s, _ := newMultiKernel(c.student, zeta, pixels)
		teacher, _ := newMultiKernel(c.teacher, zeta, pixels)
		if alike := teacher.hasSymmetriesOf(s); alike != c.alike && s.tree.Generators() != nil {
			t.Errorf("%s: the teacher has the student's symmetries: %v", label, alike)
		}
		var count, power float64
		for i, e := range all(c.student) {
			if e.Value < 0.9999*modes.List[len(modes.List)-1].Eigenvalue {
				continue
			}
			// Two shifts of a pooled index name the same eigenfunctions.
			n, own, taught := sphere.Count(zeta, indices[i]...), 1.0, 1.0
			if s.Pooled && slices.Max(indices[i]) > 0 {
				own = 0.5
			}
			if (s.Pooled || teacher.Pooled) && slices.Max(indices[i]) > 0 {
				taught = 0.5
			}
			count, power = count+own*n, power+taught*n*all(c.teacher)[i].Value
		}
		if listed := modes.Power() - modes.Unlearnable; modes.Count() != count || !(math.Abs(listed-power) <= 1e-6*power) {
			t.Errorf("%s: %v modes with the power %v, want %v with %v", label, modes.Count(), listed, count, power)
		}
	}
}

// A pattern's power must find its mode from any member of the orbit.
func TestLeadingModesOfAPattern(t *testing.T) {
	const pixels = 8
	student := binaryTree(t, 3)
	own, err := LeadingModes(t.Context(), student, student, 3, pixels, 50)
	if err != nil {
		t.Fatal(err)
	}
	modes, err := LeadingModes(t.Context(), fromSpec(t, "harmonic:k=0:0:0:0:0:1:0:1"), student, 3, pixels, 50)
	if err != nil {
		t.Fatal(err)
	}
	want := multisphereOf(t, student, 3, pixels, []int{1, 0, 1})[0].Value
	i := slices.IndexFunc(modes.List, func(m Mode) bool { return m.Power > 0 })
	// There are 8 pairs of cousins, with 9 harmonics each.
	if i < 0 || modes.Count() != own.Count() || modes.List[i].Multiplicity != 72 || math.Abs(modes.List[i].Eigenvalue/want-1) > roughTolerance {
		t.Errorf("mode %d of %v has the power; want the eigenvalue %v", i, modes.List, want)
	}
}

func TestLeadingModesRefusals(t *testing.T) {
	k := binaryTree(t, 4)
	if _, err := LeadingModes(WithBudget(t.Context(), 4e8), k, k, 3, 16, 1e15); !errors.Is(err, ErrTooCostly) {
		t.Errorf("too many samples: %v", err)
	}
	if _, err := LeadingModes(t.Context(), k, k, 3, 16, 0); err == nil {
		t.Error("no samples, and no error")
	}
}

func BenchmarkLeadingModes(b *testing.B) {
	for _, c := range []struct{ teacher, student, zeta int }{{4, 4, 3}, {4, 4, 2}, {1, 4, 2}, {6, 6, 3}, {1, 1, 2}} {
		b.Run(fmt.Sprintf("%+v", c), func(b *testing.B) {
			for b.Loop() {
				modes, err := LeadingModes(b.Context(), binaryTree(b, c.teacher), binaryTree(b, c.student), c.zeta, 1<<c.student, 1e4)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(modes.List)), "orbits")
			}
		})
	}
}
