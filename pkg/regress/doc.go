// Package regress is kernel ridge regression, and the Gaussian random fields
// that serve as its targets.
//
// # The ridge
//
// On P points the fit minimises (1/P)·Σ(f(xᵢ) − yᵢ)² + λ‖f‖², so that
//
//	f(x) = k(x)ᵀ (K + PλI)⁻¹ y.
//
// The ridge λ therefore adds Pλ to the diagonal of the Gram matrix K, as in
// Favero, Cagnetta and Wyart (2021). A library that adds its alpha to the
// diagonal matches with alpha = Pλ. With λ = 0 the fit interpolates. Nothing
// else is ever added: a jitter of 1e-4 can bias a learning curve by a third.
//
// # Shapes
//
// Points are rows. Targets have a row for each point and a column for each
// output; a *mat.VecDense is one output. All outputs share one factorisation,
// unless leave-one-out gives each its own ridge.
//
// # Singular matrices
//
// Duplicate points, or a kernel of finite rank, make K singular. The fit is
// then the limit λ → 0, which is the least-squares fit of least norm, and
// [Solution.Singular] says so. That needs room for 32P² bytes. Unless duplicates are
// the only cause, it costs an eigendecomposition, about ten times the work of the
// usual Cholesky factor. If K + PλI has a clearly negative eigenvalue, it is refused.
//
// # Time
//
// Gradient flow on half that loss, from the zero function, reaches at time t
//
//	f(x) = k(x)ᵀ A⁻¹ (I − exp(−tA/P)) y,   where A = K + PλI.
//
// [FitFlow] returns that fit at every time, and its variance over the initial weights of
// a wide network. Stopping at t has much the effect of the ridge λ = 1/t.
//
// # Variance
//
// The fit is the mean of a Gaussian process with the kernel for its covariance, given
// targets with noise of variance Pλ. [Model.Variance] gives that process's variance.
// [Model.Uncertainty] scales it to the targets, and gives intervals for new observations.
//
// # Kernels or matrices
//
// [Fit] and [FitWith] take a kernel and points, and return a [Model]
// that predicts. [Solve], [SolveEach], [Assess] and [Field] take a Gram
// matrix that the caller already has, and leave it unchanged. Those four
// take no context, and run to their end. A [kernel.Precomputed] makes a kernel of
// such a matrix. Package model keeps a fit in a file.
//
// # Warnings
//
// A fit can be computed correctly and still be useless. This package fits no intercept and rescales
// nothing; package model does both, and chooses σ. [Model.Warnings] reports a kernel
// that is too narrow or too wide for the points, a head that reads one corner, and
// targets that need centring, each with its remedy.
//
// # One factorisation
//
// All of these, and the learning curves of package curve, rest on a [Factorization].
// Keep one to solve for many targets, or for the [Nested] sets of the first p points.
package regress
