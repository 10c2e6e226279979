package figure

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// A ticker is a plot.Ticker that labels round values, at least two in any range.
// Gonum's own ticker labels none on a logarithmic axis that holds no power of ten.
type ticker struct {
	n       int // about how many labels
	log     bool
	whole   bool // prefer integers
	octaves bool // prefer powers of two
	centre  bool // label only the middle, as for one row of a heat map
}

// Ticks implements plot.Ticker.
func (t ticker) Ticks(from, to float64) []plot.Tick {
	n := max(t.n, 3)
	if t.centre {
		return labelled([]float64{(from + to) / 2})
	}
	if !t.log {
		return labelled(roundValues(from, to, n, t.whole))
	}
	lo, hi := log10(from), log10(to)
	if t.octaves && lo > -0.5 && hi < 5 {
		var values []float64
		for e := max(math.Ceil(math.Log2(from)-1e-9), 0); e <= math.Log2(to)+1e-9; e++ {
			values = append(values, math.Exp2(e))
		}
		if len(values) >= 3 && len(values) <= min(n+2, 8) {
			return labelled(values)
		}
	}
	var ticks []plot.Tick
	switch {
	case hi-lo < 0.7: // nearly linear
		return labelled(roundValues(from, to, min(n, 6), t.whole))
	case hi-lo > 1.5 && math.Floor(hi) > math.Ceil(lo):
		for _, e := range roundValues(lo, hi, n+1, true) {
			ticks = append(ticks, plot.Tick{Value: math.Pow(10, e), Label: power(int(e))})
		}
	default:
		if ticks = labelled(multiples(lo, hi, 1, 2, 5)); len(ticks) < 3 {
			ticks = labelled(multiples(lo, hi, 1, 2, 3, 5, 7))
		}
	}
	var minor []float64
	if hi-lo < 8 {
		minor = multiples(lo, hi, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	} else if hi-lo < 40 {
		minor = multiples(lo, hi, 1)
	}
	for _, v := range minor {
		ticks = append(ticks, plot.Tick{Value: v})
	}
	return ticks
}

// multiples returns the mantissas times powers of ten, from 10^lo to 10^hi.
func multiples(lo, hi float64, mantissas ...float64) []float64 {
	var values []float64
	for e := math.Floor(lo); e <= hi+1e-9; e++ {
		for _, m := range mantissas {
			if t := e + math.Log10(m); t >= lo-1e-9 && t <= hi+1e-9 {
				values = append(values, m*math.Pow(10, e))
			}
		}
	}
	return values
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

// labelled returns ticks at the values, all in one notation and with no digits
// of rounding error.
func labelled(values []float64) []plot.Tick {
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
	ticks := make([]plot.Tick, len(values))
	for i, v := range values {
		var label string
		switch {
		case v == 0:
			label = "0"
		case top >= 1e-3 && top < 1e6:
			label = strconv.FormatFloat(v, 'f', decimals, 64)
		case mantissas[i] == "1" || mantissas[i] == "-1":
			label = strings.TrimSuffix(mantissas[i], "1") + power(exponents[i])
		default:
			label = mantissas[i] + "×" + power(exponents[i])
		}
		ticks[i] = plot.Tick{Value: v, Label: strings.ReplaceAll(label, "-", "−")}
	}
	return ticks
}

func power(exponent int) string {
	return "10^{" + strings.ReplaceAll(strconv.Itoa(exponent), "-", "−") + "}"
}

func widest(ticks []plot.Tick, style text.Style) (w vg.Length) {
	for _, t := range ticks {
		w = max(w, style.Width(t.Label))
	}
	return w
}
