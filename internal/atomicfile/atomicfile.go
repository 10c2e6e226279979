// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces the file at path with what write produces. The
// bytes go to a hidden file, ending in ".tmp", in the same folder; it takes the
// name only when it is complete and on disk. After any error, path is as it
// was and the hidden file is gone. A symbolic link is followed.
func Write(path string, write func(io.Writer) error) error {
	f, target, err := begin(path)
	if err != nil {
		return err
	}
	defer discard(f)

	w := bufio.NewWriter(f)
	if err := write(w); err != nil {
		var failed *fs.PathError
		if errors.As(err, &failed) && failed.Path == f.Name() {
			return describe(path, err)
		}
		return err
	}
	rename := func() error { return os.Rename(f.Name(), target) }
	for _, step := range []func() error{w.Flush, f.Sync, f.Close, rename} {
		if err := step(); err != nil {
			return describe(path, err)
		}
	}
	return nil
}

// Check reports whether [Write] could create path, and changes nothing.
func Check(path string) error {
	f, _, err := begin(path)
	if err == nil {
		discard(f)
	}
	return err
}

// begin opens the hidden file, and returns it with the name it is to take.
func begin(path string) (f *os.File, target string, err error) {
	target = path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(target); err == nil {
		if !info.Mode().IsRegular() {
			return nil, "", fmt.Errorf("cannot write %s: it exists and is not a regular file", path)
		}
		mode = info.Mode().Perm()
	}
	hidden := filepath.Join(filepath.Dir(target), "."+rand.Text()+".tmp")
	f, err = os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, "", describe(path, err)
	}
	return f, target, nil
}

// discard removes the hidden file. Both calls fail, harmlessly, once it has been renamed.
func discard(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// describe names the file that the caller knows in place of the hidden one.
func describe(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
