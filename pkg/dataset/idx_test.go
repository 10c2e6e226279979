package dataset

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// Two images of 2×3 with their labels, and one of signed shorts.
const (
	idxImages = "\x00\x00\x08\x03\x00\x00\x00\x02\x00\x00\x00\x02\x00\x00\x00\x03" + "\x00\x01\x02\x03\x04\xff" + "\x06\x07\x08\x09\x0a\x0b"
	idxLabels = "\x00\x00\x08\x01\x00\x00\x00\x02" + "\x07\x03"
	idxShorts = "\x00\x00\x0b\x03\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x02" + "\x01\x00\xff\xfe"
	idxLabel  = "\x00\x00\x08\x01\x00\x00\x00\x01" + "\x05"
)

// idxFolder writes pairs of a name and a content, gzipped if the name says so.
func idxFolder(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		data := bytes.NewBufferString(file[1])
		if strings.HasSuffix(file[0], ".gz") {
			data.Reset()
			z := gzip.NewWriter(data)
			if _, err := z.Write([]byte(file[1])); err != nil || z.Close() != nil {
				t.Fatal(err)
			}
		}
		if err := os.WriteFile(filepath.Join(dir, file[0]), data.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestIDXFiles(t *testing.T) {
	dir := idxFolder(t, "train-images-idx3-ubyte.gz", idxImages, "train-images-idx3-ubyte", idxImages, "train-labels.idx1-ubyte", idxLabels,
		"t10k-images-idx3-ubyte.gz", idxShorts, "t10k-labels-idx1-ubyte.gz", idxLabel, "._train-images-idx3-ubyte", "junk", "renamed", idxImages)
	for name, o := range map[string]Options{
		"": {}, "train-images-idx3-ubyte.gz": {Split: Test}, "train-labels.idx1-ubyte": {Classify: true},
		"renamed": {TargetFile: filepath.Join(dir, "train-labels.idx1-ubyte")},
	} {
		s, err := Read(filepath.Join(dir, name), o)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(s.X.RawRowView(0), []float64{0, 1, 2, 3, 4, 255}) || !slices.Equal(s.Labels, []string{"7", "3"}) ||
			s.Shape != (kernel.Shape{Height: 2, Width: 3, Channels: 1}) || s.Notes != nil {
			t.Errorf("%q gives %+v", name, s)
		}
	}
	if s, err := Read(dir, Options{Split: Test}); err != nil || !slices.Equal(s.X.RawRowView(0), []float64{256, -2}) || s.Y.At(0, 0) != 5 {
		t.Errorf("the test pair gives %+v, %v", s, err)
	}
}

func TestBadIDXFiles(t *testing.T) {
	const images, labels = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"
	for want, files := range map[string][]string{
		"or 12 bytes, and the file holds 11": {images, idxImages[:27], labels, idxLabels},
		"claims an array of shape [42949672": {images + ".gz", "\x00\x00\x0e\x03" + strings.Repeat("\xff", 12)},
		"ends inside its header":             {images, idxImages[:9]},
		labels + ": it does not start as":    {images, idxImages, labels, "<html>"},
		"1 row of targets for 2 examples":    {images, idxImages, labels, idxLabel},
		"inputs, and no targets":             {images, idxImages},
		"2 IDX files of images with train":   {"a-" + images, idxImages, "b-" + images, idxImages},
	} {
		if _, err := Read(idxFolder(t, files...), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v; want %q", err, want)
		}
	}
}
