// Package parallel has helpers for code that starts goroutines: a worker count in a context, cancellation and
// panic recovery.
package parallel

import (
	"context"
	"fmt"
	"runtime"
)

type workersKey struct{}

// WithWorkers returns a context whose work is to use n goroutines.
func WithWorkers(ctx context.Context, n int) context.Context {
	return context.WithValue(ctx, workersKey{}, n)
}

// Workers returns the number given to [WithWorkers], and by default GOMAXPROCS.
func Workers(ctx context.Context) int {
	if n, ok := ctx.Value(workersKey{}).(int); ok {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

// Await returns the result of work, or ctx's error as soon as ctx is done. It is for calls into LAPACK, which
// cannot be interrupted: work then finishes in the background, and its result is discarded.
func Await[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	if err := ctx.Err(); err != nil {
		return none, err
	}
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer Recover(&err, "the computation")
		result, err = work()
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// Recover turns a panic in what into an error, when deferred. A goroutine that
// calls a user's code needs it, since the user cannot recover there.
func Recover(err *error, what string) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = fmt.Errorf("%s panicked: %w", what, cause)
	default:
		*err = fmt.Errorf("%s panicked: %v", what, cause)
	}
}
