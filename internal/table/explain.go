package table

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/convspectra/convspectra/internal/datafile"
)

var (
	// sparseRow matches a row of libsvm: a label, and then index:value pairs.
	sparseRow = regexp.MustCompile(`(?m)^[-+.,\deE]+[ \t]+(?:qid:\d+[ \t]+)?(\d+:[-+.\deE]+(?:[ \t]+\d+:[-+.\deE]+)*)[ \t]*(?:#|$)`)
	// clockTimes matches pairs that are more likely times of day.
	clockTimes = regexp.MustCompile(`^(\s*\d\d?:[0-5]\d)+$`)
	// countsRow matches the first row of scikit-learn's files: the numbers of
	// examples and of inputs, and then the names of the classes.
	countsRow = regexp.MustCompile(`^\d+[,;\t](\d+)[,;\t]"?\pL`)
)

// explain replaces err with a more helpful error if the text is in a known format
// that is not supported. It returns any other error, and nil, unchanged.
func (t *Table) explain(err error) error {
	e, ok := errors.AsType[*datafile.Error](err)
	if !ok {
		return err
	}
	const mostBytes = 1 << 20
	if m := sparseRow.FindStringSubmatchIndex(t.text[:min(len(t.text), mostBytes)]); m != nil && !clockTimes.MatchString(t.text[m[2]:m[3]]) {
		row, pair := 1+strings.Count(t.text[:m[0]], "\n"), strings.Fields(t.text[m[2]:m[3]])[0]
		return datafile.Errorf("%s is an index:value pair of libsvm's sparse format, which is not read; save a dense CSV or .npz file, as with scikit-learn's load_svmlight_file and toarray", datafile.Quote(pair)).At(row, 0)
	}
	line := ""
	for s := (scanner{rest: t.text}); s.line < e.Row; {
		line = Trim(s.skipLine())
	}
	switch m := countsRow.FindStringSubmatch(line); {
	case strings.HasPrefix(line, "%"):
		return datafile.Errorf("the row starts with %%, as a comment of ARFF or MATLAB does, and only # starts one here; remove such rows").At(e.Row, 0)
	case m != nil && e.Row == 1 && m[1] == strconv.Itoa(t.Width-1):
		return datafile.Errorf("%s seems to count the examples and inputs and to name the classes, as in scikit-learn's files; skip the row", datafile.Quote(line)).At(1, 0).See("Skip")
	}
	return err
}
