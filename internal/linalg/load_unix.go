//go:build (linux || darwin) && (amd64 || arm64) && !noblas

package linalg

import "github.com/ebitengine/purego"

func load(file string) (uintptr, error) {
	return purego.Dlopen(file, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

// symbol returns 0 if the library lacks the name.
func symbol(handle uintptr, name string) uintptr {
	address, err := purego.Dlsym(handle, name)
	if err != nil {
		return 0
	}
	return address
}
