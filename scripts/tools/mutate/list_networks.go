package main

const yourNetwork = "explore/04-your-network"

// inNetworks are the errors for the readers of a network's description.
var inNetworks = []mutant{
	{
		"layers-lost-bias", "internal/graph/layers.go", yourNetwork,
		`axis, l.W*l.W, l.B*l.B, unshared`,
		`axis, l.W*l.W, 0, unshared`,
	},
	{
		"layers-deviation-as-variance", "internal/graph/layers.go", yourNetwork,
		`axis, l.W*l.W, l.B*l.B, unshared`,
		`axis, l.W, l.B*l.B, unshared`,
	},
	{
		"layers-dropped-skip", "internal/graph/layers.go", yourNetwork,
		`layer.Sum{nil, layer.Stack(l)}`,
		`layer.Sum{layer.Stack(l)}`,
	},
	{
		"layers-size-of-kink", "internal/graph/activation.go", yourNetwork,
		`(1 - leak) * (1 - leak) / 2`,
		`(1 - 2*leak) * (1 - leak) / 2`,
	},
	{
		"planes-pooling-scale", "internal/planes/machine.go", yourNetwork,
		`scale /= float64(e.Size())`,
		`scale /= float64(e.Size() - 1)`,
	},
	{
		"planes-norm-root", "internal/planes/steps.go", yourNetwork,
		`1 / math.Sqrt(a+s.Bias)`,
		`1 / math.Abs(a+s.Bias)`,
	},
	{
		"planes-hermite-mean", "internal/planes/series.go", yourNetwork,
		`cov := means[i] + c*p`,
		`cov := means[i]/2 + c*p`,
	},
	{
		"hermite-term", "internal/hermite/hermite.go", yourNetwork,
		`1/math.Sqrt(float64(n+1))`,
		`1/math.Sqrt(float64(n+1+n/6))`,
	},
	{
		"hermite-slope", "internal/hermite/hermite.go", yourNetwork,
		`odd+2*rho*(evenSlope`,
		`odd+rho*(evenSlope`,
	},
	{
		"units-tangent-bias", "internal/units/recursion.go", yourNetwork,
		`sum.tangent.mean(u.Bias, u.Total)`,
		`sum.tangent.mean(0, u.Total)`,
	},
	{
		"finite-lost-bias", "pkg/network/affine.go", yourNetwork,
		`patches[i] = a.bias`,
		`patches[i] = 0`,
	},
	{
		"finite-pooling-gradient", "pkg/network/operation.go", yourNetwork,
		`len(dy)/(m.positions()*m.channels), 1/float64(m.taps())`,
		`len(dy)/(m.positions()*m.channels), 1/math.Sqrt(float64(m.taps()))`,
	},
	{
		"layers-conv-bias-as-variance", "internal/graph/layers.go", yourNetwork,
		`axis, l.W*l.W, l.B*l.B, unshared`,
		`axis, l.W*l.W, l.B, unshared`,
	},
	{
		"layers-dense-bias-as-variance", "internal/graph/layers.go", yourNetwork,
		`single, l.W*l.W, l.B*l.B, false`,
		`single, l.W*l.W, l.B, false`,
	},
	{
		"signs-skip-weighs-as-its-branch", "internal/units/terms.go", yourNetwork,
		`gain.tangent * in.Weight / u.Total`,
		`gain.tangent / float64(len(u.Inputs))`,
	},
	{
		"signs-unweighted-tangent", "internal/units/signs.go", yourNetwork,
		`from[entry].tangent * number(in.Weight)`,
		`from[entry].tangent`,
	},
	{
		"finite-bias-as-variance", "pkg/network/affine.go", yourNetwork,
		`patches[i] = a.bias`,
		`patches[i] = a.bias * a.bias`,
	},
	{
		"layers-leak-cubed", "internal/graph/activation.go", yourNetwork,
		`(1 - leak) * (1 - leak) / 2`,
		`(1 - leak*leak*leak) * (1 - leak) / 2`,
	},
}
