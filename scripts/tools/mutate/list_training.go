package main

// inTraining are the errors for the notebook on training.
var inTraining = []mutant{
	{
		"flow-loss-not-halved", "pkg/regress/flow.go", "explore/07-training",
		`rate := time / float64(f.points)`,
		`rate := 2 * time / float64(f.points)`,
	},
	{
		"flow-as-ridge", "pkg/regress/flow.go", "explore/07-training",
		`return -math.Expm1(-rate*a) / a`,
		`return rate / (1 + rate*a)`,
	},
	{
		"flow-variance-cross-term", "pkg/regress/flow_variance.go", "explore/07-training",
		`prior[top+i]-2*shared+fitted`,
		`prior[top+i]-shared+0*fitted`,
	},
	{
		"descent-too-fast", "pkg/network/train.go", "explore/07-training",
		`return residual / points`,
		`return 1.5 * residual / points`,
	},
	{
		"descent-initial-function", "pkg/network/train.go", "explore/07-training",
		`floats.Add(t.targets, outputs)`,
		`floats.Sub(t.targets, outputs)`,
	},
	{
		"flow-a-tenth-fast", "pkg/regress/flow.go", "explore/07-training",
		`rate := time / float64(f.points)`,
		`rate := 1.1 * time / float64(f.points)`,
	},
	{
		"prediction-a-tenth-fast", "pkg/curve/replica_flow.go", "explore/07-training",
		`complex(n/f.Time, 0)*z`,
		`complex(n/(1.1*f.Time), 0)*z`,
	},
	{
		"descent-a-tenth-fast", "pkg/network/train.go", "explore/07-training",
		`t.model.theta, -step, t.gradient`,
		`t.model.theta, -1.1*step, t.gradient`,
	},
}
