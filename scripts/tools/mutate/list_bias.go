package main

// inBias are the errors for spectra/06 and 07.
var inBias = []mutant{
	{
		"hierarchy-paths", "pkg/kernel/hierarchy.go", "spectra/06-positional-bias",
		`below[i*k.stride()+r] += count * ways`,
		`below[i*k.stride()+r] = count * ways`,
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
