package network

import (
	"encoding/binary"
	"math/rand/v2"
)

// stream returns the source of one part of a network's weights: a layer, or
// the units of one patch. Stored learning curves depend on these streams and
// on the order in which they are read, so a test freezes both.
func stream(seed uint64, part int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(part))
	copy(key[16:], "network weights") // apart from other uses of the same seed
	return rand.New(rand.NewChaCha8(key))
}

// fillNormal overwrites dst with standard normal numbers and returns it.
func fillNormal(dst []float64, rng *rand.Rand) []float64 {
	for i := range dst {
		dst[i] = rng.NormFloat64()
	}
	return dst
}

// drawUnit draws the next unit of a network with one hidden layer. It fills w
// with the unit's weights followed by its bias, and returns its output weight.
func drawUnit(w []float64, rng *rand.Rand) float64 {
	fillNormal(w, rng)
	return rng.NormFloat64()
}
