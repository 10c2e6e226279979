package kernel

import (
	"errors"
	"fmt"
	"sync"

	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/internal/option"
)

// ErrShardDone comes in place of a matrix, or of what is made from one, once a [Shard]
// has all its tiles in the store.
var ErrShardDone = errors.New("kernel: the shard's tiles are in the store, and a run with no shard gives the result")

// The version changes with the layout of a file, and with the meaning of a kernel's name.
var tileFormat = jobs.Format{Owner: "kernel", Noun: "tile", Version: 1}

// Store has [Gram], [Cross] and [CrossBlocks] keep the square tiles of their matrix in the
// folder dir, and take those that are already there. So a run that was killed goes on where it
// stopped. The empty dir means no store.
//
// A tile is known by the kernel's [Name] and by the values in its rows of x and y. Any number of
// processes, kernels and data sets may share a folder, and a matrix of more rows takes the
// whole tiles of one of fewer. A file appears whole or not at all.
//
// warn is told of each damaged or foreign file, and a tile that it stood for is computed
// again. If warn is nil, a damaged tile is an error, and other files are ignored.
func Store(dir string, warn func(error)) Option {
	if dir == "" {
		return func(s *option.Settings) { s.Store = nil }
	}
	open := sync.OnceValues(func() (*jobs.Store, error) {
		store := &jobs.Store{Format: tileFormat, Dir: dir, Warn: warn}
		return store, store.WarnOfForeignFiles()
	})
	return func(s *option.Settings) { s.Store = open }
}

// Shard divides the tiles into count shares, and has [Gram], [Cross] and [CrossBlocks] compute
// only the share index, with 0 ≤ index < count. They write it to the [Store], take no memory for
// the matrix, and return [ErrShardDone]. Shard(0, 0) means the whole matrix.
func Shard(index, count int) Option {
	return func(s *option.Settings) { s.Shard, s.Shards = index, count }
}

func checkShard(s option.Settings) error {
	switch {
	case !s.Sharded():
		return nil
	case s.Shard < 0 || s.Shard >= s.Shards:
		return fmt.Errorf("kernel: there is no shard %d of %d; they are counted from 0", s.Shard, s.Shards)
	case s.Store == nil:
		return errors.New("kernel: a shard needs a store")
	}
	return nil
}
