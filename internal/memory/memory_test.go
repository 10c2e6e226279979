package memory

import (
	"math"
	"runtime/debug"
	"testing"
)

func TestCheck(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100e6))
	if err := Check("a job", 50e6); err != nil {
		t.Error(err)
	}
	const want = "a job needs 2.5 GB of memory, and 100 MB is available"
	if err := Check("a job", 2.5e9); err == nil || err.Error() != want {
		t.Errorf("error %v, want %s", err, want)
	}
	if Check("a job", math.NaN()) == nil || Check("a job", math.Inf(1)) == nil {
		t.Error("a size that is not finite passes")
	}
}
