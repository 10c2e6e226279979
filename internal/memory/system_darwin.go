package memory

import "golang.org/x/sys/unix"

// system returns the installed memory: macOS compresses and swaps to make room.
func system() float64 {
	n, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return unknown
	}
	return float64(n)
}
