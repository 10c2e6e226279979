package main

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
)

// tileFlags say where the tiles of a kernel's matrices are kept, and which of them to compute.
type tileFlags struct {
	Store string `placeholder:"DIR" help:"Keep finished tiles of the kernel's matrix in this folder, and reuse those already there."`
	Shard string `placeholder:"I/N" help:"Do share I of N (0 ≤ I < N), and write only to the store."`

	shard curve.Shard
	store kernel.Option
}

// check reads the flags. It comes before the other methods.
func (t *tileFlags) check(c *console) (err error) {
	t.store = kernel.Store(t.Store, func(err error) { c.logf("warning: %v", err) })
	if t.Shard == "" {
		return nil
	}
	if t.shard, err = curve.ParseShard(t.Shard); err != nil {
		return usagef("--shard is written I/N with 0 ≤ I < N, such as 0/4, not %q", t.Shard)
	}
	if t.Store == "" {
		return usagef("--shard needs --store, a folder that the shards share")
	}
	return nil
}

// options returns those of one stage of the work.
func (t *tileFlags) options(c *console, progress func(done, total int)) []kernel.Option {
	return []kernel.Option{kernel.Workers(c.Threads), kernel.Progress(progress), t.store, kernel.Shard(t.shard.Index, t.shard.Count)}
}

// matrix returns the matrix of k between x and y, or on x if y is nil. A shard gets neither
// a matrix nor an error.
func (t *tileFlags) matrix(ctx context.Context, c *console, label string, k kernel.Kernel, x, y mat.Matrix) (m mat.Matrix, err error) {
	update, finish := c.progress(label)
	defer finish()
	if y == nil {
		m, err = kernel.Gram(ctx, k, x, t.options(c, update)...)
	} else {
		m, err = kernel.Cross(ctx, k, x, y, t.options(c, update)...)
	}
	if errors.Is(err, kernel.ErrShardDone) {
		return nil, nil
	}
	return m, err
}

// shareOfPredictions does a shard's part of the matrix that p reads for the test examples, if there
// are any. p need not be fitted yet.
func (t *tileFlags) shareOfPredictions(ctx context.Context, c *console, p *model.Predictor, k kernel.Kernel, train mat.Matrix, test *testSet) error {
	if test == nil {
		return nil
	}
	x := test.X
	if p.Scaler != nil {
		x = p.Scaler.Apply(x)
	}
	if _, err := t.matrix(ctx, c, "test tiles", k, x, train); err != nil {
		return fmt.Errorf("%s: %w", test.path, err)
	}
	return nil
}

// advise says what to run next, after a subcommand has ended with err.
func (t *tileFlags) advise(c *console, err error) {
	switch {
	case errors.Is(err, context.Canceled) && t.Store != "":
		c.logf("The finished tiles are in %s, and the same command goes on from there.", t.Store)
	case err == nil && t.Shard != "":
		c.logf("Shard %v is in %s. Run without --shard for the result.", t.shard, t.Store)
	}
}
