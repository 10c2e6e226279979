package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/memory"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

const inputHelp = `A file of examples is a CSV or TSV table (perhaps gzipped), an .npy or .npz file
(FILE.npz:NAME picks one array), CIFAR-10 (a .bin batch, a folder or the official
archive), MNIST's IDX files (their folder, or one of them), or the word "digits"
for the built-in 8x8 digits.`

// inputFlags say how to read a file of examples.
type inputFlags struct {
	Shape     string    `placeholder:"HxWxC" help:"The shape of an example, with channels last: D, DxC or HxWxC (default: the file's own, or else a signal with one channel)."`
	Target    commaList `placeholder:"COLUMN" help:"The columns of the targets, by name or by number: 1 is the first, -1 the last."`
	Ignore    commaList `placeholder:"COLUMN" help:"Columns to leave out."`
	Keep      commaList `placeholder:"COLUMN|all" help:"Columns that are inputs although they look like row numbers, which are otherwise left out."`
	Classes   commaList `placeholder:"LABEL" help:"Keep only the examples with these labels. CIFAR-10's classes may be named."`
	Header    string    `enum:"auto,yes,no" default:"auto" help:"Whether a table's first row names its columns: auto, yes or no."`
	Delimiter string    `enum:"auto,comma,semicolon,tab,bar,space" default:"auto" help:"What separates a table's cells: auto, comma, semicolon, tab, bar or space."`
	Decimal   string    `enum:"auto,point,comma" default:"auto" help:"A table's decimal mark: auto, point or comma."`
	SkipRows  uint32    `placeholder:"N" help:"Lines to pass over at the top of a table."`
}

// options returns the reader's options for the given rows of a file.
func (f *inputFlags) options(rows rowRange) dataset.Options {
	return dataset.Options{
		Target:    f.Target,
		Ignore:    f.Ignore,
		Keep:      f.Keep,
		Classes:   f.Classes,
		Offset:    rows.offset,
		Rows:      rows.count,
		Header:    map[string]dataset.Header{"yes": dataset.WithHeader, "no": dataset.NoHeader}[f.Header],
		Delimiter: map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', "bar": '|', "space": ' '}[f.Delimiter],
		Decimal:   map[string]byte{"point": '.', "comma": ','}[f.Decimal],
		Skip:      int(f.SkipRows),
	}
}

// A commaList is a flag's value: columns or labels between commas. As a plain slice, kong
// would take the column -1 for a flag, and replace the bytes that are not UTF-8.
type commaList []string

func (l *commaList) Decode(ctx *kong.DecodeContext) error {
	token, err := ctx.Scan.PopValue("list")
	if err != nil {
		return err
	}
	const escapedComma = "\x00" // which no argument can hold
	for item := range strings.SplitSeq(strings.ReplaceAll(fmt.Sprint(token.Value), `\,`, escapedComma), ",") {
		if item != "" {
			*l = append(*l, strings.ReplaceAll(item, escapedComma, ","))
		}
	}
	return nil
}

// A rowRange is a flag's value: N for the first N rows, or FROM-TO, counted
// from 1, where TO may be left out. The zero value is all rows.
type rowRange struct{ offset, count int }

func (r *rowRange) UnmarshalText(text []byte) error {
	from, to, isRange := strings.Cut(string(text), "-")
	if !isRange {
		from, to = "1", from
	}
	first, err := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	switch open := isRange && to == ""; {
	case err == nil && first >= 1 && open:
		*r = rowRange{offset: first - 1}
	case err == nil && first >= 1 && errLast == nil && last >= first:
		*r = rowRange{offset: first - 1, count: last - first + 1}
	default:
		return fmt.Errorf("%q is not a range of rows: write 500 for the first 500, 501-800, or 501- for the rest", text)
	}
	return nil
}

var flagsInNotes = strings.NewReplacer("Options.Keep", "--keep", "Options.Decimal", "--decimal")

// read reads a file and prints the reader's notes. An error names flags, where
// the library names options; targetsFlag is the one for a file of targets.
func (c *console) read(path string, o dataset.Options, targetsFlag string) (*dataset.Set, error) {
	s, err := dataset.Read(path, o)
	if fault, ok := errors.AsType[*dataset.ReadError](err); ok {
		flags := map[string]string{"Options.TargetFile": targetsFlag, "Options.Skip": "--skip-rows"}
		for i, option := range fault.Options {
			fault.Options[i] = cmp.Or(flags[option], "--"+strings.ToLower(strings.TrimPrefix(option, "Options.")))
		}
	}
	if err != nil {
		return nil, err
	}
	for _, note := range s.Notes {
		if axes := s.CheckAxes(); axes == nil || note != axes.Error() { // checkAxes tells of that, where it matters
			c.logf("%s: %s", path, flagsInNotes.Replace(note))
		}
	}
	return s, nil
}

// checkSpecs validates --shape and the specs given to a flag, before any file is read.
func (f *inputFlags) checkSpecs(flag string, specs ...string) error {
	shape, err := parseShape(f.Shape)
	for _, spec := range specs {
		if err == nil && spec != precomputed {
			if _, err = parseKernel(flag, spec, shape); errors.Is(err, kernel.ErrNeedsInputs) {
				err = nil
			}
		}
	}
	return err
}

