package matrix

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sort"
	"strconv"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/jobs"
	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/memory"
)

// The version changes with the layout of a file, and with the meaning of a kernel's name.
var tileFormat = jobs.Format{Owner: "kernel", Noun: "tile", Version: 1}

// tiles cuts a matrix into squares, each of which is a job that a store keeps. Those at the
// bottom and the right may be smaller. A tile's blob is its wanted entries, row after row.
type tiles struct {
	Settings
	kernel *lowered.Kernel
	name   string
	part   Part
	side   int
	x, y   *mat.Dense

	rowDigests, columnDigests []string // of the inputs of each row, and each column, of tiles
}

// tiledMatrix is [Compute] through a store.
func tiledMatrix(ctx context.Context, k *lowered.Kernel, x, y *mat.Dense, part Part, s Settings) (*mat.Dense, error) {
	t, err := newTiles(ctx, k, x, y, part, s)
	if err != nil {
		return nil, err
	}
	rows, _ := x.Dims()
	cols, _ := y.Dims()
	one, err := newGrid(k, min(rows, t.side), min(cols, t.side), AllEntries, 1)
	if err != nil {
		return nil, err
	}
	bytes := one.bytes() + 2*8*float64(one.rows*one.cols) // with the blob, and its file

	var dst *mat.Dense
	if !s.Sharded() {
		dst = mat.NewDense(rows, cols, nil)
	}
	// The collector would let the garbage grow as large as the matrix, so it is run after about this many bytes.
	const garbage = 128 << 20
	var taken atomic.Int64
	take := func(n, _ int, blob jobs.Blob) {
		if dst != nil {
			t.place(dst, t.block(n), blob)
		}
		if taken.Add(1)%int64(1+garbage/bytes) == 0 {
			memory.Reclaim(max(rows, cols))
		}
	}
	reported := false
	err = jobs.Run(ctx, jobs.Options{
		Storage: s.Storage, Format: tileFormat, Name: t.name, Workers: s.Workers,
		Progress: func(done, total int) { reported = true; s.Progress(done, total) },
	}, []jobs.Batch[jobs.Blob]{{
		Count: t.count(), Outputs: 1, What: "kernel: a tile", Bytes: bytes, Work: 1, Threaded: true,
		Key: t.key, Check: t.check, Compute: t.compute, Take: take,
	}})
	if !reported && (err == nil || errors.Is(err, jobs.ErrShardDone)) {
		s.Progress(1, 1)
	}
	if err != nil {
		return nil, err
	}
	return dst, nil
}

func newTiles(ctx context.Context, k *lowered.Kernel, x, y *mat.Dense, part Part, s Settings) (t *tiles, err error) {
	t = &tiles{Settings: s, kernel: k, part: part, x: x, y: y}
	if t.name, err = k.Name(); err != nil {
		return nil, err
	}
	if t.side, err = tileSide(k); err != nil {
		return nil, err
	}
	t.rowDigests, err = t.digests(ctx, x)
	if t.columnDigests = t.rowDigests; err == nil && part == AllEntries {
		t.columnDigests, err = t.digests(ctx, y)
	}
	return t, err
}

// digests returns the SHA-256 of each run of side rows of m.
func (t *tiles) digests(ctx context.Context, m *mat.Dense) ([]string, error) {
	rows, _ := m.Dims()
	sums := make([]string, ceilDiv(rows, t.side))
	var group errgroup.Group
	group.SetLimit(t.Workers)
	for n := range sums {
		group.Go(func() error {
			hash := sha256.New()
			var row []byte
			for i := n * t.side; i < min((n+1)*t.side, rows) && ctx.Err() == nil; i++ {
				row = appendValues(row[:0], m.RawRowView(i))
				_, _ = hash.Write(row) // a hash does not fail
			}
			sums[n] = fmt.Sprintf("%x", hash.Sum(nil))
			return ctx.Err()
		})
	}
	return sums, group.Wait()
}

func appendValues(dst []byte, values []float64) []byte {
	for _, v := range values {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(v))
	}
	return dst
}

func valueAt(blob []byte, i int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(blob[8*i:]))
}

func triangular(n int) int { return n * (n + 1) / 2 }

func (t *tiles) count() int {
	if t.part == UpperTriangle {
		return triangular(len(t.rowDigests))
	}
	return len(t.rowDigests) * len(t.columnDigests)
}

// block returns tile number n. They are counted down one column after another.
func (t *tiles) block(n int) block {
	i, j, part := n%len(t.rowDigests), n/len(t.rowDigests), AllEntries
	if t.part == UpperTriangle {
		j = sort.Search(len(t.rowDigests), func(j int) bool { return triangular(j+1) > n })
		if i = n - triangular(j); i == j {
			part = UpperTriangle
		}
	}
	top, left := i*t.side, j*t.side
	return block{top, min(top+t.side, t.x.RawMatrix().Rows), left, min(left+t.side, t.y.RawMatrix().Rows), part}
}

// key identifies a tile by its inputs and not by its position, so that other matrices can reuse it.
func (t *tiles) key(n, _ int) jobs.Key {
	b := t.block(n)
	d := map[string]string{
		"kernel":   t.name,
		"inputs":   strconv.Itoa(t.x.RawMatrix().Cols),
		"rows":     strconv.Itoa(b.bottom - b.top),
		"columns":  strconv.Itoa(b.right - b.left),
		"x":        t.rowDigests[b.top/t.side],
		"y":        t.columnDigests[b.left/t.side],
		"triangle": strconv.FormatBool(b.part == UpperTriangle),
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q", tileFormat.Version, d)) // fmt sorts the keys
	return jobs.Key{File: fmt.Sprintf("%x.tile", sum[:16]), Definition: d, Size: 8 * b.entries()}
}

func (*tiles) check(blob jobs.Blob) error {
	for i := range len(blob) / 8 {
		if v := valueAt(blob, i); math.IsNaN(v) || math.IsInf(v, 0) {
			return errors.New("it holds a value that is not finite")
		}
	}
	return nil
}

func (t *tiles) compute(ctx context.Context, n, workers int, _ []int, emit func(int, jobs.Blob) error) error {
	b, dim := t.block(n), t.x.RawMatrix().Cols
	x := t.x.Slice(b.top, b.bottom, 0, dim)
	y := x
	if b.part == AllEntries {
		y = t.y.Slice(b.left, b.right, 0, dim)
	}
	m, err := Compute(ctx, t.kernel, x, y, b.part, t.within(b.top, b.left, workers))
	if err != nil {
		return err
	}
	blob := make([]byte, 0, 8*b.entries())
	for i := b.top; i < b.bottom; i++ {
		blob = appendValues(blob, m.RawRowView(i - b.top)[b.start(i)-b.left:])
	}
	return emit(0, blob)
}

// place copies a tile into the matrix.
func (*tiles) place(dst *mat.Dense, b block, blob jobs.Blob) {
	for i := b.top; i < b.bottom; i++ {
		row := dst.RawRowView(i)[b.start(i):b.right]
		for j := range row {
			row[j] = valueAt(blob, j)
		}
		blob = blob[8*len(row):]
	}
}
