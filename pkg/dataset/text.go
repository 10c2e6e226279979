package dataset

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// foreign lists the first bytes of files that are mistaken for tables.
var foreign = []struct{ magic, what string }{
	{"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
	{"\x89HDF", "an HDF5 file; save the arrays with numpy.savez"},
	{"MATLAB 5", "a MATLAB file; save the arrays as CSV"},
	{"PAR1\x15", "a Parquet file; save the table as CSV"},
	{"\x80\x02", pickled}, {"\x80\x03", pickled}, {"\x80\x04", pickled}, {"\x80\x05", pickled},
	{"BZh9", "compressed with bzip2; unpack it first"},
	{"\xfd7zXZ", "compressed with xz; unpack it first"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
	{"version https://git-lfs", "a Git LFS pointer; fetch the file itself"},
}

const pickled = "a Python pickle; save the arrays with numpy.savez or, for CIFAR-10, use the binary version"

// decode returns data as UTF-8, with "\n" ending its lines. The note says when
// the encoding was a guess.
func decode(data []byte) (text, note string, err error) {
	for _, f := range foreign {
		if bytes.HasPrefix(data, []byte(f.magic)) {
			return "", "", faultf("it is %s", f.what)
		}
	}
	enc := wideEncoding(data)
	if enc == nil && !utf8.Valid(data) {
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
		enc, note = charmap.Windows1252, "the file is not UTF-8, and was read as Windows-1252"
	}
	if enc != nil {
		if data, err = enc.NewDecoder().Bytes(data); err != nil {
			return "", "", damaged(err)
		}
	}
	text = strings.TrimRight(strings.TrimPrefix(string(data), "\ufeff"), "\x1a")
	if strings.ContainsAny(text[:min(len(text), 4096)], "\x01\x02\x03\x04\x05\x06\x07\x08") {
		return "", "", faultf("it is not a text table, an .npy or .npz file, or a CIFAR-10 batch named .bin")
	}
	// Python's csv module, misused on Windows, ends its lines with "\r\r\n".
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, end, "\n")
	}
	return text, note, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by their byte-order marks, and
// UTF-16 without one by its zero bytes.
func wideEncoding(data []byte) encoding.Encoding {
	var zeros [2]int
	head := data[:min(len(data), 512)]
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch most := len(head) / 4; {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xff\xfe"), starts("\xfe\xff"), zeros[1] > most && zeros[0] == 0:
		return utf16.UTF16(utf16.LittleEndian, utf16.UseBOM)
	case zeros[0] > most && zeros[1] == 0:
		return utf16.UTF16(utf16.BigEndian, utf16.UseBOM)
	}
	return nil
}

// A record is a row of a table. Its cells are trimmed, and the empty ones at
// its end are left off, so a blank row has none.
type record struct {
	line  int // where it starts, from 1
	cells []string
	// comment is set if the line starts with "# ", which is not part of a cell.
	comment bool
	// bare is set if the line has no text at all: not even delimiters or quotes.
	bare bool
	// trailing is set if empty cells were left off.
	trailing bool
}

func (r record) cell(j int) string {
	if j < len(r.cells) {
		return r.cells[j]
	}
	return ""
}

// A scanner splits text into records. A copy of it resumes from the same place.
//
// It takes the place of encoding/csv, which cannot split at runs of spaces, and
// which either refuses spaces around quotes or lets an open quote swallow the
// rest of the file.
type scanner struct {
	rest      string
	line      int // the number of lines consumed
	delimiter byte
}

func (s *scanner) done() bool { return s.rest == "" }

func (s *scanner) skipLine() (line string) {
	line, s.rest, _ = strings.Cut(s.rest, "\n")
	s.line++
	return line
}

// next returns the next record, whose cells reuse the given slice.
func (s *scanner) next(cells []string) (record, error) {
	r := record{line: s.line + 1, cells: cells[:0]}
	s.rest, r.comment = strings.CutPrefix(s.rest, "# ")
	if r.comment { // a quote in a comment does not run on to the next line
		line := scanner{rest: strings.TrimLeft(s.skipLine(), "# "), delimiter: s.delimiter}
		inner, _ := line.next(cells)
		r.cells = inner.cells
		return r, nil
	}
	line, _, _ := strings.Cut(s.rest, "\n")
	r.bare = trim(line) == ""
	for more := true; more; {
		cell, ok := s.cell()
		if !ok {
			return r, faultf("a quotation mark is never closed").at(r.line, len(r.cells)+1)
		}
		r.cells = append(r.cells, trim(cell))
		more = !s.done() && s.rest[0] != '\n'
		s.rest = s.rest[min(1, len(s.rest)):]
	}
	s.line++
	for len(r.cells) > 0 && r.cells[len(r.cells)-1] == "" {
		r.cells, r.trailing = r.cells[:len(r.cells)-1], s.delimiter != ' '
	}
	return r, nil
}

// cell consumes a cell, up to the delimiter or the end of the line.
func (s *scanner) cell() (text string, ok bool) {
	s.rest = s.unpad(s.rest)
	if strings.HasPrefix(s.rest, `"`) {
		end := closingQuote(s.rest)
		if end < 0 {
			return "", false
		}
		after := s.rest[end+1:]
		if s.delimiter != ' ' {
			after = s.unpad(after)
		}
		inside := s.rest[1:end]
		if after == "" || s.endsCell(after[0]) {
			s.rest, s.line = after, s.line+strings.Count(inside, "\n")
			return strings.ReplaceAll(inside, `""`, `"`), true
		}
		if strings.Contains(inside, "\n") {
			return "", false
		}
		// Text follows the quotes, so they are part of the cell.
	}
	i := 0
	for i < len(s.rest) && !s.endsCell(s.rest[i]) {
		i++
	}
	text, s.rest = s.rest[:i], s.rest[i:]
	return text, true
}

func (s *scanner) endsCell(b byte) bool {
	return b == '\n' || b == s.delimiter || b == '\t' && s.delimiter == ' '
}

func (s *scanner) unpad(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t' && s.delimiter != '\t') {
		text = text[1:]
	}
	return text
}

// closingQuote returns the index of the quote that closes the one at 0, or -1.
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if i+1 == len(text) || text[i+1] != '"' {
			return i
		}
		i++
	}
	return -1
}

// trim removes the invisible characters around a cell.
func trim(cell string) string {
	if n := len(cell); n > 0 && cell[0]-'!' <= '~'-'!' && cell[n-1]-'!' <= '~'-'!' {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b'
	})
}
