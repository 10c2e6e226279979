package curve

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
)

// An outcome is a pilot's extrapolation, with the truth at twice its largest size or more.
type outcome struct {
	*Extrapolation
	task      string
	errorRate bool
	examples  int
	size      float64
	truth     float64
}

func (p pilot) curve(errorRate bool) *Curve {
	return &Curve{Sizes: p.Sizes, Error: p.Error, StdErr: p.StdErr, sample: &dataTrials{sizes: p.Sizes, testSetError: p.Luck, errorRate: errorRate}}
}

func outcomes(t *testing.T, heldOut bool) (all []outcome) {
	for _, k := range tasks {
		if k.heldOut != heldOut {
			continue
		}
		var measures []known
		if err := json.Unmarshal(need(os.ReadFile(k.file()))(t), &measures); err != nil {
			t.Fatal(err)
		}
		for _, m := range measures {
			for _, p := range m.Pilots {
				e := need(p.curve(m.ErrorRate).Extrapolate())(t)
				for j, size := range m.Sizes {
					if float64(size) >= 2*e.last {
						all = append(all, outcome{e, k.name, m.ErrorRate, p.Examples, float64(size), m.Error[j]})
					}
				}
			}
		}
	}
	return all
}

// TestDriftIsTuned fits the constants again, and with -v prints them. Slowing has the least absolute
// error, and the others the least 90% interval score, both in logarithms and for each unit of reach.
func TestDriftIsTuned(t *testing.T) {
	tuning := outcomes(t, false)
	score := func(d drift) (absolute, interval float64) {
		for _, o := range tuning {
			o.drift = d
			r, unit := o.At(o.size), math.Log(o.size/o.last)
			absolute += math.Abs(math.Log(o.truth/r.Predicted)) / unit
			interval += (math.Log(r.High/r.Low) + 20*max(0, math.Log(r.Low/o.truth), math.Log(o.truth/r.High))) / unit
		}
		return absolute, interval
	}
	best := drift{0, 1.5, 0.5, 0.2, 1, 0.3}
	leastAbsolute := descend(func() float64 { a, _ := score(best); return a }, &best.slowing)
	leastInterval := descend(func() float64 { _, s := score(best); return s }, &best.level, &best.slope, &best.onset, &best.steepening, &best.flattening)
	t.Logf("the best constants are %+.2f", best)
	if absolute, interval := score(calibrated); absolute > 1.01*leastAbsolute || interval > 1.01*leastInterval {
		t.Errorf("the scores are %v and %v, and could be %v and %v", absolute, interval, leastAbsolute, leastInterval)
	}
}

// descend minimises f by compass search over the variables that it reads.
func descend(f func() float64, variables ...*float64) float64 {
	least := f()
	for step := 0.16; step > 0.004; {
		before := least
		for _, x := range variables {
			for _, next := range []float64{*x + step, *x - step} {
				old := *x
				*x = next
				if v := f(); v < least {
					least = v
				} else {
					*x = old
				}
			}
		}
		if least == before {
			step /= 2
		}
	}
	return least
}

// coverage returns the share of the outcomes that their ranges hold, and logs it for each group of them.
func coverage(t *testing.T, all []outcome) float64 {
	held, count := map[string]float64{}, map[string]float64{}
	for _, o := range all {
		r := o.At(o.size)
		kind, _, _ := strings.Cut(o.task, "-")
		for _, group := range []string{
			"all", "task " + o.task, "data " + kind, fmt.Sprint("error rate ", o.errorRate), fmt.Sprintf("pilot %4d", o.examples),
			fmt.Sprint("reach past 16 ", o.size > 16*o.last),
		} {
			if count[group]++; r.Low <= o.truth && o.truth <= r.High {
				held[group]++
			}
		}
	}
	for _, group := range slices.Sorted(maps.Keys(count)) {
		t.Logf("%-28s %3.0f of %3.0f, %3.0f%%", group, held[group], count[group], 100*held[group]/count[group])
	}
	return held["all"] / count["all"]
}

