package kernel

import (
	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/internal/matrix"
)

// An Option adjusts how a matrix is computed. None changes a bit of the result,
// unless the kernel is a [Batch], whose rounding may follow its threads and tiles. A nil Option does nothing.
type Option func(*matrix.Settings)

// Workers sets the number of goroutines. The default, and the meaning of n < 1,
// is GOMAXPROCS.
func Workers(n int) Option { return func(s *matrix.Settings) { s.Workers = n } }

// Progress has report called as the work advances, by one goroutine at a time.
// The last call has done == total.
func Progress(report func(done, total int)) Option {
	return func(s *matrix.Settings) { s.Progress = report }
}

// ErrShardDone is returned instead of a matrix, a fit or a curve when a [Shard] has written its share of the work
// to the store.
var ErrShardDone = jobs.ErrShardDone

// Store saves finished work in the folder dir, and reuses what is already there, so that a run that was killed
// resumes where it stopped. [Gram], [Cross], [CrossBlocks] and fits save square tiles of their matrices, and
// package curve saves its trials. An empty dir means no store.
//
// A tile is identified by the kernel's [Name] and by the values in its rows of x and y. Any number of processes,
// kernels and data sets may share a folder, and a matrix reuses the complete tiles of one that was computed on its
// first rows. Files are written atomically.
//
// warn is called for each damaged or unrecognised file, and damaged work is computed again. If warn is nil, a
// damaged file is an error, and unrecognised files are ignored.
func Store(dir string, warn func(error)) Option {
	folder := &jobs.Folder{Dir: dir, Warn: warn}
	if dir == "" {
		folder = nil
	}
	return func(s *matrix.Settings) { s.Folder = folder }
}

// Shard divides the tiles or the trials into count shares, and has only the share index computed,
// with 0 ≤ index < count. It is written to the [Store], takes no memory for the whole
// result, and ends in [ErrShardDone]. Shard(0, 0) means all the work.
func Shard(index, count int) Option {
	return func(s *matrix.Settings) { s.Shard, s.Shards = index, count }
}
