//go:build unix

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/convspectra/convspectra/internal/atomicfile"
)

// keepPrivate tightens the umask, so that no file or folder that the command creates is more
// readable than an input. A model holds its inputs, and matrices, tiles and predictions give them away.
func (f *files) keepPrivate() (restore func()) {
	const group, others, groupRead, othersRead = 0o070, 0o007, 0o040, 0o004
	var groups []int // of the files that will be created
	for _, o := range f.outputs {
		groups = append(groups, groupOfNew(o.path))
	}
	for _, folder := range f.folders {
		groups = append(groups, groupOfNew(folder))
	}
	mask := 0
	for _, input := range f.inputs {
		info, err := os.Stat(input)
		if err != nil || !info.Mode().IsRegular() && !info.IsDir() {
			continue // The mode of a pipe or a terminal says nothing about the data.
		}
		public := info.Mode()&othersRead != 0
		if !public {
			mask |= others
		}
		isAnother := func(gid int) bool { return gid != groupOf(info) }
		if info.Mode()&groupRead == 0 || !public && slices.ContainsFunc(groups, isAnother) {
			mask |= group
		}
	}
	if mask == 0 {
		return func() {}
	}
	previous := syscall.Umask(group | others)
	syscall.Umask(previous | mask)
	return func() { syscall.Umask(previous) }
}

func groupOf(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Gid) }

// groupOfNew returns the group of a file that is created at path, or in it if it is a folder.
func groupOfNew(path string) int {
	for path = atomicfile.Target(path); ; path = filepath.Dir(path) {
		info, err := os.Stat(path)
		isDir := err == nil && info.IsDir()
		switch {
		case isDir && (runtime.GOOS != "linux" || info.Mode()&fs.ModeSetgid != 0):
			return groupOf(info)
		case isDir || path == filepath.Dir(path):
			return os.Getegid()
		}
	}
}
