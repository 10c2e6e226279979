package curve

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/convspectra/convspectra/internal/jobs"
)

// A Store is a folder of finished trials: one small JSON file for each trial of
// each curve, with a format version, every parameter that defines the trial,
// and a checksum. A file is used only if all three are right, and it appears
// whole or not at all. So a run that was killed goes on where it stopped, and
// any number of processes and experiments may share the folder.
//
// Kernels and samplers are recognised by name. One written outside this module
// needs a String method, whose text must change whenever its values do. A bare
// function has no name, and is refused; see [kernel.Name].
//
// Trials of version 1 are reused unless rounding may have spoilt them. To find that out, and for
// the warnings that they lack, each run repeats the first trial of each stage, twice at most, on at most 1024 points.
type Store struct {
	// Dir is the folder. It is created when there is something to write.
	Dir string

	// Warn is told of each damaged or foreign file. Such a file is never used,
	// and a trial that it stood for is computed again. If Warn is nil, a
	// damaged trial ends the run with that error, and files that do not have
	// the name of a trial are ignored.
	Warn func(error)

	listed sync.Once
}

// The version changes with the layout of a file, and with anything that would
// give a stored definition other numbers: the random streams, the samplers, or
// the meaning of a kernel's name. A [migration] reads version 1.
var trialFormat = jobs.Format{Owner: "curve", Noun: "trial", Version: 2}

// open returns the store in the runner's form. The first call reports foreign files.
func (s *Store) open() (store *jobs.Store, err error) {
	store = &jobs.Store{Format: trialFormat, Dir: s.Dir, Warn: s.Warn}
	s.listed.Do(func() { err = store.WarnOfForeignFiles() })
	return store, err
}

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
	if stops(time) {
		curve["time"] = fmt.Sprint(time)
	}
	return curve
}
