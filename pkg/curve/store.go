package curve

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"strings"

	"github.com/convspectra/convspectra/internal/jobs"
)

// The version changes with the layout of a file, and with anything that would
// give a stored definition other numbers: the random streams, the samplers, or
// the meaning of a kernel's name. A [migration] reads version 1.
var trialFormat = jobs.Format{Owner: "curve", Noun: "trial", Version: 2}

// newKey identifies one trial of one curve. What a release has added to the options
// enters only when it is set, so that earlier trials keep their names.
func newKey(curve map[string]string, o Options, t trial) jobs.Key {
	d := maps.Clone(curve)
	d["ridge"] = fmt.Sprint(o.Ridge.Lambda)
	d["ridge-decay"] = fmt.Sprint(o.Ridge.Decay)
	if len(o.Ridges) > 0 {
		d["ridges"] = strings.Trim(fmt.Sprint(t.ridges), "[]")
	}
	if t.noise > 0 {
		d["noise"] = fmt.Sprint(t.noise)
	}
	d["seed"] = fmt.Sprint(t.seed)
	d["sizes"] = strings.Trim(fmt.Sprint(t.sizes), "[]")
	d["test-points"] = fmt.Sprint(t.testPoints)
	// A file's name is the same in every version. fmt sorts the keys.
	sum := sha256.Sum256(fmt.Appendf(nil, "1 %q", d))
	d["stage"] = fmt.Sprint(t.stage)
	d["trial"] = fmt.Sprint(t.number)
	return jobs.Key{File: fmt.Sprintf("%x-%d-%d.json", sum[:10], t.stage, t.number), Definition: d}
}

// withTime adds to a curve's definition the time at which it stops, if it does.
func withTime(curve map[string]string, time float64) map[string]string {
	if stopsEarly(time) {
		curve["time"] = fmt.Sprint(time)
	}
	return curve
}
