//go:build (amd64 || arm64) && !noblas

package linalg

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// load looks for the library's dependencies beside it and in the system's
// folders, but not in the current folder.
func load(file string) (uintptr, error) {
	flags := uintptr(windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if filepath.IsAbs(file) {
		flags |= windows.LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR
	}
	handle, err := windows.LoadLibraryEx(file, 0, flags)
	return uintptr(handle), err
}

// symbol returns 0 if the library lacks the name.
func symbol(handle uintptr, name string) uintptr {
	address, err := windows.GetProcAddress(windows.Handle(handle), name)
	if err != nil {
		return 0
	}
	return address
}
