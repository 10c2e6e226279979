// Package spectrum computes the eigenvalues of kernels, with multiplicities and
// error estimates: on a sphere, on a product of spheres, on the hypercube, on the torus, and from data.
//
// # Conventions
//
// Eigenvalues belong to the uniform probability measure. On the unit sphere in ζ
// dimensions, a function K of the dot product t has the eigenvalue
//
//	μ_k = E[K(t) Q_k(t)]
//
// on each of the N(ζ,k) spherical harmonics of degree k, where Q_k is the
// Gegenbauer polynomial with Q_k(1) = 1. So Σ N(ζ,k) μ_k = K(1). On a multisphere
// each pixel has its own t and its own degree, and the Q and N multiply. Geifman et
// al. (2022) use surface measure; sphere.ToSurface converts to it.
//
// [Of] returns the eigenvalues of chosen frequencies on any domain; [Sphere], [Multisphere] and
// [Torus] do so on one each. [Monomial] and [FromSeries] get them from a power series.
// [ModesFor] returns a whole spectrum with a teacher's power in it, from which package curve predicts a
// learning curve. [SphereModes], [MultisphereModes], [LeadingModes] and [TorusModes] do that for a
// cutoff of your own choice. [Gram] and [GramModes] diagonalise a Gram matrix.
//
// # Pooling
//
// The trace head keeps the EqNet's eigenfunctions, and averages its eigenvalues
// over the shifts of the multi-index. The GAP head has the same eigenvalues, but
// only on the functions that shifts leave unchanged. kernel.Local and kernel.Conv
// are related in the same way, and so are the pixel, flatten and gap heads of a
// kernel.Network whose receptive fields are alike.
//
// A pooled head has pool layers whose windows tile the input cyclically, and lies between those two.
// Its eigenfunctions are waves along the shifts of a multi-index, so one multi-index has several
// eigenvalues: see [Eigenvalue].Smaller and [WaveOf].
// For any other pooling no eigenfunctions are known, and [Gram] gives a spectrum from sampled data.
//
// On a single sphere, a kernel.Cyclic has the eigenvalues of the kernel that it averages, on the
// harmonics that shifts leave unchanged. On several pixels it is a kernel with a GAP head.
//
// # Accuracy
//
// Every [Eigenvalue] carries an estimate of its absolute error, which is meant to
// be too large. An eigenvalue that is known to vanish has Value and Error 0. One
// that is lost in rounding, or is below 1e-300, has Value 0 and a positive Error.
// One that the method could not resolve at all, as for a user's narrow kernel on many
// pixels, has the Error +Inf, and its Value means nothing. The functions that
// return whole spectra refuse such a kernel with [ErrUnknown].
//
// On one sphere, the Laplacian of any order and the GPK and NTK up to depth 10
// have a relative error below 1e-12 at every degree up to 1000. Low degrees come
// from Rodrigues' formula, which integrates a derivative of the kernel and does
// not cancel. High ones come from the kernel's expansions about t = ±1. Networks
// with hundreds of layers leave a gap between the two, which plain quadrature
// fills with a larger error, as it does beyond degree 1024 for a very narrow
// Laplacian. A user's function has only plain quadrature. Its error is about
// 1e-15 of the kernel's size over √N(ζ,k), which swamps the eigenvalues of high
// degree.
//
// A kernel.Network that is a multiple of a GPK or NTK is recognised, and has their
// accuracy. Any other has that of a user's function. An activation with no closed form
// adds to the error what its Hermite series may miss, over the multiplicity: about 1e-11
// of the kernel if the series converges, and for a kink about 1% of an NTK.
//
// On a multisphere the solver follows the kernel on one receptive field. Each [Eigenvalue] names its solver:
//
//	the hypercube, ζ = 1         Krawtchouk sums or a Walsh–Hadamard transform; exact to rounding
//	factorizable, or one pixel   products of the above
//	Laplacian                    a mixture of Gaussians; about 1e-12 a pixel, at any σ and degree
//	depth 2, any filter          a mixture of exponentials; 1e-8, to degrees of about 300
//	strides equal to filters     measures passed up the tree; 1e-9, until rounding takes over
//	up to 3 pixels               Gauss rules; 1e-7, until rounding takes over as above
//	more pixels                  Gauss and lattice rules; 1e-4 to a few per cent
//
// Depth 2 is a ReLU on each pixel and another on their mean, with no bias, as a CGPK, a CNTK
// or a Network. The last two solvers check a kernel for a peak that their nodes miss. They look
// near its diagonal, where a positive semi-definite kernel has its sharpest.
//
// # Limits
//
// ζ is at most 2²⁰, a degree at most 100000, and a multisphere has at most 65536
// pixels. The cost of a deep kernel grows exponentially with the number of pixels
// that have a positive degree, unless it is a tree. A request that would take more than about a minute
// is refused at once, with an error that wraps [ErrTooCostly]; [WithBudget] moves that
// limit. On the hypercube a receptive field has at most 25 pixels, unless their order
// does not matter, and a pooled head reads at most 4096. A panic in a kernel is returned as an error by the functions that take one.
//
// The functions are safe for concurrent use, and give the same result in every run.
package spectrum
