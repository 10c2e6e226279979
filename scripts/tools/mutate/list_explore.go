package main

// inExplore are the errors for the tour and explore/.
var inExplore = []mutant{
	{
		"forecast-training-points", "pkg/curve/data_forecast.go", "explore/02-your-data",
		`prediction.Error*n/(n-p)`,
		`prediction.Error`,
	},
	{
		"forecast-off-by-one", "pkg/curve/data_forecast.go", "explore/02-your-data",
		`prediction.Error*n/(n-p)`,
		`prediction.Error*n/(n-p+1)`,
	},
	{
		"interval-without-noise", "pkg/regress/uncertainty.go", "explore/02-your-data",
		`quantile * math.Sqrt(v+c.noise)`,
		`quantile * math.Sqrt(v)`,
	},
	{
		"target-power", "pkg/spectrum/gram.go", "explore/02-your-data",
		`floats.Dot(row, row) / float64(n)`,
		`floats.Dot(row, row) / float64(2*n)`,
	},
	{
		"bias-under-wide-error-bars", "pkg/curve/curve.go", "explore/03-your-kernel",
		`mean, math.Sqrt(between*squares+within/points)`,
		`1.5*mean, 100*math.Sqrt(between*squares+within/points)`,
	},
	{
		"chord-length", "internal/matrix/decay.go", "00-start-here",
		`sin / (2 * math.Pi), cos / (2 * math.Pi)`,
		`sin/math.Pi, cos/math.Pi`,
	},
	{
		"pooled-share", "pkg/spectrum/orbits.go", "explore/01-pooling",
		`return sum / float64(g.Order())`,
		`return sum`,
	},
	{
		"head-window-too-long", "internal/window/head.go", "explore/01-pooling",
		`sum += h.Wave(nu, shift(i-a.Lead))`,
		`sum += h.Wave(nu, shift(2*i-a.Lead))`,
	},
	{
		"head-stride-mixes-nothing", "pkg/spectrum/pooled.go", "explore/01-pooling",
		`*h.Wave(nu, id))`,
		`*h.Wave(nu, 0*id))`,
	},
	{
		"head-of-the-teacher-ignored", "pkg/spectrum/pooled_modes.go", "explore/01-pooling",
		`w.vector[i] * s.head.Response[nu] * `,
		`w.vector[i] * `,
	},
	{
		// One bad trial inflates the standard error as much as the mean, so only a cap sees it.
		"outlying-trial", "pkg/curve/curve.go", "explore/01-pooling",
		`within += weights[k] * r.Variance[j]`,
		`within += weights[k] * r.Variance[j]; if k == 0 && i == 1 { errs[k] *= 1.5 }`,
	},
}
