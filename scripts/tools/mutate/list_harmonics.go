package main

// inHarmonics are the errors for spectra/01 to 05, and 09.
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
		"wiring-paths", "pkg/kernel/wiring.go", "spectra/05-hierarchy",
		`below[j] += counts[i]`,
		`below[j] = counts[i]`,
	},
	{
		"power-law-index", "pkg/kernel/taylor.go", "spectra/05-hierarchy",
		`return math.Pow(float64(n[0]), -k.Nu)`,
		`return math.Pow(float64(n[0]+1), -k.Nu)`,
	},
	{
		"last-offset", "pkg/kernel/plan_deep.go", "spectra/09-trace-and-gap",
		`return 0, length - 1`,
		`return 0, length - 2`,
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
		"monomial-degree", "pkg/kernel/powerlaw.go", "spectra/04-factorizable",
		`k.Nu*math.Log(d+2*s)`,
		`k.Nu*math.Log(d+s)`,
	},
	{
		"trace-mean", "pkg/spectrum/multisphere.go", "spectra/09-trace-and-gap",
		`scaled(1 / float64(m.Count()))`,
		`scaled(1)`,
	},
	{
		"orbit-count", "pkg/spectrum/multisphere.go", "spectra/09-trace-and-gap",
		`big.NewInt(int64(len(fixed)))`,
		`big.NewInt(1)`,
	},
}
