// Package download fetches data sets, and checks them.
package download

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/convspectra/convspectra/internal/atomicfile"
)

// A remote is a file to download, with what is known of it beforehand.
type remote struct {
	url, sha256 string
	size        int
	// idleTimeout is the longest wait for data from the server.
	idleTimeout time.Duration
}

const cifarArchive = "cifar-10-binary.tar.gz"

var cifar10 = remote{
	url:         "https://www.cs.toronto.edu/~kriz/" + cifarArchive,
	sha256:      "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd",
	size:        170_052_171,
	idleTimeout: time.Minute,
}

// CIFAR10 saves the official binary archive of CIFAR-10 (170 MB) in
// dir, which it creates, and returns the archive's path. dataset.Read takes either.
// If url is not empty, it is the address of a mirror of the archive.
//
// The file appears only once its SHA-256 is right, and a good copy that is
// already there is kept. progress, if not nil, counts bytes.
//
// CIFAR-10 is by Alex Krizhevsky, Vinod Nair and Geoffrey Hinton: see
// Krizhevsky, Learning Multiple Layers of Features from Tiny Images (2009).
func CIFAR10(ctx context.Context, dir, url string, progress func(done, total int)) (string, error) {
	r := cifar10
	r.url = cmp.Or(url, r.url)
	path := filepath.Join(dir, cifarArchive)
	if err := r.save(ctx, path, progress); err != nil {
		return "", err
	}
	return path, nil
}

func (r remote) save(ctx context.Context, path string, progress func(done, total int)) error {
	if f, err := os.Open(path); err == nil {
		err = r.copy(io.Discard, f, func(int) {})
		_ = f.Close()
		if err == nil {
			return nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if err := r.fetch(ctx, w, progress); err != nil {
			return fmt.Errorf("downloading %s: %w", r.url, err)
		}
		return nil
	})
}

func (r remote) fetch(parent context.Context, w io.Writer, progress func(done, total int)) (err error) {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	idleTimer := time.AfterFunc(r.idleTimeout, func() { cancel(fmt.Errorf("the server sent nothing for %v", r.idleTimeout)) })
	defer idleTimer.Stop()
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = cmp.Or(parent.Err(), context.Cause(ctx))
		}
	}()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.url, nil)
	if err != nil {
		return err
	}
	// A server that labels the archive as gzip-encoded must not have it unpacked on the way.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return r.copy(w, response.Body, func(done int) {
		idleTimer.Reset(r.idleTimeout)
		if progress != nil {
			progress(done, r.size)
		}
	})
}

// copy passes the file from src to dst, and checks its size and digest.
func (r remote) copy(dst io.Writer, src io.Reader, advance func(done int)) error {
	digest := sha256.New()
	n, err := io.Copy(io.MultiWriter(dst, digest, &counter{advance: advance}), io.LimitReader(src, int64(r.size)+1))
	switch sum := hex.EncodeToString(digest.Sum(nil)); {
	case err != nil:
		return fmt.Errorf("after %d of %d bytes: %w", n, r.size, err)
	case n > int64(r.size):
		return fmt.Errorf("the file is longer than the %d bytes that it should have", r.size)
	case n < int64(r.size):
		return fmt.Errorf("the file has %d bytes, and should have %d", n, r.size)
	case sum != r.sha256:
		return fmt.Errorf("the file has the SHA-256 %s, and should have %s", sum, r.sha256)
	}
	return nil
}

type counter struct {
	done    int
	advance func(done int)
}

func (c *counter) Write(p []byte) (int, error) {
	c.done += len(p)
	c.advance(c.done)
	return len(p), nil
}
