package npy

import (
	"encoding/binary"
	"slices"

	"github.com/convspectra/convspectra/internal/datafile"
)

// IDX, the format of MNIST, is an array too. It has two zero bytes, one for the type and
// one for the number of axes; then the axes' lengths, and the elements, all big-endian.
var idxTypes = map[byte]struct {
	kind byte
	size int
}{0x08: {'u', 1}, 0x09: {'i', 1}, 0x0b: {'i', 2}, 0x0c: {'i', 4}, 0x0d: {'f', 4}, 0x0e: {'f', 8}}

// IsIDX reports whether data starts as an IDX file does.
func IsIDX(data []byte) bool {
	return len(data) >= 4 && data[0] == 0 && data[1] == 0 && idxTypes[data[2]].size > 0 && data[3] > 0
}

// ParseIDX reads the header of an IDX file, and checks it against the bytes that follow.
func ParseIDX(data []byte) (*Array, error) {
	if !IsIDX(data) {
		return nil, datafile.Errorf("it does not start as IDX files do")
	}
	t, end := idxTypes[data[2]], 4+4*int(data[3])
	if len(data) < end {
		return nil, datafile.Errorf("the file ends inside its header")
	}
	a := &Array{order: binary.BigEndian, kind: t.kind, size: t.size, data: data[end:]}
	for axis := range slices.Chunk(data[4:end], 4) {
		a.Shape = append(a.Shape, int(binary.BigEndian.Uint32(axis)))
	}
	return a, a.checkSize()
}
