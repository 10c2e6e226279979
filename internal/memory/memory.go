// Package memory refuses a job that would not fit, before it allocates.
package memory

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
)

const (
	// small is the size below which a job is allowed without asking the system.
	small = 8 << 20
	// unknown is the limit assumed where the system does not tell.
	unknown = 1 << 40
)

// Check returns an error if bytes exceeds the memory available: the least of
// what the system has free, what the process's control group and resource
// limits allow, and GOMEMLIMIT. The error says what the job, described by what,
// would need. The size is a float64 so that products of sizes cannot overflow.
func Check(what string, bytes float64) error {
	// The heap never returns address space. So when that is scarce, garbage is collected before the heap can grow.
	if bytes <= small || bytes <= min(free(), Mappable()/4) {
		return nil
	}
	debug.FreeOSMemory() // Our own garbage is available too.
	if have := free(); !(bytes <= have) {
		return fmt.Errorf("%s needs %s of memory, and %s is available", what, Format(bytes), Format(have))
	}
	if have := max(Mappable(), largestFreeBlock()); bytes > have {
		return fmt.Errorf("%s needs %s of memory, and ulimit leaves %s", what, Format(bytes), Format(have))
	}
	return nil
}

// Available returns the most bytes that [Check] would pass.
func Available() float64 {
	debug.FreeOSMemory()
	return min(free(), max(Mappable(), largestFreeBlock()))
}

// Reserve is [Check] for a job that frees its matrices and allocates them again. A small object may take part of a
// freed matrix's place, and push the next matrix elsewhere. That costs no memory, but its address space counts
// against ulimit. Reserve therefore requires twice the address space, and has the heap map it in one contiguous
// range.
func Reserve(what string, bytes float64) error {
	if err := Check(what, bytes); err != nil || bytes <= small || 8*bytes <= Mappable() {
		return err
	}
	debug.FreeOSMemory()
	if 2*bytes <= largestFreeBlock() {
		return nil
	}
	if have := Mappable(); 2*bytes > have {
		return fmt.Errorf("%s needs %s of memory and as much again of address space, and ulimit leaves %s", what, Format(bytes), Format(have))
	}
	// The system may refuse one block that is larger than its memory.
	runtime.KeepAlive([2][]byte{make([]byte, int(bytes)), make([]byte, int(bytes))})
	debug.FreeOSMemory()
	return nil
}

// Reclaim frees dead matrices before one of order n is made. Left alone, the
// collector would let the heap grow to twice what is live.
func Reclaim(n int) {
	if n >= 2048 || n >= 512 && Limited() {
		runtime.GC()
	}
}

// Mappable returns how much more the process may map under ulimit -v and
// ulimit -d, or +Inf if neither is set. These count addresses, used or not, and
// the Go runtime dies when it meets them; so it is left room for its own needs.
func Mappable() float64 {
	const (
		// The heap rounds the addresses for each large block up to this size, whatever
		// is left of the last. One check may stand for two such blocks.
		arena = 64 << 20
		spare = 24 << 20 // Small objects, and the collector's tables.
	)
	return max(0, ulimitHeadroom(2*arena)-spare)
}

// CheckThreads returns an error if ulimit leaves no room for the stacks of the
// threads that the runtime may start.
func CheckThreads() error {
	if room := ulimitHeadroom(0); room < 0 {
		return fmt.Errorf("ulimit leaves too little memory for the threads alone, by %s", Format(-room))
	}
	return nil
}

// Limited reports whether ulimit bounds what the process may map.
func Limited() bool { return !math.IsInf(Mappable(), 1) }

func free() float64 {
	return max(0, min(system(), float64(debug.SetMemoryLimit(-1))))
}

// Format writes a number of bytes with three digits and a unit.
func Format(bytes float64) string {
	units := []string{"MB", "GB", "TB", "PB"}
	v, i := bytes/1e6, 0
	for v >= 999.5 && i < len(units)-1 {
		v, i = v/1000, i+1
	}
	return fmt.Sprintf("%.3g %s", v, units[i])
}