// The outcomes of a task go together, so sixteen tasks tell the coverage to about five points.
func TestCoverage(t *testing.T) {
	for name, heldOut := range map[string]bool{"tuning": false, "held out": true} {
		t.Run(name, func(t *testing.T) {
			if got := coverage(t, outcomes(t, heldOut)); !(got >= 0.85 && got <= 0.97) {
				t.Errorf("the ranges hold %.1f%% of the outcomes", 100*got)
			}
		})
	}
}

// The range of the error rate, which is noisier, spans more than a factor 1.6.
func TestFashionFrom5000To60000(t *testing.T) {
	found := 0
	for _, o := range outcomes(t, true) {
		if o.examples != 5000 || o.size != 60000 {
			continue
		}
		found++
		r := o.At(o.size)
		t.Logf("%.4f, with the ends a factor %.3f apart, for %v", r, r.High/r.Low, o.truth)
		if !(r.Low <= o.truth && o.truth <= r.High && (o.errorRate || r.High <= 1.6*r.Low)) {
			t.Errorf("the range is %v, and the truth %v", r, o.truth)
		}
	}
	if found != 2 {
		t.Errorf("found %d outcomes, want the squared error and the error rate", found)
	}
}

func TestRangesWidenAndGoalsInvertThem(t *testing.T) {
	law := pilot{Sizes: []int{100, 200, 400}, Error: []float64{0.4, 0.4 / math.Sqrt2, 0.2}, StdErr: []float64{0.004, 0.003, 0.002}, Luck: []float64{0.01, 0.01, 0.01}}
	e := need(law.curve(false).Extrapolate())(t)
	for p, width := 400.0, 1.0; p < 1e6; p *= 2 {
		r := e.At(p)
		if !(r.Low < r.Predicted && r.Predicted < r.High && r.High/r.Low > width) {
			t.Errorf("at %v the range is %v, after a width of %v", p, r, width)
		}
		width = r.High / r.Low
	}
	if got := e.At(200).Predicted; math.Abs(got-law.Error[1]) > 1e-12 || !math.IsNaN(e.At(99).Predicted) {
		t.Errorf("at the sizes 200 and 99: %v and %v", got, e.At(99))
	}
	n := e.Examples(0.14) // the power law needs 816
	for _, reached := range []float64{e.At(n.Low).Low, e.At(n.Predicted).Predicted, e.At(n.High).High} {
		if !(reached <= 0.14 && reached > 0.1395 && n.Low < 816 && 816 < n.High) {
			t.Errorf("%v examples give the error %v", n, reached)
		}
	}
	if n := e.Examples(0.01); math.IsInf(n.Low, 1) || !math.IsInf(n.High, 1) {
		t.Errorf("a far goal needs %v", n)
	}
	if n := e.Examples(1); n != (Range{100, 100, 100}) {
		t.Errorf("an easy goal needs %v", n)
	}
	law.Luck = []float64{1, 1, 1}
	if r := need(law.curve(true).Extrapolate())(t).At(800); r.High != 1 || r.Low >= e.At(800).Low {
		t.Errorf("a noisy error rate has the range %v", r)
	}
}

func TestExtrapolateRefuses(t *testing.T) {
	two := []float64{1, 1}
	for want, c := range map[string]*Curve{
		"measured on data": {Sizes: []int{1, 4}, Error: two, StdErr: two},
		"one trial":        pilot{Sizes: []int{1, 4}, Error: two, Luck: two}.curve(false),
		"factor of 4":      pilot{Sizes: []int{1, 3}, Error: two, StdErr: two, Luck: two}.curve(false),
		"too small":        pilot{Sizes: []int{1, 4}, Error: []float64{1, 0}, StdErr: two, Luck: two}.curve(true),
	} {
		if _, err := c.Extrapolate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
