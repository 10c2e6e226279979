//go:build !race

package memory

import (
	"os"
	"os/exec"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// limitTo leaves the process that many more bytes of addresses. Since the heap of
// other tests would count, it first starts the test again in a process of its own,
// and reports whether this is that process.
func limitTo(t *testing.T, bytes float64) bool {
	t.Helper()
	const variable = "CONVSPECTRA_TEST_LIMITED"
	if os.Getenv(variable) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"=1", "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1")
		if output, err := child.CombinedOutput(); child.ProcessState == nil {
			t.Skipf("the test cannot start itself: %v", err)
		} else if err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return false
	}
	kB, _ := number(os.DirFS("/"), "proc/self/status", "VmSize:")
	most := uint64(1024*kB + bytes)
	if unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: most, Max: most}) != nil || !Limited() {
		t.Skip("the limit cannot be set")
	}
	return true
}

func written(bytes int) []byte {
	b := make([]byte, bytes)
	for i := 0; i < bytes; i += os.Getpagesize() {
		b[i] = 1
	}
	return b
}

func TestFreedHeapIsAvailableButNotInPieces(t *testing.T) {
	if !limitTo(t, 600e6) {
		return
	}
	first, wall, second := written(200e6), written(40e6), written(200e6)
	if Check("a job", 150e6) == nil {
		t.Error("live blocks count as free")
	}
	runtime.KeepAlive(first)
	runtime.KeepAlive(second)
	if err := Check("a job", 150e6); err != nil {
		t.Error(err)
	}
	if Check("a job", 300e6) == nil {
		t.Error("two gaps count as one")
	}
	runtime.KeepAlive(wall)
}

func TestWhatIsReservedStaysAvailable(t *testing.T) {
	if !limitTo(t, 600e6) {
		return
	}
	if Reserve("a job", 300e6) == nil {
		t.Error("no room is asked for a second place")
	}
	if err := Reserve("a job", 150e6); err != nil {
		t.Fatal(err)
	}
	var results [][]byte
	for range 4 {
		if err := Check("a matrix", 145e6); err != nil {
			t.Fatal(err)
		}
		matrix := written(145e6)
		results = append(results, written(1e6))
		runtime.KeepAlive(matrix)
	}
	runtime.KeepAlive(results)
}
