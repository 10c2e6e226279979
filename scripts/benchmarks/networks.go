package main

const myrtle = "ntk[2*[conv(3) relu] pool(2) conv(3) relu pool(2) conv(3) relu gap dense]"

// networkTable sets each network beside the Laplacian kernel, whose pair of patches is one
// root and one exponential.
func networkTable() {
	const pixels, all = 1024, 1024 * 1024
	table("Networks on 32×32×3, one thread: a pixel pair and layer", "kernel", "ns", "Laplacian patch pairs", "plain Go, times slower", "peak MB")
	for _, c := range []struct {
		spec     string
		n, pairs int
	}{
		{"ntk[4*[conv(3) relu] gap dense]", 4, 4 * all},
		{"gpk[4*[conv(3) relu] gap dense]", 4, 4 * all},
		{myrtle, 8, 2*all + all/16 + all/256},
		{"ntk[4*[conv(3) erf] gap dense]", 4, 4 * all},
		{"ntk[4*[conv(3) gelu] gap dense]", 4, 4 * all},
		{"ntk[4*[conv(3) tanh] gap dense]", 4, 4 * all},
		{"ntk[4*[conv(3) relu] flatten dense]", 128, 4 * pixels},
		{"ntk[4*[conv(3) tanh] flatten dense]", 32, 4 * pixels},
	} {
		const n = 1024
		j := job{Kind: "cross", Spec: c.spec, Shape: image, N: c.n, Repeats: 2, Threads: 1}
		r := inTurns(j, job{Kind: "cross", Spec: conv, Shape: signal, N: n, Repeats: 2, Threads: 1})
		ours, unit := r[0], r[1].Seconds/(n*n*81)
		j.Plain, j.Repeats = true, 1
		each := ours.Seconds / float64(c.n*c.n*c.pairs)
		row("`"+c.spec+"`", 1e9*each, each/unit, measure(j).Seconds/ours.Seconds, ours.Bytes/1e6)
	}
}
