package main

// inInvariance are the errors for explore/09-invariance.
var inInvariance = []mutant{
	{
		"cyclic-mean-misses-a-shift", "internal/matrix/cyclic.go", "explore/09-invariance",
		`c.Apply(i%shifts, left`,
		`c.Apply(i%shifts%(shifts-1), left`,
	},
	{
		"invariant-polynomials-not-harmonic", "pkg/spectrum/cyclic.go", "explore/09-invariance",
		`fixedMonomials(k-2)`,
		`fixedMonomials(-1)`,
	},
	{
		"cyclic-trace-not-divided", "pkg/spectrum/whole.go", "explore/09-invariance",
		`sum := diagonal / order`,
		`sum := diagonal`,
	},
	{
		"one-product-taken-for-invariant", "pkg/spectrum/cyclic.go", "explore/09-invariance",
		`float64(len(f.Terms)) / float64(len(orbit))`,
		`1.0`,
	},
	{
		"coordinates-taken-for-independent", "pkg/dataset/sampler_kernel.go", "explore/09-invariance",
		`float64(zeta + 2*squares[pixel])`,
		`float64(zeta)`,
	},
}
