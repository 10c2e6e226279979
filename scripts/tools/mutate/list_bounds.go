package main

// inBounds are the errors for spectra/08.
var inBounds = []mutant{
	{
		"last-shell", "pkg/series/series.go", "spectra/08-upper-bounds",
		`k < len(sums.coef) {`,
		`k < len(sums.coef)-1 {`,
	},
	{
		"tangent-recursion", "pkg/kernel/recursion.go", "spectra/08-upper-bounds",
		`kappa0.times(in.tangent).plus(kappa1)`,
		`kappa0.times(in.cov).plus(kappa1)`,
	},
}
