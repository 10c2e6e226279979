// Package memory refuses a job that would not fit, before it allocates.
package memory

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

const (
	// small is the size below which a job is not worth a look at the system.
	small = 32 << 20
	// unknown is the limit assumed where the system does not tell.
	unknown = 1 << 40
)

// Check returns an error if bytes exceeds the memory available: the least of
// what the system has free, what the process's control group and address-space
// limit allow, and GOMEMLIMIT. The error says what the job, described by what,
// would need. The size is a float64 so that products of sizes cannot overflow.
func Check(what string, bytes float64) error {
	if bytes <= small || bytes <= available() {
		return nil
	}
	debug.FreeOSMemory() // Our own garbage is available too.
	if have := available(); !(bytes <= have) {
		return fmt.Errorf("%s needs %s of memory, and %s is available", what, format(bytes), format(have))
	}
	return nil
}

// Reclaim frees dead matrices before one of order n is made. Left alone, the
// collector would let the heap grow to twice what is live.
func Reclaim(n int) {
	if n >= 2048 {
		runtime.GC()
	}
}

func available() float64 {
	return max(0, min(system(), float64(debug.SetMemoryLimit(-1))))
}

func format(bytes float64) string {
	units := []string{"MB", "GB", "TB", "PB"}
	v, i := bytes/1e6, 0
	for v >= 999.5 && i < len(units)-1 {
		v, i = v/1000, i+1
	}
	return fmt.Sprintf("%.3g %s", v, units[i])
}
