package main

import "github.com/convspectra/convspectra/internal/vector"

const myrtle = "ntk[2*[conv(3) relu] pool(2) conv(3) relu pool(2) conv(3) relu gap dense]"

// pathTable times each kernel on every vector path that the processor has.
func pathTable() {
	const pixels, all = 1024, 1024 * 1024
	paths := vector.Available()
	header := []any{"kernel", "ns on " + paths[0]}
	for _, path := range paths[1:] {
		header = append(header, path+", times slower")
	}
	table("A pair of patches at d = 9, or a pixel pair and layer on 32×32×3, on one thread", append(header, "peak MB")...)
	for _, c := range []struct {
		spec         string
		rows, n, sum int
	}{
		{conv, 512, 1024, 81},
		{"conv:s=3,c=ntk", 512, 1024, 81},
		{"ntk[4*[conv(3) relu] gap dense]", 2, 8, 4 * all},
		{"gpk[4*[conv(3) relu] gap dense]", 2, 8, 4 * all},
		{myrtle, 8, 8, 2*all + all/16 + all/256},
		{"ntk[4*[conv(3) erf] gap dense]", 2, 8, 4 * all},
		{"ntk[4*[conv(3) gelu] gap dense]", 1, 8, 4 * all},
		{"ntk[4*[conv(3) sin] gap dense]", 1, 8, 4 * all},
		{"ntk[4*[conv(3) tanh] gap dense]", 1, 8, 4 * all},
		{"ntk[4*[conv(3) relu] flatten dense]", 128, 128, 4 * pixels},
		{"ntk[4*[conv(3) tanh] flatten dense]", 32, 32, 4 * pixels},
	} {
		j := job{Kind: "cross", Spec: c.spec, Shape: image, Rows: c.rows, N: c.n, Repeats: 2, Threads: 1}
		if c.sum < pixels {
			j.Shape = signal
		}
		var jobs []job
		for _, j.Path = range paths[:max(1, len(paths)-1)] {
			jobs = append(jobs, j)
		}
		results := inTurns(jobs...)
		if len(paths) > 1 { // Plain Go is too slow to be measured more than once.
			j.Path, j.Repeats = plain, 1
			results = append(results, measure(j))
		}
		cells := []any{"`" + c.spec + "`", 1e9 * results[0].Seconds / float64(c.rows*c.n*c.sum)}
		for _, r := range results[1:] {
			cells = append(cells, r.Seconds/results[0].Seconds)
		}
		row(append(cells, results[0].Bytes/1e6)...)
	}
}
