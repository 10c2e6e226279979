// Package option holds what a kernel.Option sets, for the packages that are given one.
package option

import "runtime"

// Settings say how a matrix is computed.
type Settings struct {
	Workers  int
	Progress func(done, total int)
}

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
