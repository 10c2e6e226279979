package main

// inExponents are the errors for locality/05 and 06.
var inExponents = []mutant{
	{
		"mode-multiplicity", "internal/torus/modes.go", "locality/05-exponents",
		`along = joint / float64(p.joint.Order())`,
		`along = joint / float64(p.own.Order())`,
	},
	{
		"ridge-without-p", "pkg/regress/factorization.go", "locality/06-decaying-ridge",
		`shift := float64(points) * ridge`,
		`shift := ridge`,
	},
	{
		"ridge-decay", "pkg/curve/ridge.go", "locality/06-decaying-ridge",
		`math.Pow(p, -r.Decay)`,
		`math.Pow(p, -r.Decay/2)`,
	},
	{
		"ridge-shift-sign", "pkg/curve/averaged.go", "locality/06-decaying-ridge",
		`w * (cross[z] + shift*w)`,
		`w * (cross[z] - shift*w)`,
	},
	{
		"fitted-slope-sign", "pkg/curve/powerlaw.go", "locality/06-decaying-ridge",
		`-1/spread`,
		`1/spread`,
	},
}
