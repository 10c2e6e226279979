package jobs

import (
	"errors"
	"fmt"
	"sync"
)

// ErrShardDone comes in place of a result once a shard has all its jobs in the store.
var ErrShardDone = errors.New("the shard's part of the work is in the store, and a run with no shard gives the result")

// Storage says where results are kept, and which of them to compute. Its zero value keeps none, and computes all.
type Storage struct {
	Folder *Folder
	// If Shards is not 0, only share number Shard of the jobs is run.
	Shard, Shards int
}

// A Folder holds results of any formats.
type Folder struct {
	Dir string
	// Warn is told of a damaged file, whose result is then computed again, and once of
	// foreign files. If it is nil, a damaged file is an error.
	Warn func(error)

	listed sync.Once
}

// Stored reports whether results are kept.
func (s Storage) Stored() bool { return s.Folder != nil }

// Sharded reports whether only a share of the jobs is asked for.
func (s Storage) Sharded() bool { return s.Shard != 0 || s.Shards != 0 }

// Check refuses a shard that does not exist, or has no store. Its messages begin with the owner.
func (s Storage) Check(owner string) error {
	switch {
	case !s.Sharded():
		return nil
	case s.Shard < 0 || s.Shard >= s.Shards:
		return fmt.Errorf("%s: there is no shard %d of %d; they are counted from 0", owner, s.Shard, s.Shards)
	case !s.Stored():
		return fmt.Errorf("%s: a shard needs a store", owner)
	}
	return nil
}

// open returns the folder's results of one format, or nil if there is no folder.
func (s Storage) open(format Format) (own *store, err error) {
	if s.Folder != nil {
		own = &store{format, s.Folder}
		s.Folder.listed.Do(func() { err = own.warnOfForeignFiles() })
	}
	return own, err
}
