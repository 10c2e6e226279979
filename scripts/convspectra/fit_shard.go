package main

import (
	"context"
	"fmt"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// shard does its share of the two matrices that a fit and its predictions read.
func (f *fitCommand) shard(ctx context.Context, c *console, k kernel.Kernel, train, test *dataset.Set) error {
	if _, err := f.Tiles.matrix(ctx, c, "training tiles", k, train.X, nil); err != nil {
		return fmt.Errorf("%s: %w", f.Train, err)
	}
	if test == nil {
		return nil
	}
	if _, err := f.Tiles.matrix(ctx, c, "test tiles", k, test.X, train.X); err != nil {
		return fmt.Errorf("%s: %w", f.Test, err)
	}
	return nil
}
