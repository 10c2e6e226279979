package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/finite"
	"github.com/convspectra/convspectra/pkg/dataset"
)

// A Source says where examples come from.
type Source struct {
	// Path is a file or folder that [dataset.Read] takes. With Set it is only a name for messages.
	Path string `json:"path,omitzero"`
	// Targets is the file of the targets, if they have one of their own.
	Targets string `json:"targets,omitzero"`
	// Of the examples in the chosen classes, the first Offset are passed over and the next Rows are
	// kept. If Rows is 0, all the rest are.
	Offset int `json:"offset,omitzero"`
	Rows   int `json:"rows,omitzero"`
	// Set takes the place of the files, and is left unchanged. Its columns are taken in order, whatever
	// their names. [dataset.Decode] makes one from a reader.
	Set *dataset.Set `json:"-"`
}

func (s Source) given() bool { return s.Path != "" || s.Set != nil }

func (s Source) name() string { return cmp.Or(s.Path, "the examples") }

// Reading says how files of examples are read, as the fields of [dataset.Options] do. What is left out is inferred.
type Reading struct {
	Target    []string `json:"target,omitzero"`
	Ignore    []string `json:"ignore,omitzero"`
	Keep      []string `json:"keep,omitzero"`
	Classes   []string `json:"classes,omitzero"`
	Header    string   `json:"header,omitzero"`    // yes or no
	Delimiter string   `json:"delimiter,omitzero"` // comma, semicolon, tab, bar or space
	Decimal   string   `json:"decimal,omitzero"`   // point or comma
	SkipRows  int      `json:"skip-rows,omitzero"`
}

var (
	headers    = map[string]dataset.Header{"yes": dataset.WithHeader, "no": dataset.NoHeader}
	delimiters = map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', "bar": '|', "space": ' '}
	decimals   = map[string]byte{"point": '.', "comma": ','}
)

func (r Reading) check() error {
	return cmp.Or(checkChoice("header", r.Header, headers), checkChoice("delimiter", r.Delimiter, delimiters), checkChoice("decimal", r.Decimal, decimals))
}

func checkChoice[T any](field, value string, choices map[string]T) error {
	if _, ok := choices[value]; !ok && value != "" {
		return badRequest("`%s` must be one of %s, not %q", field, strings.Join(slices.Sorted(maps.Keys(choices)), ", "), value)
	}
	return nil
}

// An input is a source, with the options that read it.
type input struct {
	Source
	options      dataset.Options
	targetsField string // how the request calls Source.Targets
	zeroTargets  bool   // in place of any that the source has
}

func (r *run) input(s Source, targetsField string, classify bool) input {
	g := r.reading
	return input{Source: s, targetsField: targetsField, options: dataset.Options{
		Target: g.Target, Ignore: g.Ignore, Keep: g.Keep, Classes: g.Classes,
		Header: headers[g.Header], Delimiter: delimiters[g.Delimiter], Decimal: decimals[g.Decimal], Skip: g.SkipRows,
		TargetFile: s.Targets, Offset: s.Offset, Rows: s.Rows, Classify: classify,
	}}
}

// checkTargets validates the fields that say where the targets are.
func (r *run) checkTargets(s Source) error {
	if s.Targets != "" && len(r.reading.Target) > 0 {
		return badRequest("the targets come from `target` or from %s, not from both", s.Targets)
	}
	return nil
}

var fieldsInNotes = strings.NewReplacer("Options.Keep", "`keep`", "Options.Decimal", "`decimal`")

// read returns a set that the caller may change, though not its matrices.
func (r *run) read(from input) (*dataset.Set, error) {
	s, err := r.readSource(from)
	if err == nil && from.zeroTargets {
		s.Y, s.Labels = mat.NewDense(s.Len(), 1, nil), nil
	}
	return s, err
}

// readSource passes on the reader's notes. Messages name the request's fields, where the reader names its options.
func (r *run) readSource(from input) (*dataset.Set, error) {
	if from.Set != nil {
		if err := from.checkSet(); err != nil {
			return nil, withName(from.name(), err)
		}
		return from.choose(*from.Set)
	}
	if from.Path == "" {
		return nil, badRequest("a source of examples has no path, and no set")
	}
	s, err := dataset.Read(from.Path, from.options)
	if fault, ok := errors.AsType[*dataset.ReadError](err); ok {
		fields := map[string]string{"Options.TargetFile": from.targetsField, "Options.Skip": "skip-rows"}
		for i, option := range fault.Options {
			fault.Options[i] = "`" + cmp.Or(fields[option], strings.ToLower(strings.TrimPrefix(option, "Options."))) + "`"
		}
	}
	if err != nil {
		return nil, err
	}
	for _, note := range s.Notes {
		if axes := s.CheckAxes(); axes == nil || note != axes.Error() { // checkAxes reports that, where it matters
			r.summaryf("reading", "%s: %s", from.Path, fieldsInNotes.Replace(note))
		}
	}
	return s, nil
}

// checkSet makes the checks on a caller's arrays that the reader makes on a file.
func (from input) checkSet() error {
	s, like := from.Set, from.options.Like
	switch {
	case from.Targets != "":
		return badRequest("a set brings its own targets, so it cannot go with `%s`", from.targetsField)
	case s.X == nil || s.X.IsEmpty():
		return errors.New("there are no inputs")
	case s.Y != nil && s.Y.RawMatrix().Rows != s.Len(), s.Labels != nil && len(s.Labels) != s.Len():
		return fmt.Errorf("there are %d examples, and another number of targets", s.Len())
	case from.options.Classify && s.Y != nil && s.Labels == nil:
		return errors.New("classes need labels, and there are only numeric targets")
	case like != nil && s.X.RawMatrix().Cols != like.X.RawMatrix().Cols:
		return fmt.Errorf("a row has %d inputs, and the training set has %d", s.X.RawMatrix().Cols, like.X.RawMatrix().Cols)
	case like != nil && !from.options.Classify && s.Y != nil && like.Y != nil && s.Y.RawMatrix().Cols != like.Y.RawMatrix().Cols:
		return fmt.Errorf("a row has %d targets, and the training set has %d", s.Y.RawMatrix().Cols, like.Y.RawMatrix().Cols)
	case s.Y != nil:
		return cmp.Or(finite.Check("the inputs", s.X), finite.Check("the targets", s.Y))
	}
	return finite.Check("the inputs", s.X)
}

// choose keeps the classes and the rows that are asked for.
func (from input) choose(all dataset.Set) (_ *dataset.Set, err error) {
	s, o := &all, from.options
	if o.Like != nil { // test examples may lack some of the classes, or all labels
		present := slices.DeleteFunc(o.Like.Classes(), func(class string) bool { return !slices.Contains(s.Labels, class) })
		if o.Classes != nil && (s.Labels == nil || len(present) > 0) {
			o.Classes = present
		}
	}
	if len(o.Classes) > 0 {
		if s, err = s.Select(o.Classes...); err != nil {
			return nil, withName(from.name(), err)
		}
	}
	switch {
	case o.Offset < 0 || o.Rows < 0:
		return nil, badRequest("`offset` and `rows` cannot be negative")
	case o.Offset >= s.Len() || o.Rows > s.Len()-o.Offset:
		return nil, fmt.Errorf("%s: there are %d examples to choose from, and row %d was asked for", from.name(), s.Len(), o.Offset+max(o.Rows, 1))
	case o.Offset == 0 && o.Rows == 0:
		return s, nil
	}
	return s.Slice(o.Offset, o.Offset+cmp.Or(o.Rows, s.Len()-o.Offset)), nil
}
