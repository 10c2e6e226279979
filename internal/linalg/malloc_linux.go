//go:build (amd64 || arm64) && !noblas

package linalg

import (
	"github.com/ebitengine/purego"

	"github.com/convspectra/convspectra/internal/memory"
)

// The loader makes Go start its threads through the C library, and glibc reserves
// 64 MB of addresses for the malloc of each. Under ulimit that would take, at any
// moment, room that a job has been promised. So the threads share what there is.
func init() {
	if !memory.Limited() {
		return
	}
	if mallopt := symbol(purego.RTLD_DEFAULT, "mallopt"); mallopt != 0 {
		arenaMax := -8 // M_ARENA_MAX
		purego.SyscallN(mallopt, uintptr(arenaMax), 1)
	}
}
