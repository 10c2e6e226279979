package curve

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/convspectra/convspectra/internal/atomicfile"
)

// A Store is a folder of finished trials: one small JSON file for each trial of
// each curve, with a format version, every parameter that defines the trial,
// and a checksum. A file is used only if all three are right, and it appears
// whole or not at all. So a run that was killed goes on where it stopped, and
// any number of processes and experiments may share the folder.
//
// Kernels and samplers are recognised by name. One written outside this module
// needs a String method, whose text must change whenever its values do. A bare
// function has no name, and is refused.
type Store struct {
	// Dir is the folder. It is created when there is something to write.
	Dir string

	// Warn is told of each damaged or foreign file. Such a file is never used,
	// and a trial that it stood for is computed again. If Warn is nil, a
	// damaged trial ends the run with that error, and files that do not have
	// the name of a trial are ignored.
	Warn func(error)

	surveyed sync.Once
}

// The version changes with the layout of a file, and with anything that would
// give a stored definition other numbers: the random streams, the samplers, or
// the meaning of a kernel's name.
const (
	storeFormat    = "convspectra trial"
	storeVersion   = 1
	maxRecordBytes = 16 << 20
)

var trialName = regexp.MustCompile(`^[0-9a-f]{20}-\d+-\d+\.json$`)

// A key identifies one trial of one curve.
type key struct {
	file       string
	definition map[string]string
}

func newKey(curve map[string]string, ridge Ridge, t trial) key {
	d := maps.Clone(curve)
	d["ridge"] = fmt.Sprint(ridge.Lambda)
	d["ridge-decay"] = fmt.Sprint(ridge.Decay)
	d["seed"] = fmt.Sprint(t.seed)
	d["sizes"] = strings.Trim(fmt.Sprint(t.sizes), "[]")
	d["test-points"] = fmt.Sprint(t.testPoints)
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q", storeVersion, d)) // fmt sorts the keys
	d["stage"] = fmt.Sprint(t.stage)
	d["trial"] = fmt.Sprint(t.number)
	return key{file: fmt.Sprintf("%x-%d-%d.json", sum[:10], t.stage, t.number), definition: d}
}

// A record is the content of a file.
type record struct {
	Format     string            `json:"format"`
	Version    int               `json:"version"`
	Definition map[string]string `json:"definition"`
	Result     result            `json:"result"`
	// Checksum is the SHA-256 of the record's compact JSON without this field.
	Checksum string `json:"sha256,omitempty"`
}

func (r record) checksum() (string, error) {
	r.Checksum = ""
	text, err := json.Marshal(r)
	return fmt.Sprintf("%x", sha256.Sum256(text)), err
}

func encodeRecord(definition map[string]string, res result) (text []byte, err error) {
	r := record{Format: storeFormat, Version: storeVersion, Definition: definition, Result: res}
	if r.Checksum, err = r.checksum(); err != nil {
		return nil, err
	}
	text, err = json.MarshalIndent(r, "", " ")
	return append(text, '\n'), err
}

// decodeRecord returns the result in text, if it is intact and is the trial
// with that definition and number of sizes.
func decodeRecord(text []byte, definition map[string]string, sizes int) (result, error) {
	var r record
	err := json.Unmarshal(text, &r)
	var syntax *json.SyntaxError
	switch {
	case len(bytes.TrimSpace(text)) == 0, errors.As(err, &syntax) && syntax.Offset >= int64(len(text)):
		return result{}, errors.New("it is truncated")
	case r.Format != storeFormat:
		return result{}, errors.New("it is not a trial")
	case r.Version != storeVersion:
		return result{}, fmt.Errorf("it has format version %d, and this program reads version %d", r.Version, storeVersion)
	}
	if sum, errSum := r.checksum(); err != nil || errSum != nil || sum != r.Checksum {
		return result{}, errors.New("its content does not match its checksum")
	}
	if !maps.Equal(r.Definition, definition) {
		return result{}, errors.New("it holds a trial with other parameters")
	}
	if err := r.Result.check(sizes); err != nil {
		return result{}, err
	}
	return r.Result, nil
}

// load returns a stored result, if there is a sound one.
func (s *Store) load(k key, sizes int) (res result, found bool, err error) {
	path := filepath.Join(s.Dir, k.file)
	text, err := readRecord(path)
	if errors.Is(err, fs.ErrNotExist) {
		return res, false, nil
	}
	if err != nil {
		return res, false, fmt.Errorf("curve: cannot read the store: %w", err)
	}
	if res, err = decodeRecord(text, k.definition, sizes); err == nil {
		return res, true, nil
	}
	err = fmt.Errorf("curve: cannot use %s: %w", path, err)
	if s.Warn == nil {
		return res, false, err
	}
	s.Warn(fmt.Errorf("%w; the trial will be computed again", err))
	return res, false, nil
}

func readRecord(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, maxRecordBytes))
}

func (s *Store) save(k key, res result) error {
	text, err := encodeRecord(k.definition, res)
	if err == nil {
		err = atomicfile.Write(filepath.Join(s.Dir, k.file), func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("curve: %w; the trials already in the store are safe", err)
	}
	return nil
}

// prepare creates the folder and makes sure that it can be written to.
func (s *Store) prepare() error {
	err := os.MkdirAll(s.Dir, 0o777)
	if err == nil {
		err = atomicfile.Check(filepath.Join(s.Dir, "trials"))
	}
	if err != nil {
		return fmt.Errorf("curve: cannot use the store: %w", err)
	}
	return nil
}

// survey reports, once, the files that are not trials. Hidden files are passed
// over: they may be the trials that other processes are writing.
func (s *Store) survey() (err error) {
	s.surveyed.Do(func() {
		var entries []fs.DirEntry
		if entries, err = os.ReadDir(s.Dir); err != nil || s.Warn == nil {
			return
		}
		var foreign []string
		for _, entry := range entries {
			if name := entry.Name(); !trialName.MatchString(name) && name[0] != '.' {
				foreign = append(foreign, name)
			}
		}
		if n := len(foreign); n > 5 {
			foreign = append(foreign[:5], fmt.Sprintf("and %d more", n-5))
		}
		if len(foreign) > 0 {
			s.Warn(fmt.Errorf("curve: ignoring what is not a trial in %s: %s", s.Dir, strings.Join(foreign, ", ")))
		}
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("curve: cannot read the store: %w", err)
	}
	return nil
}
