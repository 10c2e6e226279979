package main

// inDecay are the errors for spectra/04, 05 and 09.
var inDecay = []mutant{
	{
		"wiring-paths", "internal/units/units.go", "spectra/05-hierarchy",
		`counts[in.Unit] += counts[i]`,
		`counts[in.Unit] = counts[i]`,
	},
	{
		"power-law-index", "pkg/kernel/taylor.go", "spectra/05-hierarchy",
		`return math.Pow(float64(n[0]), -k.Nu)`,
		`return math.Pow(float64(n[0]+1), -k.Nu)`,
	},
	{
		"last-offset", "internal/planes/schedule.go", "spectra/09-trace-and-gap",
		`shift := 1 - a.Size`,
		`shift := 2 - a.Size`,
	},
	{
		"monomial-degree", "pkg/kernel/powerlaw.go", "spectra/04-factorizable",
		`k.Nu*math.Log(d+2*s)`,
		`k.Nu*math.Log(d+s)`,
	},
	{
		"power-law-tail", "pkg/kernel/powerlaw.go", "spectra/04-factorizable",
		`int((60 + 40/decay) / step)`,
		`int((36 + 40/decay) / step)`,
	},
	{
		"power-law-drift", "pkg/kernel/powerlaw.go", "spectra/04-factorizable",
		`sum += halves[0] + halves[1]`,
		`sum += (halves[0] + halves[1]) * (1 + 1e-11*d*d)`,
	},
	{
		"trace-mean", "pkg/spectrum/multisphere.go", "spectra/09-trace-and-gap",
		`scaled(1 / float64(m.Count()))`,
		`scaled(1)`,
	},
	{
		"orbit-count", "pkg/spectrum/orbits.go", "spectra/09-trace-and-gap",
		`big.NewInt(int64(len(fixed)))`,
		`big.NewInt(1)`,
	},
}
