package main

// inPatches are the errors for locality/01 to 04.
var inPatches = []mutant{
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
		"laplace-transform-constant", "internal/torus/coefficients.go", "locality/04-overlapping-patches",
		`math.Gamma((d+1)/2)*math.Pow(base, d)`,
		`math.Gamma((d+2)/2)*math.Pow(base, d)`,
	},
	{
		"laplace-transform-scale", "internal/torus/coefficients.go", "locality/04-overlapping-patches",
		`stable.New(2*math.Pi*sigma,`,
		`stable.New(4*math.Pi*sigma,`,
	},
	{
		"replica-variance", "pkg/curve/replica.go", "locality/01-ridge-regression",
		`pred.Error = source * pred.Derivative`,
		`pred.Error = source`,
	},
	{
		"replica-bias", "pkg/curve/replica.go", "locality/01-ridge-regression",
		`mode.Power * missed * missed`,
		`mode.Power * missed`,
	},
	{
		"bias-behind-wide-error-bars", "pkg/curve/curve.go", "locality/01-ridge-regression",
		`= mean, math.Sqrt(between*squares+within/points)`,
		`= 1.06*mean, 4*math.Sqrt(between*squares+within/points)+0.01*mean`,
	},
	{
		"patch-pair-count", "internal/matrix/tiling.go", "locality/02-finite-networks",
		`return n * n`,
		`return n * (n - 1)`,
	},
	{
		"ntk-bias", "internal/matrix/plan_sums.go", "locality/02-finite-networks",
		`term, bias = vector.Dot, 1`,
		`term, bias = vector.Dot, 0`,
	},
	{
		"chordal-width-squared", "internal/torus/coefficients.go", "locality/04-overlapping-patches",
		`stable.New(2*math.Pi*sigma,`,
		`stable.New(2*math.Pi*sigma*sigma,`,
	},
}
