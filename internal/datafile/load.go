package datafile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/convspectra/convspectra/internal/memory"
)

// Load returns the content of a file, decompressed.
func Load(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = info.Size()
	}
	return Inflate(f, size)
}

// Inflate reads r, which holds about size bytes, through gzip if it is compressed.
func Inflate(r io.Reader, size int64) ([]byte, error) {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(3); string(magic) != "\x1f\x8b\x08" {
		return ReadAll(buffered, size)
	}
	z, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, Damaged(err)
	}
	return ReadAll(z, size)
}

// ReadAll is io.ReadAll, but it stops before the memory runs out.
func ReadAll(r io.Reader, size int64) ([]byte, error) {
	var data []byte
	for room := size + bytes.MinRead; ; room = int64(len(data)) {
		if err := memory.Check("reading the file", float64(room)+float64(len(data))); err != nil {
			return nil, err
		}
		data = slices.Grow(data, int(room))
		for len(data) < cap(data) {
			n, err := r.Read(data[len(data):cap(data)])
			data = data[:len(data)+n]
			if errors.Is(err, io.EOF) {
				return data, nil
			} else if err != nil {
				return nil, Damaged(err)
			}
		}
	}
}

// CheckMemory refuses a matrix of examples that would not fit.
func CheckMemory(rows, columns int) error {
	return memory.Check("holding "+Count(rows, "example"), 8*float64(rows)*float64(columns))
}
