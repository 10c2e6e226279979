package dataset

import (
	"archive/tar"
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// records returns a black image for each label, but for a green value of 51 at row 2, column 5.
func records(labels ...byte) []byte {
	var all []byte
	for _, label := range labels {
		r := make([]byte, 3073)
		r[0], r[1+1024+2*32+5] = label, 51
		all = append(all, r...)
	}
	return all
}

// batches are out of order, as those of the official archive are.
var batches = []batch{
	{"data_batch_4.bin", records(4)}, {"data_batch_1.bin", records(3, 1)}, {"test_batch.bin", records(9, 3)},
	{"data_batch_3.bin", records(3)}, {"data_batch_2.bin", records(2)}, {"data_batch_5.bin", records(5)},
}

func archive(files []batch) string {
	var buf bytes.Buffer
	w := tar.NewWriter(&buf)
	for _, b := range files {
		_ = w.WriteHeader(&tar.Header{Name: "cifar-10-batches-bin/" + b.name, Size: int64(len(b.data))})
		_, _ = w.Write(b.data)
	}
	_ = w.Close()
	return buf.String()
}

func TestCIFAR(t *testing.T) {
	parent := t.TempDir()
	folder := filepath.Join(parent, "cifar-10-batches-bin")
	for _, b := range batches {
		writeFile(t, filepath.Join(folder, b.name), b.data)
	}
	packed := tempFile(t, "cifar-10-binary.tar.gz", gzipped(archive(batches)))
	for _, path := range []string{folder, parent, packed, filepath.Dir(packed)} {
		for want, o := range map[string]Options{
			"3 1 2 3 4 5": {},
			"9 3":         {Split: Test},
			"3 5":         {Classes: []string{"5", "Cat"}, Offset: 1},
			"3 1 2":       {Rows: 3},
		} {
			s := mustRead(t, path, o)
			wantNote(t, s, "")
			if got := strings.Join(s.Labels, " "); got != want {
				t.Errorf("%s, %+v: got the labels %s, want %s", path, o, got, want)
			}
		}
	}

	s := mustRead(t, filepath.Join(folder, "data_batch_4.bin"), Options{})
	image := make([]float64, 3072)
	image[(2*32+5)*3+1] = 0.2
	wantMatrix(t, s.X, 3072, image...)
	wantMatrix(t, s.Y, 1, 4)
	if s.Shape != (kernel.Shape{Height: 32, Width: 32, Channels: 3}) || s.ClassNames["4"] != "deer" {
		t.Errorf("got the shape %v and the names %v", s.Shape, s.ClassNames)
	}

	wantNote(t, mustRead(t, tempFile(t, "a.tar", archive(batches[:2])), Options{}), "only 2 of the 5")
	wantRefusal(t, folder, Options{Classes: []string{"car"}}, "automobile")
	wantRefusal(t, folder, Options{Target: []string{"1"}}, "come with their labels")
	wantRefusal(t, t.TempDir(), Options{}, "binary version")
	wantRefusal(t, tempFile(t, "a.bin", string(records(1, 2)[1:])), Options{}, "cut short")
	wantRefusal(t, tempFile(t, "a.bin", string(records(1, 10))), Options{}, "record 2 has the label 10")
	wantRefusal(t, tempFile(t, "a.tar", archive(batches)[:2000]), Options{}, "claims 3073 bytes")
	wantRefusal(t, tempFile(t, "a.tar", archive([]batch{{"data_batch_1", nil}})), Options{}, "binary version")
}
