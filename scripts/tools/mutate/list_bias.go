package main

// inBias are the errors for spectra/06 and 07.
var inBias = []mutant{
	{
		"hierarchy-paths", "pkg/kernel/hierarchy.go", "spectra/06-positional-bias",
		`below[i*k.stride()+r] += count * ways`,
		`below[i*k.stride()+r] = count * ways`,
	},
	{
		"power-law-at-one", "pkg/kernel/powerlaw.go", "spectra/06-positional-bias",
		`return mathext.Zeta(nu, 1)`,
		`return mathext.Zeta(nu, 1) + 0.004`,
	},
	{
		"power-law-slow-sum", "pkg/kernel/powerlaw.go", "spectra/06-positional-bias",
		`return mathext.Zeta(nu, 1)`,
		`return mathext.Zeta(max(nu, 2), 1)`,
	},
	{
		"lattice-squared", "pkg/spectrum/lattice.go", "spectra/06-positional-bias",
		`finer.withError(j, mean+correction,`,
		`finer.withError(j, 1e9*mean*mean,`,
	},
	{
		"relu-gain", "pkg/network/deep.go", "spectra/07-lower-bounds",
		`math.Sqrt2 * f.ReLU.Slope(z)`,
		`f.ReLU.Slope(z)`,
	},
	{
		"window-mean", "internal/planes/machine.go", "spectra/07-lower-bounds",
		`e.Scale / float64(e.Size())`,
		`e.Scale / float64(e.Size()+1)`,
	},
	{
		"taylor-high-orders", "pkg/kernel/taylor.go", "spectra/07-lower-bounds",
		`b = b.Truncate(orders...)`,
		`b = b.Truncate(orders...).Scale(1 - float64(orders[0]/1000)/300)`,
	},
	{
		"noisy-readout", "pkg/network/build.go", "spectra/07-lower-bounds",
		`if last := len`,
		`v := m.trained[len(m.trained)-1].weights; s := math.Exp(v[0]); for i := range v { v[i] *= s }; if last := len`,
	},
	{
		"noisy-pooled-readout", "pkg/network/build.go", "spectra/07-lower-bounds",
		`if last := len`,
		`if h, ok := l.nodes[len(l.nodes)-2].operation.(mean); ok && h.taps() > 1 { v := m.trained[len(m.trained)-1].weights; s := math.Exp(2*v[0]); for i := range v { v[i] *= s } }; if last := len`,
	},
}
