package main

// inHarmonics are the errors for spectra/01 to 03.
var inHarmonics = []mutant{
	{
		"gegenbauer-recurrence", "pkg/sphere/gegenbauer.go", "spectra/01-harmonics",
		`(2*j+m)*t*current`,
		`(2*j+m+1)*t*current`,
	},
	{
		"harmonic-count", "pkg/sphere/count.go", "spectra/01-harmonics",
		`scale(2*n+m, b)`,
		`scale(n+m, b)`,
	},
	{
		"harmonic-dimension", "pkg/sphere/harmonics.go", "spectra/01-harmonics",
		`float64(n-1+2*m)`,
		`float64(n+2*m)`,
	},
	{
		"composition-binomial", "pkg/series/compose.go", "spectra/03-power-series",
		`binomial[j] += sizeB / size * binomial[j-1]`,
		`binomial[j] = sizeB / size * binomial[j-1]`,
	},
	{
		"rodrigues-factor", "pkg/spectrum/rodrigues.go", "spectra/02-mercer",
		`factor *= k / (h + k - 1)`,
		`factor *= k / (h + k)`,
	},
	{
		"mixture-weight", "pkg/spectrum/mixture.go", "spectra/02-mercer",
		`e.weight = 2 / (math.Pi * math.Pi)`,
		`e.weight = 2 / math.Pi`,
	},
	{
		"mercer-constant", "pkg/sphere/area.go", "spectra/02-mercer",
		`math.Ln2 + half*math.Log(math.Pi) - logGamma`,
		`half*math.Log(math.Pi) - logGamma`,
	},
	{
		"surface-measure", "pkg/sphere/area.go", "spectra/02-mercer",
		`float64(pixels) * logArea(zeta) / 2`,
		`float64(pixels) * logArea(zeta-1) / 2`,
	},
}
