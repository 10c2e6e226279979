//go:build !purego

package vector

func pool(dst, scratch []float64, t *Tile, patches []float64, size int) {
	if !accelerated {
		poolPlain(dst, scratch, t, patches, size)
		return
	}
	poolAVX2(&dst[0], &scratch[0], &t.W[0], &t.V[0], &t.A[0], &patches[0], len(patches)/size, size)
}
