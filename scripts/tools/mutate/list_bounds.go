package main

// inBounds are the errors for spectra/06 to 08.
var inBounds = []mutant{
	{
		"last-shell", "pkg/series/series.go", "spectra/08-upper-bounds",
		`k < len(sums.coef) {`,
		`k < len(sums.coef)-1 {`,
	},
	{
		"hierarchy-paths", "pkg/kernel/hierarchy.go", "spectra/06-positional-bias",
		`below[i*k.stride()+r] += count * ways`,
		`below[i*k.stride()+r] = count * ways`,
	},
	{
		"tangent-recursion", "pkg/kernel/recursion.go", "spectra/08-upper-bounds",
		`kappa0.times(in.tangent).plus(kappa1)`,
		`kappa0.times(in.cov).plus(kappa1)`,
	},
	{
		"relu-gain", "pkg/network/backprop.go", "spectra/07-lower-bounds",
		`gradient[i] *= math.Sqrt2`,
		`gradient[i] *= 1`,
	},
	{
		"window-mean", "pkg/kernel/plan_deep.go", "spectra/07-lower-bounds",
		`1/float64(tall*q)`,
		`1/float64(tall*q+1)`,
	},
}
