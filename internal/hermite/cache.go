package hermite

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"sync"

	"github.com/convspectra/convspectra/pkg/layer"
)

// Fingerprint tells an activation from another of the same name, by its values at 64 points
// out to ±60. They are rounded, so that processors agree on it.
func Fingerprint(f layer.Activation) string {
	var values []byte
	for i, z := 0, 0.0037; i < 64; i, z = i+1, -1.1664*z {
		values = binary.LittleEndian.AppendUint32(values, math.Float32bits(float32(f.At(z))))
	}
	sum := sha256.Sum256(values)
	return fmt.Sprintf("%x", sum[:8])
}

// shared has the pieces of recent tables.
var shared struct {
	sync.Mutex
	pieces map[string]*sync.Map
}

// For is [New], but shares the integrals with earlier tables of the same activation.
func For(f layer.Activation, degree int) *Table {
	const mostTables = 32
	t, key := New(f, degree), fmt.Sprint(f, degree, f.At(0.7), f.Slope(-1.3), Fingerprint(f))
	shared.Lock()
	defer shared.Unlock()
	if pieces, ok := shared.pieces[key]; ok {
		t.pieces = pieces
		return t
	}
	if len(shared.pieces)%mostTables == 0 {
		shared.pieces = map[string]*sync.Map{}
	}
	shared.pieces[key] = t.pieces
	return t
}
