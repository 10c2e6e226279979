package vector

// TileUnits is the number of units in a [Tile].
const TileUnits = 32

// A Tile holds ReLU units side by side: row c of unit h is at c·TileUnits+h.
type Tile struct {
	W, V []float64 // a row for each value of a patch
	A    [TileUnits]float64
}

// Pool applies a tile's units to the patches p, which follow one another in
// patches. For each unit, with z = Σ_c p[c]·W[c], it sets
//
//	dst[c] = Σ A·p[c] + z·V[c], over the patches with z > 0.
//
// The result is laid out like W. Scratch has a row for each patch, and one more.
func Pool(dst, scratch []float64, t *Tile, patches []float64) {
	size := len(t.W) / TileUnits
	if size == 0 || len(patches) == 0 || len(patches)%size != 0 {
		panic("vector: patches do not fit the tile")
	}
	checkLengths(size*TileUnits, len(t.W), len(t.V), len(dst))
	checkLengths((len(patches)/size+1)*TileUnits, len(scratch))
	active.pool(dst, scratch, t.W, t.V, t.A[:], patches, len(patches)/size, size)
}

func poolPlain(dst, _, w, v, a, patches []float64, _, size int) {
	for h, a := range a {
		for c := range size {
			dst[c*TileUnits+h] = 0
		}
		var pooled float64
		for rest := patches; len(rest) > 0; rest = rest[size:] {
			var z float64
			for c, p := range rest[:size] {
				z += p * w[c*TileUnits+h]
			}
			if z > 0 {
				pooled += z
				for c, p := range rest[:size] {
					dst[c*TileUnits+h] += a * p
				}
			}
		}
		for c := range size {
			dst[c*TileUnits+h] += pooled * v[c*TileUnits+h]
		}
	}
}
