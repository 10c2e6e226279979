package main

// mutants lists the errors that the notebooks must catch: wrong constants, signs,
// index ranges, normalisations and multiplicities. If one survives, strengthen
// the check that lets it through.
var mutants = []mutant{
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
		"last-shell", "pkg/series/series.go", "spectra/08-upper-bounds",
		`k < len(sums.coef) {`,
		`k < len(sums.coef)-1 {`,
	},
	{
		"hierarchy-paths", "pkg/kernel/hierarchy.go", "spectra/06-positional-bias",
		`below[i*k.stride()+r] += count * ways`,
		`below[i*k.stride()+r] = count * ways`,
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
		"tangent-recursion", "pkg/kernel/recursion.go", "spectra/08-upper-bounds",
		`kappa0.times(in.tangent).plus(kappa1)`,
		`kappa0.times(in.cov).plus(kappa1)`,
	},
	{
		"fourier-conjugates", "pkg/kernel/fourier.go", "locality/04-overlapping-patches",
		`return term + 2*real(sum)`,
		`return term + real(sum)`,
	},
	{
		"local-network-scale", "pkg/network/unshared.go", "locality/02-finite-networks",
		`1/(float64(width)*float64(len(patches)))`,
		`1/float64(width)`,
	},
	{
		"conv-network-scale", "pkg/network/shared.go", "locality/02-finite-networks",
		`1/(float64(width)*count*count)`,
		`1/(float64(width)*count)`,
	},
	{
		"relu-gain", "pkg/network/backprop.go", "spectra/07-lower-bounds",
		`gradient[i] *= math.Sqrt2`,
		`gradient[i] *= 1`,
	},
	{
		"laplace-transform-constant", "internal/torus/coefficients.go", "locality/04-overlapping-patches",
		`math.Gamma(float64(s+1)/2) * math.Pow(2*math.SqrtPi`,
		`math.Gamma(float64(s+2)/2) * math.Pow(2*math.SqrtPi`,
	},
	{
		"laplace-transform-scale", "internal/torus/coefficients.go", "locality/04-overlapping-patches",
		`x0: 1 / (2 * math.Pi`,
		`x0: 1 / (4 * math.Pi`,
	},
	{
		"mode-multiplicity", "internal/torus/modes.go", "locality/05-exponents",
		`along = joint / float64(p.joint.Order())`,
		`along = joint / float64(p.own.Order())`,
	},
	{
		"replica-variance", "pkg/curve/replica.go", "locality/01-ridge-regression",
		`pred.Error = bias * pred.Derivative`,
		`pred.Error = bias`,
	},
	{
		"replica-bias", "pkg/curve/replica.go", "locality/01-ridge-regression",
		`mode.Power * missed * missed`,
		`mode.Power * missed`,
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
	{
		"error-cross-term", "pkg/curve/averaged.go", "locality/07-convolutional-teacher",
		`errs[z] -= 2 * weight * cross[z]`,
		`errs[z] -= weight * cross[z]`,
	},
	{
		"explained-variance", "pkg/regress/nested.go", "locality/07-convolutional-teacher",
		`variance[j] -= v * row[j]`,
		`variance[j] -= 0.999 * v * row[j]`,
	},
	{
		"sphere-exponent", "pkg/paper/declare.go", "locality/08-local-teacher-and-sphere",
		`return 1 / float64(c.d-1)`,
		`return 1 / float64(c.d)`,
	},
	{
		"teacher-exponent", "pkg/paper/declare.go", "locality/07-convolutional-teacher",
		`return 1 / float64(c.s)`,
		`return 1 / float64(c.t)`,
	},
	{
		"plateau-condition", "pkg/paper/declare.go", "locality/08-local-teacher-and-sphere",
		`c.teacher == local && c.student != local`,
		`c.teacher == local && c.student == local`,
	},
	{
		"forecast-training-points", "pkg/curve/data_forecast.go", "explore/02-your-data",
		`prediction.Error * n / (n - p)`,
		`prediction.Error`,
	},
	{
		"target-power", "pkg/spectrum/gram.go", "explore/02-your-data",
		`floats.Dot(row, row) / float64(n)`,
		`floats.Dot(row, row) / float64(2*n)`,
	},
	{
		"unsquared-loss", "pkg/curve/data.go", "locality/10-real-images",
		`return distance * distance`,
		`return distance`,
	},
	{
		"patch-pair-count", "pkg/kernel/patch.go", "locality/02-finite-networks",
		`return n * n`,
		`return n * (n - 1)`,
	},
	{
		"ntk-bias", "pkg/kernel/plan_sums.go", "locality/02-finite-networks",
		`term, bias = vector.Dot, 1`,
		`term, bias = vector.Dot, 0`,
	},
	{
		"chord-length", "pkg/kernel/plan_sums.go", "00-start-here",
		`sin/(2*math.Pi), cos/(2*math.Pi)`,
		`sin/math.Pi, cos/math.Pi`,
	},
	{
		"last-offset", "pkg/kernel/plan_deep.go", "spectra/09-trace-and-gap",
		`return 0, length - 1`,
		`return 0, length - 2`,
	},
	{
		"window-mean", "pkg/kernel/plan_deep.go", "spectra/07-lower-bounds",
		`1/float64(tall*q)`,
		`1/float64(tall*q+1)`,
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
	{
		"pooled-share", "pkg/spectrum/multisphere.go", "explore/01-pooling",
		`return sum / float64(g.Order())`,
		`return sum`,
	},
}
