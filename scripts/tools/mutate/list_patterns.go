package main

// inPatterns are the errors for explore/05-patterns.
var inPatterns = []mutant{
	{
		"pattern-of-another-degree", "pkg/kernel/harmonic.go", "explore/05-patterns",
		`sphere.Gegenbauer(zeta, degree, max(-1, min(1, floats.Dot(u, v))))`,
		`sphere.Gegenbauer(zeta, degree+pixel%2, max(-1, min(1, floats.Dot(u, v))))`,
	},
	{
		"power-of-a-whole-mode", "pkg/spectrum/target.go", "explore/05-patterns",
		`m.List[j].Power += s.power / m.List[j].Multiplicity`,
		`m.List[j].Power += s.power / s.count`,
	},
	{
		"eigenfunction-of-one-shift", "pkg/curve/eigenspace.go", "explore/05-patterns",
		`values[row] += term`,
		`values[row] = term`,
	},
	{
		"projection-with-wrong-weights", "pkg/spectrum/project.go", "explore/05-patterns",
		`floats.Scale(w, table.RawRowView(i))`,
		`floats.Scale(0.9*w+0.1/float64(len(weights)), table.RawRowView(i))`,
	},
}
