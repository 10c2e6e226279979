// Package option holds what a kernel.Option sets, for the packages that are given one.
package option

import (
	"runtime"

	"github.com/convspectra/convspectra/internal/jobs"
)

// Settings say how a matrix is computed.
type Settings struct {
	Workers  int
	Progress func(done, total int)

	Store         func() (*jobs.Store, error) // may be nil
	Shard, Shards int

	// Top and Left place the matrix in a larger one, by whose rows and columns messages count.
	Top, Left int
}

// Sharded reports whether only a share of the matrix is asked for.
func (s Settings) Sharded() bool { return s.Shard != 0 || s.Shards != 0 }

// Apply returns the settings that the options make, with their defaults filled in.
func Apply[Option ~func(*Settings)](options []Option) Settings {
	var s Settings
	for _, o := range options {
		o(&s)
	}
	if s.Workers < 1 {
		s.Workers = runtime.GOMAXPROCS(0)
	}
	if s.Progress == nil {
		s.Progress = func(int, int) {}
	}
	return s
}
