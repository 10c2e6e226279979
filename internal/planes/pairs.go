package planes

import (
	"cmp"
	"slices"
	"sort"

	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/internal/window"
)

// This file is the geometry of one axis. A plane's pairs of pixels are all the combinations of a
// list of pairs of rows and a list of pairs of columns.

// A span is the pairs (x, x+offset) for x from start up to end. The first has the place at in its list.
type span struct{ offset, start, end, at int }

func (s span) len() int { return s.end - s.start }

// A list is a set of pairs on an axis of side pixels. Its spans are sorted by their offset modulo side, so that
// two offsets that coincide under circular padding are adjacent.
type list struct {
	side  int
	spans []span
	len   int
}

func mod(a, n int) int { return (a%n + n) % n }

func (l *list) compare(s span, offset, x int) int {
	return cmp.Or(cmp.Compare(mod(s.offset, l.side), mod(offset, l.side)), cmp.Compare(s.start, x))
}

// sortAndMerge sorts the spans, merges those that overlap, and sets their positions in the list.
func (l *list) sortAndMerge() {
	slices.SortFunc(l.spans, func(a, b span) int { return l.compare(a, b.offset, b.start) })
	merged := l.spans[:0]
	for _, s := range l.spans {
		if last := len(merged) - 1; last >= 0 && merged[last].offset == s.offset && merged[last].end >= s.start {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	l.spans, l.len = merged, 0
	for i, s := range merged {
		merged[i].at = l.len
		l.len += s.len()
	}
}

// place returns the position of a pair in a sorted and merged list, which must hold it.
func (l *list) place(offset, x int) int {
	s := l.spans[0]
	if len(l.spans) > 1 {
		s = l.spans[sort.Search(len(l.spans), func(i int) bool { return l.compare(l.spans[i], offset, x) > 0 })-1]
	}
	return s.at + x - s.start
}

// A piece is a span of a layer's input, and the windows that read it.
type piece struct {
	source span
	out    span
	// Pair x of out reads the taps pairs from x·stride + first on, which are counted
	// from the start of source.
	first, taps int
}

// cut appends the pieces that the pairs in out read, when pixel k of a window meets
// pixel k+shift of the other. A piece ends where either input does.
func cut(dst []piece, a window.Axis, out span, shift int) []piece {
	first, taps := max(0, -shift)-a.Lead, a.Size-max(shift, -shift)
	start, end, offset := out.start*a.Stride+first, (out.end-1)*a.Stride+first+taps, out.offset*a.Stride+shift
	if a.Pad != window.Circular {
		start, end = max(start, 0, -offset), min(end, a.Side, a.Side-offset)
	}
	for start < end {
		x, y := mod(start, a.Side), mod(start+offset, a.Side)
		n := min(end-start, a.Side-x, a.Side-y)
		dst = append(dst, piece{span{offset: y - x, start: x, end: x + n}, out, first - start, taps})
		start += n
	}
	return dst
}

// A pass takes a layer's sums along one axis.
//
// The pass down the rows comes first, and writes its sums to consecutive rows of a scratch plane, the strip. Its
// blocks say which rows of the result the pass across then computes from which rows of the strip.
type pass struct {
	vector.Table
	blocks []block
	rows   int // of the strip
	// isBox says that each pair of the source is summed with its two neighbours, as [vector.Box] does.
	isBox bool
}

// A block is n rows of the strip, and where they go.
type block struct{ from, to, n int }

// newPass returns the pass that reads the pieces from source. With add, the result is added
// to what is there.
func newPass(a window.Axis, pieces []piece, source *list, down, add bool) *pass {
	p := &pass{Table: vector.Table{Stride: a.Stride}}
	if len(pieces) == 1 && a.Size == 3 && a.Stride == 1 && a.Pad == window.Zero && !add {
		c := pieces[0]
		p.isBox = c.first == -1-c.out.start && c.out.len() == source.len && c.source.len() == source.len
	}
	written := 0 // the pairs before this one, in the span at hand, have part of their sums
	for i := 0; i < len(pieces); i++ {
		c := pieces[i]
		if i == 0 || !pieces[i-1].precedes(c) {
			written = c.out.start
		}
		at, length := source.place(c.source.offset, c.source.start), c.source.len()
		for ; i+1 < len(pieces) && pieces[i].precedes(pieces[i+1]); i++ {
			next := pieces[i+1].source
			if source.place(next.offset, next.start) != at+length {
				break
			}
			length += next.len()
		}
		x := max(c.out.start, max(0, a.Stride-c.first-c.taps)/a.Stride)
		for x < c.out.end && x*a.Stride+c.first < length {
			start := x*a.Stride + c.first
			r := vector.Run{To: c.out.at + x - c.out.start, From: at + max(0, start), N: 1, Add: x < written || add && !down}
			if r.Taps = min(start+c.taps, length) - max(0, start); r.Taps == c.taps {
				r.N = min(c.out.end-x, (length-c.taps-start)/a.Stride+1)
			}
			if down {
				r.To = p.stripRow(r, written-x)
			}
			p.Append(r)
			x += r.N
			written = max(written, x)
		}
	}
	return p
}

// precedes reports whether the same windows go on from p into next.
func (p piece) precedes(next piece) bool {
	return p.out == next.out && p.taps == next.taps && p.first-p.source.len() == next.first
}

// stripRow returns the row of the strip to which a run writes. A run that adds goes to an existing row, that many
// behind the strip's end. Any other gets new rows.
func (p *pass) stripRow(r vector.Run, behind int) int {
	if r.Add {
		return p.rows - behind
	}
	if last := len(p.blocks) - 1; last >= 0 && p.blocks[last].to+p.blocks[last].n == r.To {
		p.blocks[last].n += r.N
	} else {
		p.blocks = append(p.blocks, block{p.rows, r.To, r.N})
	}
	p.rows += r.N
	return p.rows - r.N
}
