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
	{
		// The shell sums stay as they are, and only their sharing changes.
		"lopsided-window", "pkg/kernel/recursion.go", "spectra/08-upper-bounds",
		`mean.cov = mean.cov.plus(m.cov)`,
		`mean.cov = mean.cov.scaled(0.9).plus(m.cov.scaled(1 + 0.1*float64(i)))`,
	},
	{
		"mixture-three-channels", "pkg/spectrum/mixture.go", "spectra/08-upper-bounds",
		`zeta: m.zeta, size:`,
		`zeta: 3, size:`,
	},
}
