package main

import (
	"slices"
	"testing"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestTeacherOnImages(t *testing.T) {
	const line = "curve --teacher conv:s=2 --student local:s=2 --sizes 8,16 "
	for flags, c := range map[string]struct {
		domain   dataset.Sampler
		channels int
	}{
		"--shape 3x4x2":                               {dataset.Cube{Dim: 24}, 2},
		"--shape 3x4x2 --domain multisphere":          {dataset.Multisphere{Pixels: 12, Zeta: 2}, 2},
		"--shape 3x4x1 --domain multisphere --dim 12": {dataset.Multisphere{Pixels: 12, Zeta: 1}, 1},
	} {
		shape := kernel.Shape{Height: 3, Width: 4, Channels: c.channels}
		teacher, student := kernel.Conv{Constituent: kernel.Laplace{}, Filter: 2, Shape: shape}, kernel.Local{Constituent: kernel.Laplace{}, Filter: 2, Shape: shape}
		got := invokef(t, line+"%s", flags).column("error")
		want, err := curve.Simulate(t.Context(), teacher, student, c.domain, curve.Options{Sizes: []int{8, 16}, Seed: 1})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got, want.Error) {
			t.Errorf("%s: got %v, want %v", flags, got, want.Error)
		}
	}
	invokef(t, line+"--shape 3x4x2 --dim 12").expect(exitUsage, "makes it 24")
	invokef(t, line+"--shape 3x4x2 --domain multisphere --zeta 3").expect(exitUsage, "2 channels")
	invokef(t, line+"--shape 12x1 --domain multisphere --zeta 3").expect(exitUsage, "--zeta is 3")
	invokef(t, line+"--shape 3by4").expect(exitUsage, "HxWxC")
}
