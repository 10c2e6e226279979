package figure

import (
	"fmt"
	"strings"
)

// omitted returns the note that counts the values which the axes cannot show, or "".
func (p *Plot) omitted() string {
	var nonPositive, nonFinite, bands int
	count := func(values ...float64) {
		for _, v := range values {
			if !new(axis).shows(v) {
				nonFinite++
				return
			}
		}
		nonPositive++
	}
	for _, s := range p.series {
		for i := range s.y {
			switch {
			case s.banded(i) && !p.y.shows(s.lo[i]) && (s.shows(i) || s.kind == region):
				bands++
			case s.shows(i):
			case s.kind == hline:
				count(s.y[i])
			case s.kind == vline:
				count(s.x[i])
			default:
				count(s.x[i], s.y[i])
			}
		}
	}
	if p.heat != nil {
		for _, v := range p.heat.values {
			if !p.heat.bar.shows(v) {
				count(v)
			}
		}
	}
	var parts []string
	for _, part := range []struct {
		n      int
		format string
	}{{nonPositive, "%d value%s ≤ 0"}, {nonFinite, "%d non-finite value%s"}, {bands, "the band's lower end at %d point%s"}} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprintf(part.format, part.n, "s"[:min(part.n-1, 1)]))
		}
	}
	if parts == nil {
		return ""
	}
	return "Not shown: " + strings.Join(parts, "; ") + "."
}
