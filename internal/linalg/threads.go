package linalg

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/memory"
)

// ErrNoRoom reports that OpenBLAS was not opened, since it would take too much of
// what ulimit allows. It aborts or hangs when it cannot map a buffer.
var ErrNoRoom = errors.New("ulimit leaves too little room for OpenBLAS")

// threadVariables are those from which OpenBLAS takes its number of threads, in
// order of precedence. Its OpenMP builds read only the last.
var threadVariables = []string{"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"}

// A threadPlan says how many threads a library gets.
type threadPlan struct {
	threads int // of one call, at first
	most    int // if positive, bounds both that and the calls at a time
}

// planThreads gives a library Go's number of threads, which heeds a container's
// quota, or fewer if the environment asks for fewer or their buffers would take
// over half of the bytes that may be mapped.
func planThreads(processors int, mappable float64) (threadPlan, error) {
	const (
		code = 64 << 20
		// A buffer and a stack for a thread of the library, and for one that calls it.
		perThread = 2 * (128 + 8) << 20
		// OpenBLAS's table of buffers is small, and it complains when that is full.
		maxThreads = 64
	)
	p := threadPlan{threads: processors}
	for _, name := range threadVariables {
		outermost, _, _ := strings.Cut(os.Getenv(name), ",") // OpenMP allows a list.
		if n, err := strconv.Atoi(strings.TrimSpace(outermost)); err == nil && n > 0 {
			p.threads = min(p.threads, n)
			break
		}
	}
	if math.IsInf(mappable, 1) {
		return p, nil
	}
	if p.most = int(min((mappable/2-code)/perThread, float64(processors), maxThreads)); p.most < 1 {
		return p, fmt.Errorf("%w: raise it by %s", ErrNoRoom, memory.Format(2*(code+perThread)-mappable))
	}
	p.threads = min(p.threads, p.most)
	return p, nil
}

// announce puts the plan in the environment until restore is called. OpenBLAS
// starts its threads and maps their buffers as it loads, before it can be called.
func (p threadPlan) announce() (restore func()) {
	before := map[string]string{}
	for _, name := range threadVariables {
		if value, ok := os.LookupEnv(name); ok {
			before[name] = value
		}
		_ = os.Setenv(name, strconv.Itoa(p.threads)) // The name and value are valid.
	}
	return func() {
		for _, name := range threadVariables {
			if value, ok := before[name]; ok {
				_ = os.Setenv(name, value)
			} else {
				_ = os.Unsetenv(name)
			}
		}
	}
}
