package main

// inHierarchies are the errors for the notebook on hierarchies.
var inHierarchies = []mutant{
	{
		"tree-tangents-not-averaged", "internal/tree/evaluator.go", "explore/08-hierarchies",
		`floats.AddScaled(row, w*s.shares[axis], in.weighted)`,
		`floats.AddScaled(row, 2*w*s.shares[axis], in.weighted)`,
	},
	{
		"tree-cousins-as-siblings", "internal/tree/pattern.go", "explore/08-hierarchies",
		`all = append(all, active{leaf, index.Degrees[i]})`,
		`all = append(all, active{min(leaf, i), index.Degrees[i]})`,
	},
	{
		"orbit-counts-equal-parts-twice", "internal/tree/pattern.go", "explore/08-hierarchies",
		`p.size*float64(i-s.runs[i]+1)/float64(repeats)*part.size`,
		`p.size*float64(i-s.runs[i]+1)/float64(min(repeats, 1))*part.size`,
	},
	{
		"orbit-of-one-member", "pkg/spectrum/leading.go", "explore/08-hierarchies",
		`add(0, first, o.Size*float64(m.Count()))`,
		`add(0, first, float64(m.Count()))`,
	},
}
