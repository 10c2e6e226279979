package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
)

// An axisSpec is what the caller asked of an axis.
type axisSpec struct {
	label    string
	log      bool
	fixed    bool
	from, to float64
	chosen   []tick
}

// A tick is a position in scaled coordinates. A minor tick has no label.
type tick struct {
	at    float64
	label string
}

// largest bounds what an axis shows, so that padded ranges cannot overflow.
const largest = 1e307

func (a axisSpec) shows(v float64) bool { return math.Abs(v) <= largest && (v > 0 || !a.log) }

// scale maps a value to the coordinate in which the axis is uniform.
func (a axisSpec) scale(v float64) float64 {
	if !a.log {
		return v
	}
	return math.Log2(v) * (math.Ln2 / math.Ln10) // unlike Log10, Log2 normalises a subnormal first
}

func (a axisSpec) unscale(t float64) float64 {
	if a.log {
		return math.Pow(10, t)
	}
	return t
}

// An extent is the smallest interval that holds the numbers added to it.
type extent struct {
	lo, hi float64
	used   bool
}

func (e *extent) add(t float64) {
	if !e.used {
		*e = extent{t, t, true}
	}
	e.lo, e.hi = min(e.lo, t), max(e.hi, t)
}

// An axis is an axisSpec fitted to data. Its extent is in scaled coordinates.
type axis struct {
	axisSpec
	extent
	fractions bool // some value is not an integer
	irregular bool // some value is not a power of two
	reversed  bool
}

func (a *axis) include(v float64) {
	if a.shows(v) {
		a.add(a.scale(v))
		mantissa, _ := math.Frexp(v)
		a.fractions = a.fractions || v != math.Round(v)
		a.irregular = a.irregular || mantissa != 0.5
	}
}

// settle fixes the range, with margins of the given fraction of the data's.
func (a *axis) settle(margin float64) {
	if a.fixed {
		a.lo, a.hi = a.scale(a.from), a.scale(a.to)
		margin = 0
	}
	if a.log && (a.lo < -300 || a.hi > 300) { // only exponents can be labelled out here
		a.lo, a.hi = a.lo-1, a.hi+1
	}
	magnitude := math.Abs(a.lo)
	if a.log {
		magnitude = max(magnitude, 1)
	}
	pad := margin * (a.hi - a.lo)
	if a.hi-a.lo <= 1e-11*magnitude+1e-300 { // constant, as far as labels could tell
		switch {
		case a.log:
			pad = 0.4
		case magnitude < 1e-290 || !a.fractions && magnitude < 10:
			pad = 1.1
		default:
			pad = 0.11 * magnitude
		}
	}
	a.lo, a.hi = a.lo-pad, a.hi+pad
}

// fraction returns how far along the axis the scaled coordinate t lies. It is
// bounded, so that far points stay within what the canvases can clip.
func (a *axis) fraction(t float64) vg.Length {
	f := (t - a.lo) / (a.hi - a.lo)
	if a.reversed {
		f = 1 - f
	}
	return vg.Length(min(max(f, -1e6), 1e6))
}

// ticks returns about n labelled ticks at round values, and minor ticks between them.
func (a *axis) ticks(n int) []tick {
	if a.chosen != nil {
		return a.inside(slices.Clone(a.chosen))
	}
	n = max(n, 3)
	if !a.log {
		return a.labelled(roundValues(a.lo, a.hi, n, !a.fractions))
	}
	if !a.irregular && a.lo > -0.5 && a.hi < 5 {
		var octaves []float64
		for v := 1.0; v < 1e5; v *= 2 {
			octaves = append(octaves, v)
		}
		if t := a.labelled(octaves); len(t) >= 3 && len(t) <= min(n+2, 8) {
			return t
		}
	}
	if a.hi-a.lo > 1.5 && math.Floor(a.hi) > math.Ceil(a.lo) {
		return a.decades(n)
	}
	if a.hi-a.lo < 0.7 { // nearly linear
		return a.labelled(roundValues(a.unscale(a.lo), a.unscale(a.hi), min(n, 6), !a.fractions))
	}
	t := a.labelled(a.multiples([]float64{1, 2, 5}))
	if len(t) < 3 {
		t = a.labelled(a.multiples([]float64{1, 2, 3, 5, 7}))
	}
	return append(t, a.minor()...)
}

