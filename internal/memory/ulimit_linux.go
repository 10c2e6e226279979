package memory

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// ulimitHeadroom returns the bytes that ulimit -v and ulimit -d leave once the runtime has started all its
// threads, or +Inf if neither is set. The heap reserves addresses before it needs them, so ahead bytes more are
// counted against ulimit -v.
func ulimitHeadroom(ahead float64) float64 {
	addresses, data := limit(unix.RLIMIT_AS), limit(unix.RLIMIT_DATA)
	if math.IsInf(min(addresses, data), 1) {
		return math.Inf(1)
	}
	status := func(key string) float64 {
		v, _ := number(os.DirFS("/"), "proc/self/status", key)
		return v
	}
	stack := limit(unix.RLIMIT_STACK)
	if math.IsInf(stack, 1) {
		stack = 8 << 20
	}
	threadsToCome := max(1, float64(runtime.GOMAXPROCS(0)+6)-status("Threads:"))
	return min(addresses-1024*status("VmSize:")-ahead, data-1024*status("VmData:")) - threadsToCome*stack
}

func limit(resource int) float64 {
	var l unix.Rlimit
	if unix.Getrlimit(resource, &l) != nil || l.Cur == unix.RLIM_INFINITY {
		return math.Inf(1)
	}
	return float64(l.Cur)
}

// largestFreeBlock returns the largest block that the heap can hold without growing. The runtime reports only the
// total of its free ranges. But just after debug.FreeOSMemory, these ranges are the pages of the heap that are not
// resident.
func largestFreeBlock() float64 {
	if !Limited() {
		return 0
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	start, end := heapMapping()
	page := uintptr(os.Getpagesize())
	resident := make([]byte, (end-start)/page)
	if _, _, errno := unix.Syscall(unix.SYS_MINCORE, start, end-start, uintptr(unsafe.Pointer(unsafe.SliceData(resident)))); errno != 0 {
		return 0
	}
	var run, longest uintptr
	for _, flags := range resident {
		if run += page; flags&1 != 0 {
			run = 0
		}
		longest = max(longest, run)
	}
	// Live pages that were never written, or were swapped out, are absent too.
	return min(float64(longest), float64(stats.HeapReleased))
}

// heapMapping returns the bounds of the mapping that holds the heap, or zeros.
func heapMapping() (start, end uintptr) {
	maps, _ := os.ReadFile("/proc/self/maps") // No file, no mapping.
	inHeap := uintptr(unsafe.Pointer(unsafe.SliceData(maps)))
	for line := range strings.Lines(string(maps)) {
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil && start <= inHeap && inHeap < end {
			return start, end
		}
	}
	return 0, 0
}
