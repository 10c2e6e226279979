package linalg

import (
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/convspectra/convspectra/internal/memory"
)

// Variable is the environment variable that names the library to open at first
// use. The value [None], or no value, selects gonum.
const Variable = "CONVSPECTRA_BLAS"

// None stands for gonum where a file is expected.
const None = "none"

// MinThreaded is the order below which threads cost more than they save. On a
// busy machine they cost far more, because OpenBLAS spins while it waits.
const MinThreaded = 384

var state struct {
	sync.Mutex
	routines routines // nil until first use
	err      error    // why the file named by Variable is not in use

	limits  int // LimitThreads calls not yet undone
	restore func()
}

// current returns the back end, choosing it at first use.
func current() routines {
	state.Lock()
	defer state.Unlock()
	if state.routines == nil {
		state.routines = pure{}
		if file := os.Getenv(Variable); file != "" {
			if r, err := openChecked(file); err != nil {
				state.err = fmt.Errorf("%s: %w", Variable, err)
			} else {
				state.routines = r
			}
		}
	}
	return state.routines
}

func openChecked(file string) (routines, error) {
	if file == None {
		return pure{}, nil
	}
	plan, err := planThreads(min(runtime.GOMAXPROCS(0), runtime.NumCPU()), memory.Mappable())
	if err != nil {
		return nil, err
	}
	defer plan.announce()()
	r, err := open(file, plan)
	if err == nil {
		err = selfTest(r)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", file, err)
	}
	return r, nil
}

// Use switches to the library in file, or to gonum for [None]. If the library
// cannot be opened or fails its self-test, nothing changes.
func Use(file string) error {
	state.Lock()
	defer state.Unlock()
	r, err := openChecked(file)
	if err != nil {
		return err
	}
	state.routines, state.err = r, nil
	return nil
}

// Name identifies the back end in use.
func Name() string { return current().name() }

// Native reports whether the back end is a BLAS library, and not gonum.
func Native() bool { return current() != pure{} }

// Err reports why the library named by [Variable] was passed over for gonum.
func Err() error {
	current()
	state.Lock()
	defer state.Unlock()
	return state.err
}

// SetThreads sets the threads of each call into the OpenBLAS now in use.
func SetThreads(n int) { current().setThreads(max(n, 1)) }

// LimitThreads keeps each call into OpenBLAS to n threads until restore is
// called, for callers that run several calls at once. The setting belongs to
// the process: of overlapping limits the first holds, until the last ends.
func LimitThreads(n int) (restore func()) {
	r := current()
	state.Lock()
	defer state.Unlock()
	if state.limits++; state.limits == 1 {
		before := r.threads()
		r.setThreads(max(min(n, before), 1))
		state.restore = func() { r.setThreads(before) }
	}
	return sync.OnceFunc(func() {
		state.Lock()
		defer state.Unlock()
		if state.limits--; state.limits == 0 {
			state.restore()
		}
	})
}
