package dataset

import (
	"slices"
	"strconv"
	"strings"
)

// delimiters are in order of preference. The space stands for any run of blanks.
const delimiters = "\t;|, "

// sampleRows is the number of rows from which the layout is inferred.
const sampleRows = 200

// A layout is what the top of a table says about the rest.
type layout struct {
	columns
	body    scanner // at the first row of data
	numeric []bool  // the columns that mostly hold numbers
	unused  []bool  // the columns with no name, and no value in the sample
	notes   []string
}

// A sampled row remembers where it began.
type sampled struct {
	record
	from scanner
}

// sample returns the first rows that are not blank.
func sample(s scanner) ([]sampled, error) {
	var rows []sampled
	for data := 0; !s.done() && data < sampleRows; {
		from := s
		r, err := s.next(nil)
		if err != nil {
			return rows, err
		}
		if len(r.cells) > 0 {
			rows = append(rows, sampled{r, from})
			if !r.comment {
				data++
			}
		}
	}
	return rows, nil
}

// inferDelimiter returns the delimiter under which the most digits lie in cells
// that are numbers. Of equals, it prefers one that splits the rows.
func inferDelimiter(s scanner) byte {
	best, bestScore := byte(','), 0
	for _, s.delimiter = range []byte(delimiters) {
		rows, _ := sample(s)
		rows = slices.DeleteFunc(rows, func(r sampled) bool { return r.comment })
		digits, splits, spurious := 0, 0, false
		for _, r := range rows[len(rows)/2:] { // the first half may be titles
			if len(r.cells) > 1 {
				splits = 1
			}
			for _, cell := range r.cells {
				if isNumber(cell) {
					digits += countFunc([]byte(cell), func(b byte) bool { return b-'0' <= 9 || b|0x20 == 'e' })
				} else if s.delimiter == ' ' && strings.ContainsAny(cell, ",;|") {
					spurious = true // the blanks lie inside a cell, as in "1,class 33"
				}
			}
		}
		if score := 2*digits + splits; digits > 0 && !spurious && score > bestScore {
			best, bestScore = s.delimiter, score
		}
	}
	return best
}

