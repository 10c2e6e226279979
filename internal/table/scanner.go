package table

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/convspectra/convspectra/internal/datafile"
)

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
	r.bare = Trim(line) == ""
	for more := true; more; {
		cell, ok := s.cell()
		if !ok {
			return r, datafile.Errorf("a quotation mark is never closed").At(r.line, len(r.cells)+1)
		}
		r.cells = append(r.cells, trimCell(cell))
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

// trimCell is like [Trim], but also removes the byte A0 around ASCII text. That byte is the
// no-break space of a Windows spreadsheet.
func trimCell(cell string) string {
	cell = Trim(cell)
	if cell != "" && (cell[0] == 0xa0 || cell[len(cell)-1] == 0xa0) && !utf8.ValidString(cell) {
		if ascii := toASCII(cell); utf8.ValidString(ascii) {
			return Trim(ascii)
		}
	}
	return cell
}

// Trim removes the invisible characters around a cell.
func Trim(cell string) string {
	if n := len(cell); n > 0 && cell[0]-'!' <= '~'-'!' && cell[n-1]-'!' <= '~'-'!' {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b'
	})
}
