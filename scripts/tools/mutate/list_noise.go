package main

// inNoise are the errors for the notebook on noise.
var inNoise = []mutant{
	{
		"noise-variance-squared", "pkg/curve/averaged.go", "explore/06-noise",
		`t.noise * w * w`,
		`t.noise * t.noise * w * w`,
	},
	{
		"noise-drawn-with-the-variance", "pkg/curve/trial.go", "explore/06-noise",
		`math.Sqrt(t.noise) * rng`,
		`t.noise * rng`,
	},
	{
		"noise-not-amplified", "pkg/curve/replica.go", "explore/06-noise",
		`bias + noise*fitted/p`,
		`bias + noise*fitted/p*slope`,
	},
	{
		"best-ridge-not-refined", "pkg/curve/ridge_best.go", "explore/06-noise",
		`math.Abs(far-near) > 1e-8`,
		`math.Abs(far-near) > 1`,
	},
}
