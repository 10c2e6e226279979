package dataset

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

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

// serve returns a remote for content, at a local server with the given handler.
func serve(t *testing.T, content string, handler http.HandlerFunc) remote {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return remote{url: server.URL, sha256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), size: len(content), idleTimeout: time.Minute}
}

func TestDownload(t *testing.T) {
	content := gzipped(archive(batches))
	var requests atomic.Int32
	r := serve(t, content, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprint(w, content)
	})
	path := writeFile(t, filepath.Join(t.TempDir(), cifarArchive), []byte("a damaged copy"))
	last := 0
	for range 2 {
		if err := r.save(t.Context(), path, func(done, _ int) { last = done }); err != nil {
			t.Fatal(err)
		}
	}
	if requests.Load() != 1 || last != len(content) {
		t.Errorf("got %d requests and progress to %d, want 1 and %d", requests.Load(), last, len(content))
	}
	if s := mustRead(t, filepath.Dir(path), Options{Split: Test}); !slices.Equal(s.Labels, []string{"9", "3"}) {
		t.Errorf("got the labels %q", s.Labels)
	}
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	const content = "0123456789"
	stall := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, content[:5])
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}
	for phrase, handler := range map[string]http.HandlerFunc{
		"404":         http.NotFound,
		"SHA-256":     func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "0123456780") },
		"has 5 bytes": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content[:5]) },
		"longer":      func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content, content) },
		"after 5 of": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "10")
			fmt.Fprint(w, content[:5])
		},
		"sent nothing": stall,
		"canceled":     stall,
	} {
		t.Run(phrase, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			r, dir := serve(t, content, handler), t.TempDir()
			if phrase == "sent nothing" {
				r.idleTimeout = 50 * time.Millisecond
			}
			err := r.save(ctx, filepath.Join(dir, "file"), func(int, int) {
				if phrase == "canceled" {
					cancel()
				}
			})
			if err == nil || !strings.Contains(err.Error(), phrase) || errors.Is(err, context.Canceled) != (phrase == "canceled") {
				t.Errorf("got the error %v", err)
			}
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("left %v behind", left)
			}
		})
	}
}
