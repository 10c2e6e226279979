package main

// inBounds are the errors for spectra/08.
var inBounds = []mutant{
	{
		"last-shell", "pkg/series/series.go", "spectra/08-upper-bounds",
		`k < len(sums.coef) {`,
		`k < len(sums.coef)-1 {`,
	},
	{
		"tangent-recursion", "internal/units/recursion.go", "spectra/08-upper-bounds",
		`slope.times(in.tangent).plus(kappa)`,
		`slope.times(in.cov).plus(kappa)`,
	},
	{
		// The shell sums stay as they are, and only their sharing changes.
		"lopsided-window", "internal/units/recursion.go", "spectra/08-upper-bounds",
		`sum.cov = sum.cov.plus(m.cov)`,
		`sum.cov = sum.cov.scaled(0.9).plus(m.cov.scaled(1 + 0.1*float64(i)))`,
	},
	{
		"mixture-three-channels", "pkg/spectrum/mixture.go", "spectra/08-upper-bounds",
		`zeta: m.zeta, size:`,
		`zeta: 3, size:`,
	},
}
