package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// serve returns a remote for content, at a local server with the given handler.
func serve(t *testing.T, content string, handler http.HandlerFunc) remote {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return remote{url: server.URL, sha256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), size: len(content), idleTimeout: time.Minute}
}

func TestDownload(t *testing.T) {
	const content = "an archive, which is no gzip stream"
	var requests atomic.Int32
	r := serve(t, content, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprint(w, content)
	})
	path := filepath.Join(t.TempDir(), cifarArchive)
	if err := os.WriteFile(path, []byte("a damaged copy"), 0o600); err != nil {
		t.Fatal(err)
	}
	last := 0
	for range 2 {
		if err := r.save(t.Context(), path, func(done, _ int) { last = done }); err != nil {
			t.Fatal(err)
		}
	}
	if requests.Load() != 1 || last != len(content) {
		t.Errorf("got %d requests and progress to %d, want 1 and %d", requests.Load(), last, len(content))
	}
	if got, err := os.ReadFile(path); string(got) != content {
		t.Errorf("saved %q (%v)", got, err)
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
