package hermite

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"sync"

	"github.com/convspectra/convspectra/pkg/layer"
)

// Fingerprint digests an activation's values at 64 points out to ±60, rounded so that processors
// agree on it. It catches most changes to an activation, but cannot identify one: two may differ only elsewhere.
func Fingerprint(f layer.Activation) string {
	var values []byte
	for i, z := 0, 0.0037; i < 64; i, z = i+1, -1.1664*z {
		values = binary.LittleEndian.AppendUint32(values, math.Float32bits(float32(f.At(z))))
	}
	sum := sha256.Sum256(values)
	return fmt.Sprintf("%x", sum[:8])
}

// A tableKey identifies a table by the activation itself. The text is a safeguard
// against one that has been changed in place.
type tableKey struct {
	f      layer.Activation
	degree int
	text   string
}

// shared caches the integrals of recent tables.
var shared struct {
	sync.Mutex
	pieces map[tableKey]*sync.Map
}

// For returns a table of the coefficients of f below an even degree, which is at most 2048.
// It reuses the integrals of earlier tables whose activation is == f.
func For(f layer.Activation, degree int) *Table {
	const maxTables = 32
	t := newTable(f, degree)
	if !reflect.ValueOf(f).Comparable() {
		return t
	}
	key := tableKey{f, degree, f.String() + " " + Fingerprint(f)}
	shared.Lock()
	defer shared.Unlock()
	if pieces, ok := shared.pieces[key]; ok {
		t.pieces = pieces
		return t
	}
	if len(shared.pieces)%maxTables == 0 {
		shared.pieces = map[tableKey]*sync.Map{}
	}
	shared.pieces[key] = t.pieces
	return t
}
