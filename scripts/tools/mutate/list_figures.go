package main

// inFigures are the errors for locality/07 to 10.
var inFigures = []mutant{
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
		"unsquared-loss", "pkg/curve/data.go", "locality/10-real-images",
		`return distance * distance`,
		`return distance`,
	},
	{
		// It halves the networks of unrecorded widths, and leaves the recorded ones alone.
		"units-lost-at-odd-widths", "pkg/network/shallow.go", "locality/09-networks",
		`return sharedNTK(ctx, n.Width, n.Seed, in, patches)`,
		`return sharedNTK(ctx, n.Width>>min(n.Width%1024/64, 1), n.Seed, in, patches)`,
	},
}
