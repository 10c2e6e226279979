package spectrum

import (
	"context"
	"math"
	"reflect"
	"testing"

	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestEverySolverIsChosenAndNamed(t *testing.T) {
	parsed := func(spec string) kernel.Kernel {
		k, err := kernel.Parse(spec, kernel.Shape{})
		if err != nil {
			t.Fatal(err)
		}
		return k
	}
	sphere, pixels, circle := dataset.Sphere{Dim: 3}, dataset.Multisphere{Pixels: 4, Zeta: 3}, dataset.Torus{Dim: 1}
	cases := map[string]struct {
		k      kernel.Kernel
		domain dataset.Sampler
	}{
		"one pattern":              {parsed("harmonic:k=1"), pixels},
		"product":                  {kernel.Factorizable{kernel.Step{}, kernel.NTK{Depth: 2}}, pixels},
		"Krawtchouk sums":          {parsed("fc"), dataset.Hypercube(30)},
		"Walsh–Hadamard transform": {parsed("cntk:depth=3"), dataset.Hypercube(30)},
		"closed form":              {kernel.PowerLaw{Nu: 2}, sphere},
		"Rodrigues' formula":       {parsed("ntk[dense relu dense]"), sphere},
		"quadrature":               {parsed("ntk[dense erf dense]"), sphere},
		"mixture of Gaussians":     {parsed("fc"), pixels},
		"mixture of exponentials":  {parsed("cntk:depth=2,head=gap"), pixels},
		"tree":                     {parsed("gpk[conv(2,stride=2) erf flatten dense]"), pixels},
		"cubature":                 {parsed("cntk:depth=3,q=2"), pixels},
		"Fourier series":           {poisson{0.5}, circle},
		"periodic images":          {kernel.Periodic{}, circle},
		"Bessel integrals":         {kernel.Chordal{}, circle},
		"sampling":                 {kernel.Func(poisson{0.5}.Eval), circle},
	}
	for _, s := range solvers {
		c := cases[s.name]
		if got, err := Of(t.Context(), c.k, c.domain, "1"); err != nil || got[0].Solver != s.name || !(got[0].Value > 0) {
			t.Errorf("%s: got %v, %v", s.name, got, err)
		}
	}
	for _, name := range []string{"Rodrigues' formula", "mixture of Gaussians", "Bessel integrals"} {
		c := cases[name]
		if m, err := ModesFor(t.Context(), c.k, c.k, c.domain, Fit{Samples: 8}); err != nil || m.Solver != name {
			t.Errorf("%s: the modes are from %q, %v", name, m.Solver, err)
		}
	}
}

func TestOfIsTheFunctionOfItsDomain(t *testing.T) {
	ntk, cntk, conv := kernel.NTK{Depth: 2}, kernel.CNTK{Depth: 2, Head: kernel.GAP}, kernel.Conv{Filter: 2, Constituent: kernel.Periodic{}}
	for _, c := range []struct {
		k      kernel.Kernel
		domain dataset.Sampler
		index  Index
		want   []Eigenvalue
	}{
		{ntk, dataset.Sphere{Dim: 5}, "7", sphereOf(t, ntk, 5, 7)},
		{cntk, dataset.Multisphere{Pixels: 6, Zeta: 4}, "1:0:2", multisphereOf(t, cntk, 4, 6, []int{1, 0, 2})},
		{conv, dataset.Cube{Dim: 4}, "0:3:-1", torusOf(t, conv, []int{0, 3, -1, 0})},
	} {
		if got, err := Of(t.Context(), c.k, c.domain, c.index); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v: got %v, want %v: %v", c.k, got, c.want, err)
		}
	}
	for _, index := range []Index{"1:1", "1..2", "k", ""} {
		if _, err := Of(t.Context(), ntk, dataset.Sphere{Dim: 3}, index); err == nil {
			t.Errorf("the index %q was taken on a sphere", index)
		}
	}
}

func TestARidgeBringsLargeSizesWithinReach(t *testing.T) {
	const reach = 1000
	list := func(samples int) (m Modes, _ error) {
		if samples > reach {
			return m, ErrTooCostly
		}
		for k := 1.0; k <= 10*float64(samples); k++ {
			m.List = append(m.List, Mode{Eigenvalue: math.Pow(k, -2), Multiplicity: 1})
			m.Tail = 1 / (k + 0.5)
		}
		return m, nil
	}
	// About π/(2√λ) of these modes are learnt.
	for ridge, learnt := range map[float64]float64{1e-2: 15, 1e-5: 496, 1e-6: 1570, 0: 1e9} {
		m, err := search([]Fit{{1e9, ridge}}, list)
		if (err == nil) != (learnt < reach) || err == nil && m.Count() < 10*learnt {
			t.Errorf("ridge %v: %v modes, %v", ridge, m.Count(), err)
		}
	}
}

// cutoffFor returns the total degree that serves so many samples. One pixel is a sphere.
func cutoffFor(ctx context.Context, k kernel.Kernel, zeta, pixels, samples int) (_ int, err error) {
	defer parallel.Recover(&err, panicSource)
	if pixels == 1 {
		pixels = 0
	}
	m, err := newMultiKernel(k, zeta, pixels)
	if err != nil {
		return 0, err
	}
	return m.cutoff(ctx, samples)
}
