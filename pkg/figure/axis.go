package figure

import (
	"fmt"
	"math"

	"gonum.org/v1/plot"
)

// An interval is the range of the numbers that were added to it.
type interval struct {
	lo, hi float64
	used   bool
}

func (e *interval) add(v float64) {
	if !e.used {
		*e = interval{v, v, true}
	}
	e.lo, e.hi = min(e.lo, v), max(e.hi, v)
}

// An axisData describes the values that the series put on an axis.
type axisData struct {
	interval
	fractions      bool // some value is not an integer
	notPowersOfTwo bool // some value is not a power of two
	fromZero       bool // bars or stems rise from zero
}

// An axis keeps the range of a gonum axis fitted to the series.
type axis struct {
	*plot.Axis
	data   axisData
	fitted interval // the range that refit chose; if Min or Max differs, the user set it
	fixed  interval // from XRange or YRange; if used, it overrides the other ranges
}

// copyOnto returns a copy of a that acts on another gonum axis, and has no data yet.
func (a *axis) copyOnto(g *plot.Axis) *axis { return &axis{Axis: g, fitted: a.fitted, fixed: a.fixed} }

// maxMagnitude is the largest magnitude that an axis shows, so that ranges with margins cannot overflow.
const maxMagnitude = 1e307

func (a *axis) log() bool {
	return a.Axis != nil && (a.Scale == plot.LogScale{} || a.Scale == plot.InvertedScale{Normalizer: plot.LogScale{}})
}

func (a *axis) setLog() { a.Scale, a.Tick.Marker = plot.LogScale{}, ticker{n: 5, log: true} }

// shows reports whether v has a place on the axis.
func (a *axis) shows(v float64) bool { return math.Abs(v) <= maxMagnitude && (v > 0 || !a.log()) }

// scale maps a value to the coordinate in which the axis is uniform.
func (a *axis) scale(v float64) float64 {
	if a.log() {
		return log10(v)
	}
	return v
}

func (a *axis) unscale(t float64) float64 {
	if a.log() {
		return min(max(math.Pow(10, t), math.SmallestNonzeroFloat64), 10*maxMagnitude)
	}
	return t
}

// log10, unlike math.Log10, is right for subnormal numbers.
func log10(v float64) float64 { return math.Log2(v) * (math.Ln2 / math.Ln10) }

// extend moves the ends of e outwards by fractions of its length on the axis.
func (a *axis) extend(e interval, below, above float64) interval {
	lo, hi := a.scale(e.lo), a.scale(e.hi)
	return interval{a.unscale(lo - below*(hi-lo)), a.unscale(hi + above*(hi-lo)), true}
}

// include adds v to the data, if the axis can show it.
func (a *axis) include(v float64) {
	if a.shows(v) {
		a.data.add(v)
		mantissa, _ := math.Frexp(v)
		a.data.fractions = a.data.fractions || v != math.Round(v)
		a.data.notPowersOfTwo = a.data.notPowersOfTwo || mantissa != 0.5
	}
}

// refit sets the range to the data with margins. An end that the user set is kept,
// unless it covered the old data and would cut off the new.
func (a *axis) refit(old interval, margin float64) {
	if !a.data.used {
		return
	}
	e := a.extend(a.data.interval, margin, margin)
	if a.data.fromZero && a.data.lo == 0 {
		e.lo = 0
	}
	if old.used && a.Min == a.fitted.lo || (!old.used || a.Min <= old.lo) && a.data.lo < a.Min {
		a.Min = e.lo
	}
	if old.used && a.Max == a.fitted.hi || (!old.used || a.Max >= old.hi) && a.data.hi > a.Max {
		a.Max = e.hi
	}
	a.fitted = e
}

// check reports a range on which gonum would panic.
func (a *axis) check(name string) error {
	switch {
	case math.IsNaN(a.Min) || math.IsNaN(a.Max):
		return fmt.Errorf("the %s axis runs from %g to %g", name, a.Min, a.Max)
	case a.log() && (a.Min <= 0 || a.Max <= 0):
		return fmt.Errorf("the logarithmic %s axis runs from %g to %g, and needs positive values", name, a.Min, a.Max)
	case a.Min == a.Max && (a.log() && a.Min <= 1 || a.Min-1 == a.Max+1): // gonum moves each end by 1
		return fmt.Errorf("the %s axis holds only the value %g; set its Min and Max", name, a.Min)
	}
	return nil
}

// finishRange applies a fixed range, and widens a range that is too narrow to be labelled.
func (a *axis) finishRange() {
	if a.fixed.used {
		a.Min, a.Max = a.fixed.lo, a.fixed.hi
	}
	a.Min, a.Max = min(a.Min, a.Max), max(a.Min, a.Max)
	if math.IsInf(a.Max-a.Min, 0) { // nothing is on the axis
		a.Min, a.Max = a.unscale(0), a.unscale(0)
	}
	lo, hi := a.scale(a.Min), a.scale(a.Max)
	magnitude := math.Abs(lo)
	var pad float64
	switch {
	case a.log() && a.Min > 0 && (lo < -300 || hi > 300): // only exponents can be labelled out here
		lo, hi, pad = min(lo, 300), max(hi, -300), 1
	case a.log() && a.Min > 0 && hi-lo <= 1e-11*max(magnitude, 1):
		pad = 0.4
	case a.log() || hi-lo > 1e-11*magnitude+1e-300:
		return
	case magnitude < 1e-290 || !a.data.fractions && magnitude < 10:
		pad = 1.1
	default:
		pad = 0.11 * magnitude
	}
	a.Min, a.Max = a.unscale(lo-pad), a.unscale(hi+pad)
	if a.fitted.lo == a.fitted.hi {
		a.fitted.lo, a.fitted.hi = a.Min, a.Max
	}
}

// setTicks asks for about n labels, unless the ticker is not this package's.
func (a *axis) setTicks(n int) {
	if t, ok := a.Tick.Marker.(ticker); ok {
		t.n, t.log, t.whole, t.octaves = n, a.log(), a.data.used && !a.data.fractions, a.data.used && !a.data.notPowersOfTwo
		a.Tick.Marker = t
	}
}

func (a *axis) ticks() []plot.Tick { return a.Tick.Marker.Ticks(a.Min, a.Max) }
