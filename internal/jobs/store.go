package jobs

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

	"github.com/convspectra/convspectra/internal/atomicfile"
)

const maxRecordBytes = 16 << 20

// resultFile matches the names of trials and of tiles, which may share a folder.
var resultFile = regexp.MustCompile(`^([0-9a-f]{20}-\d+-\d+\.json|[0-9a-f]{32}\.tile)$`)

var (
	errTruncated = errors.New("it is truncated")
	errChecksum  = errors.New("its content does not match its checksum")
)

// A Format is a kind of stored result.
type Format struct {
	Owner   string // the package that messages begin with
	Noun    string // what messages call a result; the files say "convspectra" before it
	Version int    // that is written; every earlier one is read too
}

// A Key identifies one result: by the name of its file, and by every parameter
// that it depends on.
type Key struct {
	File       string
	Definition map[string]string
	Size       int // of a [Blob]
}

// A store is a folder's results of one format, with a file for each: JSON, unless that is a [Blob]. A file
// appears whole or not at all, and is used only if its format, version, definition and checksum are right.
type store struct {
	Format
	*Folder
}

// A record is the content of a JSON file.
type record[R any] struct {
	Format     string            `json:"format"`
	Version    int               `json:"version"`
	Definition map[string]string `json:"definition"`
	Result     R                 `json:"result"`
	// Checksum is the SHA-256 of the record's compact JSON without this field.
	Checksum string `json:"sha256,omitempty"`
}

func (f Format) name() string { return "convspectra " + f.Noun }

func (r record[R]) checksum() (string, error) {
	r.Checksum = ""
	text, err := json.Marshal(r)
	return fmt.Sprintf("%x", sha256.Sum256(text)), err
}

func encode[R any](f Format, definition map[string]string, result R) (text []byte, err error) {
	if blob, ok := any(result).(Blob); ok {
		return encodeBlob(f, definition, blob)
	}
	r := record[R]{Format: f.name(), Version: f.Version, Definition: definition, Result: result}
	if r.Checksum, err = r.checksum(); err != nil {
		return nil, err
	}
	text, err = json.MarshalIndent(r, "", " ")
	return append(text, '\n'), err
}

// decode returns the result in text and its version, if it is intact and is that of k.
func decode[R any](f Format, text []byte, k Key) (none R, version int, _ error) {
	if _, ok := any(none).(Blob); ok {
		blob, version, err := decodeBlob(f, text, k.Definition)
		if err == nil && len(blob) != k.Size {
			return none, 0, fmt.Errorf("it holds %d bytes, and should hold %d", len(blob), k.Size)
		}
		return any(blob).(R), version, err
	}
	var r record[R]
	err := json.Unmarshal(text, &r)
	if truncated(text, err) {
		return none, 0, errTruncated
	}
	if err := f.check(r.Format, r.Version); err != nil {
		return none, 0, err
	}
	if sum, errSum := r.checksum(); err != nil || errSum != nil || sum != r.Checksum {
		return none, 0, errChecksum
	}
	return r.Result, r.Version, f.checkDefinition(r.Definition, k.Definition)
}

// truncated reports whether the JSON at the start of text, which was read with err, ends too soon.
func truncated(text []byte, err error) bool {
	var syntax *json.SyntaxError
	return len(bytes.TrimSpace(text)) == 0 || errors.As(err, &syntax) && syntax.Offset >= int64(len(text))
}

func (f Format) check(name string, version int) error {
	switch {
	case name != f.name():
		return fmt.Errorf("it is not a %s", f.Noun)
	case version < 1 || version > f.Version:
		return fmt.Errorf("it has format version %d, and this program reads up to version %d", version, f.Version)
	}
	return nil
}

func (f Format) checkDefinition(found, wanted map[string]string) error {
	if !maps.Equal(found, wanted) {
		return fmt.Errorf("it holds a %s with other parameters", f.Noun)
	}
	return nil
}

// load returns a stored result that passes check, with its version. The version is 0 if there is none.
func load[R any](s *store, k Key, check func(R) error) (result R, version int, err error) {
	path := filepath.Join(s.Dir, k.File)
	text, err := readRecord(path, k.Size)
	if errors.Is(err, fs.ErrNotExist) {
		return result, 0, nil
	}
	if err != nil {
		return result, 0, fmt.Errorf("%s: cannot read the store: %w", s.Owner, err)
	}
	if result, version, err = decode[R](s.Format, text, k); err == nil {
		if err = check(result); err == nil {
			return result, version, nil
		}
	}
	err = fmt.Errorf("%s: cannot use %s: %w", s.Owner, path, err)
	if s.Warn == nil {
		return result, 0, err
	}
	s.Warn(fmt.Errorf("%w; the %s will be computed again", err, s.Noun))
	return result, 0, nil
}

// readRecord reads a file that is a little longer than size.
func readRecord(path string, size int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	text := bytes.NewBuffer(make([]byte, 0, size+4096))
	_, err = text.ReadFrom(io.LimitReader(f, maxRecordBytes))
	return text.Bytes(), err
}

func save[R any](s *store, k Key, result R) error {
	text, err := encode(s.Format, k.Definition, result)
	if err == nil {
		err = atomicfile.Write(filepath.Join(s.Dir, k.File), func(w io.Writer) error {
			_, err := w.Write(text)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("%s: %w; the %ss already in the store are safe", s.Owner, err, s.Noun)
	}
	return nil
}

// create makes the folder, and sees that it can be written to.
func (s *store) create() error {
	err := os.MkdirAll(s.Dir, 0o777)
	if err == nil {
		err = atomicfile.Check(filepath.Join(s.Dir, s.Noun+"s"))
	}
	if err != nil {
		return fmt.Errorf("%s: cannot use the store: %w", s.Owner, err)
	}
	return nil
}

// warnOfForeignFiles reports the files whose names are not a result's. Hidden
// files are passed over: they may be results that other processes are writing.
func (s *store) warnOfForeignFiles() error {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: cannot read the store: %w", s.Owner, err)
	}
	var foreign []string
	for _, entry := range entries {
		if name := entry.Name(); !resultFile.MatchString(name) && name[0] != '.' {
			foreign = append(foreign, name)
		}
	}
	if n := len(foreign); n > 5 {
		foreign = append(foreign[:5], fmt.Sprintf("and %d more", n-5))
	}
	if len(foreign) > 0 && s.Warn != nil {
		s.Warn(fmt.Errorf("%s: ignoring what is not a %s in %s: %s", s.Owner, s.Noun, s.Dir, strings.Join(foreign, ", ")))
	}
	return nil
}