// shapeOf returns the shape of the examples of s, which were read from path:
// that of --shape, or else the file's own.
func (f *inputFlags) shapeOf(s *dataset.Set, path string) (kernel.Shape, error) {
	shape, err := parseShape(f.Shape)
	if err != nil || f.Shape == "" {
		return s.Shape, err
	}
	if s.Shape != (kernel.Shape{}) && !slices.Equal(longAxes(shape), longAxes(s.Shape)) {
		return shape, fmt.Errorf("%s: its examples have the shape %v, not %v; channels come last, so save an array that has them first after numpy.moveaxis(x, 1, -1)", path, s.Shape, shape)
	}
	_, inputs := s.X.Dims()
	if need := max(shape.Height, 1) * shape.Width * shape.Channels; need != inputs {
		hint := ""
		if inputs == need+1 {
			hint = "; if a column holds labels or row numbers, name it with --target or --ignore"
		} else if inputs == need-1 && (s.Y != nil || s.Labels != nil) {
			hint = " besides the target"
		}
		return shape, fmt.Errorf("%s: the shape %v has %d values, and a row has %d%s", path, shape, need, inputs, hint)
	}
	return shape, nil
}

// longAxes leaves out the axes of length 1, which may be added or dropped without scrambling the pixels.
func longAxes(s kernel.Shape) []int {
	return slices.DeleteFunc([]int{s.Height, s.Width, s.Channels}, func(n int) bool { return n <= 1 })
}

// kernelOn returns the kernel of a spec, checked against the examples of s.
func (f *inputFlags) kernelOn(c *console, s *dataset.Set, path, spec string) (kernel.Kernel, error) {
	if spec == precomputed {
		return nil, errOnlyOnData
	}
	shape, err := f.shapeOf(s, path)
	if err != nil {
		return nil, err
	}
	k, err := c.kernelFor(spec, shape, s.X)
	if err != nil || isSpatial(k) {
		err = cmp.Or(f.checkAxes(s), err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return k, nil
}

// isSpatial reports whether a resolved kernel divides its inputs into pixels.
func isSpatial(k kernel.Kernel) bool {
	shaped, ok := k.(kernel.Shaped)
	return ok && max(shaped.InputShape().Height, shaped.InputShape().Width) > 1
}

// checkAxes refuses a file's own shape if its axes may be meant otherwise, unless --shape settles them.
func (f *inputFlags) checkAxes(s *dataset.Set) error {
	if err := s.CheckAxes(); err != nil && f.Shape == "" {
		return fmt.Errorf("%w (see --shape)", err)
	}
	return nil
}

// standardize scales the inputs of s, and returns the scaler: channel by channel
// if the examples have a shape, and else column by column.
func (f *inputFlags) standardize(path string, s *dataset.Set) (*dataset.Scaler, error) {
	shape, err := f.shapeOf(s, path)
	if err != nil {
		return nil, err
	}
	scaler, err := dataset.NewScaler(s.X, shape.Channels)
	if err = cmp.Or(f.checkAxes(s), err, memory.Check("a standardized copy of the inputs", 8*float64(s.Len())*float64(s.X.RawMatrix().Cols))); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	s.X = scaler.Apply(s.X)
	return scaler, nil
}

// checkTargets validates the flags that say where the targets are.
func (f *inputFlags) checkTargets(targetFile string) error {
	if targetFile != "" && len(f.Target) > 0 {
		return usagef("the targets come from --target or from %s, not from both", targetFile)
	}
	return nil
}

// targetsOf returns what to regress on: the targets of s or, to classify,
// one-hot vectors and the classes that their entries stand for.
func targetsOf(s *dataset.Set, path string, classify bool) (y *mat.Dense, classes []string, err error) {
	const mostClasses = 4096
	if !classify {
		return s.Y, nil, nil
	}
	switch classes = s.Classes(); {
	case len(classes) == 1:
		return nil, nil, fmt.Errorf("%s: every example has the label %q, and classifying needs two classes%s", path, classes[0], targetHint(s))
	case len(classes) > mostClasses:
		return nil, nil, fmt.Errorf("%s: there are %d different labels, and the limit is %d; they may not be class labels%s", path, len(classes), mostClasses, targetHint(s))
	}
	// The fit holds the vectors, a copy, and weights of the same size.
	if err := memory.Check(fmt.Sprintf("regression on %d classes", len(classes)), 3*8*float64(s.Len())*float64(len(classes))); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return s.OneHot(classes), classes, nil
}

// targetHint ends a message about labels that may come from the wrong column.
func targetHint(s *dataset.Set) string {
	if targets := describeTargets(s); targets != "" {
		return "; " + targets + ", and --target names another"
	}
	return ""
}

// center takes the mean of each column off y, in a copy, and returns the means.
func center(y *mat.Dense) (centered *mat.Dense, means []float64, err error) {
	scaler, err := dataset.NewScaler(y, 0)
	if err != nil {
		return nil, nil, err
	}
	scaler.Scale = slices.Repeat([]float64{1}, len(scaler.Mean))
	return scaler.Apply(y), scaler.Mean, nil
}

// describeTargets says which columns of its file hold the targets of s, if any do.
func describeTargets(s *dataset.Set) string {
	const most = 5
	var columns []string
	for i, number := range s.TargetColumns[:min(len(s.TargetColumns), most)] {
		if columns = append(columns, strconv.Itoa(number)); i < len(s.Targets) {
			columns[i] += fmt.Sprintf(" (%q)", s.Targets[i])
		}
	}
	switch n := len(s.TargetColumns); {
	case n == 0:
		return ""
	case n == 1:
		return "the target is column " + columns[0]
	case n > most:
		columns = append(columns, fmt.Sprintf("and %d more", n-most))
	}
	return "the targets are columns " + strings.Join(columns, ", ")
}
