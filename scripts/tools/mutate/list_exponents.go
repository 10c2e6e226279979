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
		`t.Shift(float64(t.SymmetricDim()) * ridge)`,
		`t.Shift(ridge)`,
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
	{
		"replica-without-derivative", "pkg/curve/replica.go", "locality/06-decaying-ridge",
		`pred.Error = source * pred.Derivative`,
		`pred.Error = source`,
	},
	{
		"local-spectrum-without-stride", "pkg/spectrum/multisphere.go", "locality/05-exponents",
		`if _, ok := l.Shifts(); l.Pooled && !ok {`,
		`if !l.Pooled {
		l.Cols.Stride, l.Cols.Count = 1, l.Cols.Side
	}
	if _, ok := l.Shifts(); l.Pooled && !ok {`,
	},

	// These two hide a wrong error within an inflated standard error, so that
	// only the cap on a tolerance catches them.
	{
		"error-within-wide-band", "pkg/curve/curve.go", "locality/06-decaying-ridge",
		`= mean, math.Sqrt(between*squares+within/points)`,
		`= mean+math.Sqrt(within), math.Sqrt(between*squares+within)`,
	},
	{
		"small-sizes-within-wide-band", "pkg/curve/curve.go", "locality/05-exponents",
		`c.Error[j], c.StdErr[j] = mean, math.Sqrt(between*squares+within/points)`,
		`bias := mean * math.Pow(10/float64(sizes[j]), 3)
		c.Error[j], c.StdErr[j] = mean+bias, bias+math.Sqrt(between*squares+within/points)`,
	},
}