// decades labels powers of ten, every one of them if there is room.
func (a *axis) decades(n int) []tick {
	var t []tick
	exponents := roundValues(a.lo, a.hi, n+1, true)
	for _, e := range exponents {
		t = append(t, tick{e, power(int(e))})
	}
	switch span := a.hi - a.lo; {
	case span < 8:
		t = append(t, a.minor()...)
	case span < 40:
		for e := math.Ceil(a.lo); e <= a.hi; e++ {
			t = append(t, tick{at: e})
		}
	}
	return t
}

func (a *axis) minor() []tick {
	var t []tick
	for _, v := range a.multiples([]float64{1, 2, 3, 4, 5, 6, 7, 8, 9}) {
		t = append(t, tick{at: a.scale(v)})
	}
	return a.inside(t)
}

// multiples returns the mantissas times each power of ten near the range.
func (a *axis) multiples(mantissas []float64) []float64 {
	var values []float64
	for e := math.Floor(a.lo); e <= a.hi; e++ {
		for _, m := range mantissas {
			values = append(values, m*math.Pow(10, e))
		}
	}
	return values
}

func (a *axis) holds(t float64) bool {
	slack := 1e-9 * (a.hi - a.lo)
	return t >= a.lo-slack && t <= a.hi+slack
}

func (a *axis) inside(t []tick) []tick {
	return slices.DeleteFunc(t, func(t tick) bool { return !a.holds(t.at) })
}

// labelled makes ticks, labelled in decimal, of the values within the range.
func (a *axis) labelled(values []float64) []tick {
	values = slices.DeleteFunc(values, func(v float64) bool { return !a.holds(a.scale(v)) })
	t := make([]tick, len(values))
	for i, label := range formatAll(values) {
		t[i] = tick{a.scale(values[i]), label}
	}
	return t
}

// roundValues returns the multiples in [lo, hi] of a step of 1, 2 or 5 times a
// power of ten: the finest step that gives at most n+1 values, but at least two.
// If whole, it prefers steps of at least 1.
func roundValues(lo, hi float64, n int, whole bool) []float64 {
	var values []float64
	for e := math.Ceil(math.Log10(hi - lo)); ; e-- {
		for _, m := range []float64{5, 2, 1} {
			step := m * math.Pow(10, e)
			first, last := math.Ceil(lo/step-1e-9), math.Floor(hi/step+1e-9)
			if len(values) >= 2 && (last-first > float64(n) || whole && step < 1) {
				return values
			}
			values = values[:0]
			for i := 0.0; i <= last-first; i++ {
				values = append(values, (first+i)*step)
			}
		}
	}
}

// formatAll writes numbers in one notation, with no digits of rounding error.
func formatAll(values []float64) []string {
	top, decimals := 0.0, 0
	mantissas, exponents := make([]string, len(values)), make([]int, len(values))
	for i, v := range values {
		top = max(top, math.Abs(v))
		m, e, _ := strings.Cut(strconv.FormatFloat(v, 'e', 13, 64), "e")
		mantissas[i] = strings.TrimSuffix(strings.TrimRight(m, "0"), ".")
		exponents[i], _ = strconv.Atoi(e)
		_, digits, _ := strings.Cut(mantissas[i], ".")
		decimals = max(decimals, len(digits)-exponents[i])
	}
	labels := make([]string, len(values))
	for i, v := range values {
		switch {
		case v == 0:
			labels[i] = "0"
		case top >= 1e-3 && top < 1e6:
			labels[i] = strconv.FormatFloat(v, 'f', decimals, 64)
		case mantissas[i] == "1" || mantissas[i] == "-1":
			labels[i] = strings.TrimSuffix(mantissas[i], "1") + power(exponents[i])
		default:
			labels[i] = mantissas[i] + "×" + power(exponents[i])
		}
		labels[i] = strings.ReplaceAll(labels[i], "-", "−")
	}
	return labels
}

func power(exponent int) string {
	return "10^{" + strings.ReplaceAll(strconv.Itoa(exponent), "-", "−") + "}"
}

func widest(ticks []tick) vg.Length {
	var w vg.Length
	for _, t := range ticks {
		w = max(w, textWidth(t.label, tickSize))
	}
	return w
}
