// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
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

// Target returns the name that [Write] gives its file: path, with symbolic links followed
// even to a file that does not exist yet.
func Target(path string) string {
	const mostLinks = 40 // as in Linux; more are a loop
	for range mostLinks {
		// filepath.Dir and Join would cancel a ".." against a link before it.
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			break
		}
		path = filepath.Join(dir, name)
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return path
}

// Same reports whether two paths are one file, or would be once it is written.
func Same(a, b string) bool {
	a, b = Target(a), Target(b)
	return identical(a, b) || filepath.Base(a) == filepath.Base(b) && identical(filepath.Dir(a), filepath.Dir(b))
}

func identical(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// begin opens the hidden file, and returns it with the name it is to take.
func begin(path string) (f *os.File, target string, err error) {
	target = Target(path)
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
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
