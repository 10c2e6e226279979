// Package sphere provides harmonic analysis on spheres and on products of
// spheres: Gegenbauer polynomials, spherical harmonics, their counts, and
// quadrature rules.
//
// # Spheres and multispheres
//
// A pixel is a unit vector with ζ ≥ 2 channels, so ζ is the dimension of the
// surrounding space: ζ = 2 is the circle and ζ = 3 the ordinary sphere. The
// multisphere is the product of d such spheres. A point on it is a flat row
// of d·ζ values, pixel after pixel, and a multi-index k gives each pixel a
// degree.
//
// # Normalisation
//
// Means, weights and norms refer to the uniform probability measure. The
// Gegenbauer polynomials are scaled so that Q_k(1) = 1. Writing N(ζ,k) for the
// number of harmonics of degree k, and t for the dot product of a fixed pixel
// with a uniform one,
//
//	E[Q_j(t) Q_k(t)]      = δ_jk / N(ζ,k)
//	E[Y_ki(x) Y_lj(x)]    = δ_kl δ_ij
//	Σ_j Y_kj(x) Y_kj(z)   = N(ζ,k) Q_k(⟨x,z⟩)
//
// and a kernel K(⟨x,z⟩) has the eigenvalue E[K(t) Q_k(t)] on every harmonic
// of degree k. On the multisphere each formula is multiplied over the pixels.
//
// Geifman et al. (2022) integrate against surface measure instead. Their
// eigenvalues are ours times |S^(ζ−1)|^d, which [ToSurface] applies, and their
// harmonics are ours divided by the square root of that factor.
//
// # Choosing a quadrature rule
//
// [AngleRule] and [GaussRule] both average a function of the dot product. The
// first suits kernels with a cusp, such as those of ReLU networks, and the
// second is exact for polynomials. [Grid] averages a function of the point
// itself.
//
// # Errors and panics
//
// Functions of numbers panic on arguments that mean nothing: ζ < 2, a negative
// degree, a rule without nodes, or slices of unequal length. [Harmonics] and
// [Grid], whose results can outgrow any machine, return errors instead.
// The counts and [Gegenbauer] also take ζ = 1, the two signs, at the degrees 0 and 1.
package sphere
