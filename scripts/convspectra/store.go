package main

import (
	"context"
	"errors"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// storeFlags say where finished work is kept, and which share of it to do.
type storeFlags struct {
	Store string `placeholder:"DIR" help:"Keep finished tiles of the kernel's matrix in this folder, and reuse those already there."`
	Shard string `placeholder:"I/N" help:"Do share I of N (0 ≤ I < N), and write only to the store."`
}

// advise says what to run next, after work on some units, tiles or trials, has ended with err. A
// shard that is done is no error.
func (c *console) advise(s storeFlags, units string, err error) error {
	switch {
	case errors.Is(err, context.Canceled) && s.Store != "":
		c.printf("The finished %s are in %s, and the same command goes on from there.", units, s.Store)
	case errors.Is(err, kernel.ErrShardDone):
		c.statusf("Shard %s is in %s. Run without --shard for the result.", s.Shard, s.Store)
		return nil
	}
	return err
}
