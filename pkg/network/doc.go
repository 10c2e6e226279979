// Package network provides networks of finite width, with their empirical
// kernels at their random initialisation, and their training.
//
// The neural tangent kernel (NTK) of a network f with parameters θ is
//
//	Θ(x,y) = ∇_θ f(x) · ∇_θ f(y).
//
// As the width H grows it settles on a closed form of package kernel, with
// errors of order 1/√H. This package computes it from weights and gradients,
// and shares no formula with those closed forms, so each checks the other.
//
// # The networks
//
// Every parameter is standard normal, and the scale is in the architecture.
//
//	network   from                      NTK at infinite width
//	FC        Favero et al. (2021)      kernel.BiasNTK
//	Conv      Favero et al. (2021)      kernel.Conv over kernel.BiasNTK
//	Local     Favero et al. (2021)      kernel.Local over kernel.BiasNTK
//	Deep      Geifman et al. (2022)     kernel.CNTK
//	Finite    any layer.Stack           kernel.Network
//
// Rows, shapes, filters, strides and padding mean what they do in package
// kernel, and fields left zero take the same defaults. Width has no default.
//
// # A network is a kernel
//
// Each network is a [kernel.Batch], so it can be passed to [kernel.Gram] or serve
// as the student of a learning curve. Its value is its NTK, or the Gaussian process
// kernel for a Finite without Tangent. Ask for whole matrices: every call draws the
// weights again, even a call to Eval.
//
// # Training
//
// [Finite.Train] runs gradient descent on the mean squared error. Its time, the sum of the
// steps, is that of gradient flow in packages regress and curve, which give the limit of
// a wide network and a small step.
//
// # Seeds
//
// A network is a small value that holds no weights, and is safe for concurrent
// use. Its Seed fixes the weights, whatever the inputs and the number of
// threads. Two networks that differ only in their seeds are independent.
// Among FC, Conv and Local, a narrower network with the same seed
// consists of the first units of the wider one.
//
// # Cost
//
// FC, Conv and Local draw their hidden units a block at a time and add each
// block's share to the result, so memory does not grow with the width. For n
// points and patches of s values, a Gram matrix takes at most H·(s+1)·n²
// floating-point operations for Conv, and 2·H·n² for FC and for each patch of
// Local.
//
// Deep and Finite hold all their weights: H² for each pixel of a hidden layer's
// window, and that at each position of a local layer. A kernel matrix also holds
// every layer's windows for all its points, whereas training takes a batch at a time.
// A job that would not fit in memory is refused before the weights are drawn.
package network