func countFunc[T any](items []T, is func(T) bool) int {
	n := 0
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

// inferLayout finds the delimiter, the titles, the header and the first row of data.
func inferLayout(text string, o Options) (*layout, error) {
	s := scanner{rest: text, delimiter: o.Delimiter}
	for s.line < o.Skip && !s.done() {
		s.skipLine()
	}
	// Excel reads a first line such as "sep=;" as the delimiter.
	if len(s.rest) > 5 && strings.EqualFold(s.rest[:4], "sep=") && s.rest[5] == '\n' && strings.Contains(delimiters, s.rest[4:5]) {
		if d := s.skipLine()[4]; s.delimiter == 0 {
			s.delimiter = d
		}
	}
	if s.delimiter == 0 {
		s.delimiter = inferDelimiter(s)
	}
	rows, err := sample(s)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(rows, func(r sampled) bool { return !r.comment }) {
		return nil, faultf("it holds no data")
	}

	l := new(layout)
	l.measure(rows)
	start := l.firstDataRow(rows)
	titles, start, err := l.findHeader(rows, start, o.Header)
	if err != nil {
		return nil, err
	}
	if start == len(rows) {
		return nil, faultf("it has a header, and no data")
	}
	for _, r := range rows[:min(titles, 3)] {
		l.notes = append(l.notes, "skipped row "+strconv.Itoa(r.line)+" above the table: "+quote(strings.Join(r.cells, " ")))
	}
	if titles > 3 {
		l.notes = append(l.notes, "skipped "+count(titles-3, "more row")+" above the table")
	}
	l.body = rows[start].from
	l.unused = make([]bool, l.width)
	for j := range l.unused {
		l.unused[j] = l.name(j) == "" && !slices.ContainsFunc(rows[start:], func(r sampled) bool { return !r.comment && r.cell(j) != "" })
	}
	return l, nil
}

// measure sets the width to that of the rows that hold the most numbers, and
// finds the numeric columns among those rows.
func (l *layout) measure(rows []sampled) {
	numbers := map[int]int{}
	var data []sampled
	for _, r := range rows {
		if n := countFunc(r.cells, isNumber); n > 0 && !r.comment {
			data = append(data, r)
			numbers[len(r.cells)] += n
			if numbers[len(r.cells)] > numbers[l.width] {
				l.width = len(r.cells)
			}
		}
	}
	for _, r := range slices.Backward(rows) {
		if l.width == 0 && !r.comment { // there are no numbers at all
			l.width = len(r.cells)
		}
	}
	data = slices.DeleteFunc(data, func(r sampled) bool { return len(r.cells) != l.width })
	l.numeric = make([]bool, l.width)
	for j := range l.numeric {
		l.numeric[j] = len(data) > 0 && 2*countFunc(data, func(r sampled) bool { return isNumber(r.cells[j]) }) >= len(data)
	}
}

// tally counts the numbers and the words that r has in the numeric columns.
func (l *layout) tally(r sampled) (numbers, words int) {
	for j, numeric := range l.numeric {
		switch {
		case numeric && isNumber(r.cell(j)):
			numbers++
		case numeric && !isGap(r.cell(j)):
			words++
		}
	}
	return numbers, words
}

// firstDataRow returns the first row that is, or may be, data. A broken row
// counts, so that it is reported and not taken for a title.
func (l *layout) firstDataRow(rows []sampled) int {
	columns := countFunc(l.numeric, func(b bool) bool { return b })
	start := slices.IndexFunc(rows, func(r sampled) bool {
		numbers, _ := l.tally(r)
		return !r.comment && len(r.cells) == l.width && numbers == columns
	})
	if start < 0 {
		start = slices.IndexFunc(rows, func(r sampled) bool { return !r.comment && slices.ContainsFunc(r.cells, isNumber) })
	}
	for i := start - 1; i >= 0; i-- {
		r := rows[i]
		if r.comment {
			continue
		}
		_, words := l.tally(r)
		gapped := words == 0 && (len(r.cells) >= l.width || !slices.ContainsFunc(r.cells, isWord))
		// Dashes right under the header are a rule, or say that there are no units.
		rule := i > 0 && l.width > 1 && strings.Trim(strings.Join(r.cells, ""), "-") == "" && !slices.ContainsFunc(rows[i-1].cells, isNumber) && len(rows[i-1].cells) == l.width
		if rule || !gapped && !slices.ContainsFunc(r.cells, isNumber) {
			break
		}
		start = i
	}
	return start
}

func isWord(cell string) bool { return !isNumber(cell) && !isGap(cell) }

// findHeader sets the names. Given the first row that may be data, it returns
// the number of rows above the table, and the first row that is data.
func (l *layout) findHeader(rows []sampled, start int, want Header) (titles, data int, err error) {
	if want == NoHeader {
		return start, start, nil
	}
	first := rows[start]
	// A header has a word above most numeric columns. If two rows do, as with a
	// row of units, the upper one has the names unless it has fewer of them.
	heads := func(i int) bool {
		_, words := l.tally(rows[i])
		n := len(rows[i].cells)
		return words > 0 && (n == l.width || n > l.width && !rows[i].comment && rows[i].from.delimiter != ' ')
	}
	names := func(i int) int { return len(distinct(slices.DeleteFunc(slices.Clone(rows[i].cells), isGap))) }
	switch above := start - 1; {
	case above >= 1 && l.width > 1 && heads(above-1) && rows[above-1].line+1 == rows[above].line && !rows[above].comment && !rows[above-1].comment &&
		len(rows[above].cells) <= len(rows[above-1].cells) && names(above-1) >= max(names(above), l.width) && !slices.ContainsFunc(rows[above-1].cells, isNumber):
		l.setNames(rows[above-1].cells)
		l.notes = append(l.notes, "skipped row "+strconv.Itoa(rows[above].line)+" below the header: "+quote(strings.Join(rows[above].cells, " ")))
		return above - 1, start, nil
	case above >= 0 && heads(above):
		l.setNames(rows[above].cells)
		return above, start, nil
	case above >= 0 && !rows[above].comment && rows[above].line+1 == first.line:
		if ok, err := l.shortHeader(rows[above], rows[start:]); ok || err != nil {
			return above, start, err
		}
	}

	// What is left is a header with numbers in it. pandas writes 0,1,2,… for
	// columns that have no names.
	counting := 0
	cells := first.cells
	if cells[0] == "" {
		cells = cells[1:]
	}
	for counting < len(cells) && cells[counting] == strconv.Itoa(counting) {
		counting++
	}
	numbers, words := l.tally(first)
	counted := counting >= 2 && counting == countFunc(cells, isNumber) && len(first.cells) == l.width
	const surelyCounting = 5
	switch {
	case want == WithHeader, counted && (words > 0 || first.cells[0] == "" && len(rows) > start+1 && rows[start+1].cells[0] != ""):
		l.setNames(first.cells)
		return start, start + 1, nil
	// A header has a row below it, which does not go on counting.
	case counted && counting >= surelyCounting && len(rows) > start+1 && !countsOn(rows[start+1].cells, counting):
		return 0, 0, faultf("the row counts 0, 1, 2, …, so it may be data or the header that pandas writes").at(first.line, 0).settledBy("Header")
	case counted:
		l.notes = append(l.notes, "read row "+strconv.Itoa(first.line)+" as data, although it counts from 0, as the header that pandas writes does")
	case numbers > 0 && words > 0 && len(first.cells) == l.width:
		j := 0
		for !l.numeric[j] || !isWord(first.cells[j]) {
			j++
		}
		return 0, 0, faultf("%s is not a number, and other cells are: the row may be a header or broken data", quote(first.cells[j])).at(first.line, j+1).settledBy("Header", "Skip")
	}
	return start, start, nil
}

// countsOn reports whether the cells are from, from+1, and so on.
func countsOn(cells []string, from int) bool {
	for j, cell := range cells {
		if cell != strconv.Itoa(from+j) {
			return false
		}
	}
	return true
}

// shortHeader judges a row of words that lies right above the data and is
// narrower. It is a title, unless it is R's header, which has no cell above the
// row numbers, or the header of numbers that were split at their decimal commas.
func (l *layout) shortHeader(r sampled, data []sampled) (ok bool, err error) {
	n := len(r.cells)
	if n == l.width-1 && n > 1 && data[0].cells[0] == "1" && (len(data) == 1 || data[1].cells[0] == "2") && strings.HasPrefix(data[0].from.rest, `"`) {
		l.setNames(append([]string{""}, r.cells...))
		return true, nil
	}
	whole := !slices.ContainsFunc(data[0].cells, func(cell string) bool { return strings.Contains(cell, ".") })
	split := l.width == 2*n && r.from.delimiter == ',' && whole && !strings.Contains(r.cells[0], " ")
	if n < l.width && (split || n > 1 && r.from.delimiter != ' ' && 2*n >= l.width) {
		return false, faultf("the row has %s and the data have %d: it may be a title, or a header that does not fit", count(n, "cell"), l.width).at(r.line, 0).settledBy("Skip", "Delimiter")
	}
	return false, nil
}

func (l *layout) setNames(cells []string) {
	l.width = max(l.width, len(cells))
	l.names = make([]string, l.width)
	copy(l.names, cells)
}
