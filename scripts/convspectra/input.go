package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/convspectra/convspectra/pkg/study"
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

func (f *inputFlags) reading() study.Reading {
	return study.Reading{
		Target: f.Target, Ignore: f.Ignore, Keep: f.Keep, Classes: f.Classes, SkipRows: int(f.SkipRows),
		Header: unless("auto", f.Header), Delimiter: unless("auto", f.Delimiter), Decimal: unless("auto", f.Decimal),
	}
}

// unless returns a flag's value, or "" for its default, which a request leaves out.
func unless(byDefault, value string) string {
	if value == byDefault {
		return ""
	}
	return value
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

// of returns those rows of a file.
func (r rowRange) of(path, targets string) study.Source {
	return study.Source{Path: path, Targets: targets, Offset: r.offset, Rows: r.count}
}
