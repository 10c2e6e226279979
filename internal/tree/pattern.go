package tree

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/convspectra/convspectra/internal/multi"
)

// A pattern is a multi-index on a shape, up to the shape's symmetries: an orbit. A tree has one copy of each.
type pattern struct {
	id     int
	shape  *shape
	parts  []*pattern // sorted within each run
	top    int        // the largest degree, which for a pixel is its own
	size   float64    // the number of multi-indices
	higher []*pattern // the cached result of Tree.higher
}

func appendID(key []byte, id int) []byte { return binary.AppendUvarint(key, uint64(id)) }

// pattern returns the shared pattern of a pixel with a degree, or of a shape whose parts have these
// patterns. It sorts the slice parts, and keeps it.
func (t *Tree) pattern(s *shape, degree int, parts []*pattern) *pattern {
	for first, end := range s.eachRun {
		slices.SortFunc(parts[first:end], func(a, b *pattern) int { return cmp.Or(b.top-a.top, b.id-a.id) })
	}
	key := appendID(appendID(nil, s.id), degree)
	for _, part := range parts {
		key = appendID(key, part.id)
	}
	return intern(t.patterns, string(key), func(id int) *pattern {
		p, repeats := &pattern{id: id, shape: s, parts: parts, top: degree, size: 1}, 0
		for i, part := range parts {
			if repeats++; i == s.runs[i] || part != parts[i-1] {
				repeats = 1
			}
			p.top, p.size = max(p.top, part.top), p.size*float64(i-s.runs[i]+1)/float64(repeats)*part.size
		}
		return p
	})
}

// patternOf returns the pattern of an index, or nil if it has a pixel that t does not read.
func (t *Tree) patternOf(index multi.Index) *pattern {
	type active struct{ leaf, degree int }
	var all []active
	for i, pixel := range index.Pixels {
		leaf, ok := t.leaves[pixel]
		if !ok {
			return nil
		}
		all = append(all, active{leaf, index.Degrees[i]})
	}
	slices.SortFunc(all, func(a, b active) int { return a.leaf - b.leaf })
	// on returns the pattern on the shape whose first leaf is start, and removes its active pixels from all.
	var on func(s *shape, start int) *pattern
	on = func(s *shape, start int) *pattern {
		idle := len(all) == 0 || all[0].leaf >= start+s.leaves
		if idle && s.idle != nil {
			return s.idle
		}
		degree, parts := 0, make([]*pattern, len(s.parts))
		for i, part := range s.parts {
			parts[i], start = on(part, start), start+part.leaves
		}
		if s.parts == nil && !idle {
			degree, all = all[0].degree, all[1:]
		}
		p := t.pattern(s, degree, parts)
		if idle {
			s.idle = p
		}
		return p
	}
	return on(t.root, 0)
}

// higher returns the patterns that differ from p on one pixel, by a degree 1 for 0 or k+2 for k.
func (t *Tree) higher(p *pattern) []*pattern {
	if p.higher != nil {
		return p.higher
	}
	if p.shape.parts == nil {
		if p.higher = []*pattern{t.pattern(p.shape, p.top+2, nil)}; p.top == 0 {
			p.higher = append(p.higher, t.pattern(p.shape, 1, nil))
		}
	}
	for i, part := range p.parts {
		if i > p.shape.runs[i] && part == p.parts[i-1] {
			continue
		}
		for _, next := range t.higher(part) {
			parts := slices.Clone(p.parts)
			parts[i] = next
			p.higher = append(p.higher, t.pattern(p.shape, 0, parts))
		}
	}
	return p.higher
}

// members calls yield for each multi-index of p on the given pixels, appended to index, until yield
// returns false.
func (p *pattern) members(pixels []int, index multi.Index, yield func(multi.Index) bool) bool {
	s := p.shape
	if p.top == 0 {
		return yield(index)
	} else if s.parts == nil {
		return yield(multi.New(append(index.Pixels, pixels[0]), append(index.Degrees, p.top)))
	}
	starts, taken := make([]int, len(s.parts)+1), make([]bool, len(s.parts))
	for i, part := range s.parts {
		starts[i+1] = starts[i] + part.leaves
	}
	// place gives each active part from i on a free slot of its run. Equal parts keep their order.
	var place func(i, previous int, index multi.Index) bool
	place = func(i, previous int, index multi.Index) bool {
		for i < len(p.parts) && p.parts[i].top == 0 {
			i++
		}
		if i == len(p.parts) {
			return yield(index)
		}
		slot := s.runs[i]
		if i > slot && p.parts[i] == p.parts[i-1] {
			slot = previous + 1
		}
		for ; slot < len(s.parts) && s.runs[slot] == s.runs[i]; slot++ {
			if taken[slot] {
				continue
			}
			taken[slot] = true
			if !p.parts[i].members(pixels[starts[slot]:], index, func(index multi.Index) bool { return place(i+1, slot, index) }) {
				return false
			}
			taken[slot] = false
		}
		return true
	}
	return place(0, 0, index)
}
