// Package layer describes a convolutional network as plain data: a [Stack] of layers.
//
// kernel.Network gives the kernels of a stack at infinite width, with their series and spectra, and network.Finite
// builds it with real weights.
//
//	layer.Stack{layer.Conv{Filter: 3, W: 1.4}, layer.ReLU{}, layer.GAP{}, layer.Dense{}}
//
// # Conventions
//
// They are those of neural-tangents' stax, in the NTK parameterisation. Every weight and
// bias is standard normal. A layer multiplies its weights by W over the root of the number
// of values that it reads, padding included, and its biases by B. Hidden layers are
// infinitely wide, so no layer has a number of channels. A field left zero takes its default.
//
// A network with no [Conv], [Local], [Pool] or head sees its whole input as one pixel. Any
// other needs a head: [Flatten], [GAP] or [Pixel]. An activation or a [Norm] needs a Gaussian
// input: the output of [Dense], [Conv] or [Local], perhaps pooled, normalised or summed.
//
// # Specs
//
// [Parse] reads a stack from text, and String writes it back without its defaults:
//
//	2*[conv(3,w=1.4) relu] pool(2) res[relu conv(3)] gap dense
//
// An activation's spec is its name in lower case, and each other type's comment gives
// its own. Arguments go by position or by name.
package layer
