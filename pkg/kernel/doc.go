// Package kernel defines the kernels of Geifman et al. (2022) and Favero et al.
// (2021), and those of networks described by their layers. It computes their
// matrices.
//
// # Inputs
//
// An input is a flat []float64, and a set of inputs is a matrix with one in each
// row. A [Shape] divides an input into pixels, with channels last. Kernels are
// plain values, and a field left zero takes its default.
//
// # Patch kernels
//
// A constituent is a kernel on patches: [Laplace], [Chordal], [Periodic],
// [BiasNTK], [Fourier], or any function through [Func]. By itself it is a fully
// connected kernel. [Local] averages it over patches in the same place, and [Conv]
// over all pairs of patches. [Cyclic] averages any kernel over the shifts of its inputs.
//
// # Deep kernels
//
// [Network] is the kernel of any network that package layer can describe.
//
// Its presets [GPK], [NTK], [CGPK] and [CNTK] belong to networks with the activation √2·ReLU
// and no biases. Depth counts the ReLU layers. A layer takes, for a pair of
// pixels, the mean c of the covariance G over its window, with the like means a
// and b of the two variances, and gives
//
//	G' = √(ab)·κ1(u)    T' = κ0(u)·mean(T) + G'    u = c/√(ab),
//
// with u = 0 where ab = 0. Before the first layer, G and T are both the dot
// product of the two pixels. The Gaussian process kernels read the last G and
// the tangent kernels the last T, through a [Head]. Inputs need not be
// normalised. Zero padding still divides by the size of the whole window.
//
// # Unit pixels
//
// On unit vectors, a [DotProduct] kernel is a function of t = x·y. On rows of unit
// pixels, a [MultiDotProduct] kernel is a function of one such tᵢ for each pixel.
// [AsMultiDot] puts a convolutional network in that form, [Factorizable] and
// [Hierarchical] build others, and [DotFunc] and [MultiDotFunc] take a function of
// your own. [Taylor] and [Expand] give their power series, and [Paths] the number
// of routes from each pixel to the output.
//
// # Targets
//
// Any kernel is a teacher: the covariance of a random target. [Harmonic] is one
// pattern on a few pixels, [Product] a product of coordinates, and [Target] one fixed
// function of your own.
//
// # A kernel of your own
//
// A [Kernel] needs only Eval. Optional interfaces tell the other packages more:
//
//	Validator          its parameters can be checked
//	fmt.Stringer       its results can be stored; see Name
//	Batch              it forms whole matrices
//	DotProduct, MultiDotProduct
//	                   it is a function of dot products
//	SphereSpectrum, FourierSeries
//	                   it knows its eigenvalues
//
// Package kerneltest checks that these methods agree with Eval.
//
// A pointer to a kernel works as the kernel does. A struct that embeds a
// kernel may change its Eval, so it is not taken for that kernel. Of the interfaces
// that an embedded field has, it keeps only Validator, Stringer, Batch and
// MultiDotProduct. To give a wrapper the others, hold the kernel in a named field.
//
// # Specs
//
// [Parse] reads a kernel written as name:key=value,… and String writes it back,
// without the keys that have their defaults (q apart) and without the shape.
//
//	fc, local, conv   c (laplace; ntk, chordal, periodic), s (not for fc), sigma (1),
//	                  alpha (1), stride (1), pad (circular; none)
//	gpk, ntk          depth
//	cgpk, cntk        depth, q (3), first (1), head (eqnet; trace, gap), pad (circular; zero)
//	harmonic          k, as 1:0:1, or 1:0/0:1 for the rows of an image
//	product           at, as 0:1:2; shifts (none; all)
//
// A [Network] is written gpk[LAYERS] or ntk[LAYERS], and a [Cyclic] cyclic[SPEC].
//
// [ParseFor] also takes sigma=auto, and measures σ on the inputs.
//
// # Matrices
//
// Use [Gram], [Cross] and [Diagonal] rather than loops over Eval. They work in
// blocks on all cores, with a few megabytes a core (up to 200 for Hermite series)
// whatever the number of inputs. They use AVX-512, AVX2 or NEON, which all give the same bits;
// see [VectorPath]. Plain Go agrees with those to 1e-13. The products of inputs with 256
// values or more go through the BLAS library if one is open, so their last bits depend on
// that, and on an entry's place in its matrix. The number of workers never changes a result.
//
// [CrossBlocks] gives a matrix that is too large to hold. The option [Store] keeps a
// matrix's tiles on disk, so that a run can be resumed, and [Shard] divides them among
// machines. [Precomputed] makes a kernel of a matrix that was computed elsewhere.
//
// # Accuracy
//
// The distance of near points is summed from differences, so they lose nothing. Wide
// inputs otherwise use |x|² + |y|² − 2x·y, where that cancels at most six bits.
//
// κ0 has an infinite slope at a cosine of ±1, which would cost [NTK], [CNTK] and
// [BiasNTK] half their digits there. Patches that are parallel or opposite to rounding
// error are exact. Two inputs that are within 0.001 of that, on all the patches that
// the kernel reads, are computed again from differences, to 1e-15 and some tens of
// times more slowly. What remains is a single patch at a small angle θ in inputs that
// otherwise differ: its share of the kernel errs by min(1e-16/θ, 3e-8) a layer.
//
// The arc-cosine kernels form fourth powers of their inputs. Norms above 1e75
// give an error; patches with norms below 1e-75 lose their accuracy.
package kernel
