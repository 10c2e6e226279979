package kernel

import "github.com/convspectra/convspectra/internal/graph"

// A Symmetry is a set of rearrangements of the pixels, of both inputs together,
// that a kernel ignores. Each includes those before it.
type Symmetry int

const (
	// Asymmetric promises nothing.
	Asymmetric Symmetry = iota
	// Reversible ignores reversing the order of the pixels.
	Reversible
	// Exchangeable ignores any permutation of the pixels.
	Exchangeable
	// Isotropic ignores any rotation of the whole input.
	Isotropic
)

// A Symmetric kernel tells its symmetry, so that equal eigenvalues are computed once.
// Its symmetry under shifts is told by [Windowed].
type Symmetric interface {
	Kernel
	// Symmetry returns rearrangements that the kernel ignores. It may ignore more.
	Symmetry() Symmetry
}

// Symmetry returns [Isotropic].
func (Laplace) Symmetry() Symmetry { return Isotropic }

// Symmetry returns [Isotropic].
func (BiasNTK) Symmetry() Symmetry { return Isotropic }

// Symmetry returns [Isotropic].
func (GPK) Symmetry() Symmetry { return Isotropic }

// Symmetry returns [Isotropic].
func (NTK) Symmetry() Symmetry { return Isotropic }

// Symmetry returns [Isotropic].
func (Step) Symmetry() Symmetry { return Isotropic }

// Symmetry returns [Isotropic].
func (PowerLaw) Symmetry() Symmetry { return Isotropic }

// Symmetry returns [Isotropic].
func (DotFunc) Symmetry() Symmetry { return Isotropic }

// Symmetry is at least [Reversible] for a circular EqNet whose shape is its receptive field.
func (k CGPK) Symmetry() Symmetry {
	k, _ = k.resolve(anyDim)
	switch s := k.Shape; {
	case k.Head != EqNet, k.Pad != Circular, s.Width != k.reach(), s.Height > 1 && s.Height != k.reach():
		return Asymmetric
	case k.Depth == 2 && k.First == 1:
		return Exchangeable
	}
	return Reversible
}

// Symmetry is as [CGPK.Symmetry].
func (k CNTK) Symmetry() Symmetry { return CGPK(k).Symmetry() }

// Symmetry is [Isotropic] if no layer is spatial, and otherwise promises nothing. Package
// spectrum finds the symmetries of a receptive field from its wiring.
func (k Network) Symmetry() Symmetry {
	if k.Layers.Validate() == nil && !graph.Spatial(k.Layers) {
		return Isotropic
	}
	return Asymmetric
}
