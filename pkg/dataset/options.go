package dataset

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/table"
)

// Options says how to read a file. The zero value reads every row, and takes
// the last column of a table or of a two-dimensional array as a numeric target.
//
// A column is given by its name in the header, whatever its case, or else by
// its number: 1 is the first and -1 the last.
type Options struct {
	// Target lists the columns that hold the targets.
	Target []string
	// TargetFile names a file that holds the targets alone, in the same order.
	TargetFile string
	// Unlabelled says that no column is a target unless Target names it.
	Unlabelled bool
	// Classify says that the target is a class label, and may be a word. Several
	// targets must be one-hot: the label is then the name of the column that
	// holds the 1 or, without a header, its number from 0.
	Classify bool
	// Ignore lists columns to leave out.
	Ignore []string
	// Keep lists columns that are inputs although they look like row numbers, which are
	// otherwise left out. It may be [AllColumns] alone.
	Keep []string
	// Like is the training set, when the file holds test data. The file must
	// then have the same inputs, and need not have the targets. If both have
	// headers, columns are matched by name.
	Like *Set

	// Split picks a part of CIFAR-10, of a folder of IDX files, or of an .npz file that has x_train and x_test.
	Split Split
	// Classes, unless empty, lists the labels whose examples are kept. For
	// CIFAR-10 a class may also be named: "cat" is "3". Test data may lack some of
	// the classes, and are kept whole if they have no labels.
	Classes []string
	// Of the examples in those classes, the first Offset are skipped and
	// the next Rows are kept. If Rows is 0, all the rest are.
	Offset, Rows int

	// The remaining fields are for text tables that are ambiguous.

	// Header says whether the first row of the table names its columns.
	Header Header
	// Delimiter separates the cells: ',', ';', '\t', '|', or ' ' for any run of
	// spaces and tabs. If it is 0, it is inferred.
	Delimiter byte
	// Decimal is the decimal mark, '.' or ','. If it is 0, it is inferred.
	Decimal byte
	// Skip is the number of lines to skip at the top of the file.
	Skip int
}

// AllColumns is the value of [Options.Keep] that keeps every column whose values look like
// row numbers. A row index that pandas or R saved is still left out.
const AllColumns = "all"

// A Split is the training or the test part of a collection that has both.
type Split int

// The parts of a collection.
const (
	Train Split = iota
	Test
)

// A Header says whether a table's first row names its columns.
type Header int

// The choices of [Options.Header].
const (
	InferHeader Header = iota
	WithHeader
	NoHeader
)

func (o Options) check() error {
	switch {
	case o.Offset < 0 || o.Rows < 0 || o.Skip < 0:
		return datafile.Errorf("Offset, Rows and Skip cannot be negative")
	case o.Split != Train && o.Split != Test:
		return datafile.Errorf("Split must be Train or Test")
	case o.Delimiter != 0 && !strings.ContainsRune(table.Delimiters, rune(o.Delimiter)):
		return datafile.Errorf("the delimiter must be one of %q", table.Delimiters)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return datafile.Errorf("the decimal mark must be a point or a comma")
	case o.TargetFile != "" && len(o.Target) > 0:
		return datafile.Errorf("the targets come from columns or from a file, not from both")
	}
	return nil
}

// pick returns the examples, out of n, that Classes, Offset and Rows keep.
func (o Options) pick(n int, labels []string) ([]int, error) {
	rows := span(0, n)
	among := ""
	if len(o.Classes) > 0 && (labels != nil || o.Like == nil) {
		wanted, err := o.findClasses(labels)
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(i int) bool { return !wanted[labels[i]] })
		among = " in those classes"
	}
	if o.Offset >= len(rows) || o.Rows > len(rows)-o.Offset {
		return nil, datafile.Errorf("there are %s%s, and row %d was asked for", datafile.Count(len(rows), "example"), among, uint(o.Offset)+uint(max(o.Rows, 1)))
	}
	rows = rows[o.Offset:]
	if o.Rows > 0 {
		rows = rows[:o.Rows]
	}
	return rows, nil
}

var errNoSuchClass = errors.New("no example has the label")

// findClasses returns those of the labels that Classes names.
func (o Options) findClasses(labels []string) (map[string]bool, error) {
	if labels == nil {
		return nil, datafile.Errorf("classes cannot be chosen without one column of labels").See("Target")
	}
	// Test labels have the training set's spelling, so a name is looked up among its classes too.
	classes := table.NewClasses(slices.Concat(labels, o.knownClasses()))
	wanted, absent := map[string]bool{}, ""
	for _, name := range o.Classes {
		if class, ok := classes.Find(name); ok && slices.Contains(labels, class) {
			wanted[class] = true
		} else if absent == "" {
			absent = strconv.Quote(name)
		}
	}
	if absent != "" && (o.Like == nil || len(wanted) == 0) {
		return nil, datafile.Errorf("%w %s; the labels are %s", errNoSuchClass, absent, datafile.List(distinct(labels)))
	}
	return wanted, nil
}

// knownClasses returns the classes of the training set, or nil.
func (o Options) knownClasses() []string {
	if o.Like == nil {
		return nil
	}
	return o.Like.Classes()
}
