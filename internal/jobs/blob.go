package jobs

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"slices"
)

// A Blob is a result that is stored as it is, being too large for JSON. Its file holds one
// line of JSON, the blob, and the 32 bytes of the SHA-256 of both.
type Blob []byte

// A blobHeader is that line.
type blobHeader struct {
	Format     string            `json:"format"`
	Version    int               `json:"version"`
	Definition map[string]string `json:"definition"`
	Bytes      int               `json:"bytes"`
}

func encodeBlob(f Format, definition map[string]string, b Blob) ([]byte, error) {
	line, err := json.Marshal(blobHeader{f.name(), f.Version, definition, len(b)})
	if err != nil {
		return nil, err
	}
	text := slices.Concat(line, []byte{'\n'}, b, make([]byte, sha256.Size))
	end := len(text) - sha256.Size
	*(*[sha256.Size]byte)(text[end:]) = sha256.Sum256(text[:end])
	return text, nil
}

// decodeBlob returns the blob in text and its version, if it is intact and has that definition.
func decodeBlob(f Format, text []byte, definition map[string]string) (_ Blob, version int, _ error) {
	line, rest, _ := bytes.Cut(text, []byte{'\n'})
	var h blobHeader
	err := json.Unmarshal(line, &h)
	if truncated(text, err) {
		return nil, 0, errTruncated
	}
	if err := f.check(h.Format, h.Version); err != nil {
		return nil, 0, err
	}
	if len(rest)-sha256.Size < max(h.Bytes, 0) {
		return nil, 0, errTruncated
	}
	if end := len(text) - sha256.Size; err != nil || sha256.Sum256(text[:end]) != [sha256.Size]byte(text[end:]) {
		return nil, 0, errChecksum
	}
	return rest[:len(rest)-sha256.Size], h.Version, f.checkDefinition(h.Definition, definition)
}
