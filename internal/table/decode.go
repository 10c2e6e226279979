package table

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/convspectra/convspectra/internal/datafile"
)

const saveAsUTF8 = `save the table as CSV in UTF-8 ("CSV UTF-8" in Excel)`

// decode returns the text of a file, with "\n" ending its lines. Bytes that are not
// UTF-8 are kept, since replacing them would merge names that differ.
func decode(data []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", datafile.Damaged(err)
	}
	// Tools that convert a file leave its old byte-order mark after the new one, and DOS ends it with Ctrl-Z.
	text = strings.TrimRight(strings.TrimPrefix(text, "\ufeff"), "\x1a")
	if isBinary(text) {
		return "", datafile.Errorf("it is not UTF-8 text, an .npy or .npz file, or a CIFAR-10 batch named .bin; unpack it if it is compressed, and %s or the arrays with numpy.savez", saveAsUTF8)
	}
	// Python's csv module, misused on Windows, ends its lines with "\r\r\n".
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, end, "\n")
	}
	return text, nil
}

// isBinary reports whether the start of text has control characters. A stray zero byte
// in a cell or at the end of a file is harmless, and many are not.
func isBinary(text string) bool {
	start := strings.TrimRight(text[:min(len(text), 4096)], "\x00")
	return strings.ContainsAny(start, "\x01\x02\x03\x04\x05\x06\x07\x08") || 5*strings.Count(start, "\x00") > len(start)
}

// CheckText returns an error if any of the names or labels is not UTF-8. Call it only where
// their spelling matters.
func CheckText(texts ...string) *datafile.Error {
	if i := slices.IndexFunc(texts, func(text string) bool { return !utf8.ValidString(text) }); i >= 0 {
		return datafile.Errorf("%s is not UTF-8 text; %s", datafile.Quote(texts[i]), saveAsUTF8)
	}
	return nil
}

// CheckUnmatched explains why names were not found among others, if the encoding may be
// the cause: both lists have non-ASCII characters, and some name is not UTF-8. Otherwise it returns nil.
func CheckUnmatched(names, among []string) error {
	isASCII := func(name string) bool {
		return !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf })
	}
	names, among = slices.DeleteFunc(slices.Clone(names), isASCII), slices.DeleteFunc(slices.Clone(among), isASCII)
	if bad := CheckText(slices.Concat(among, names)...); bad != nil && len(names) > 0 && len(among) > 0 {
		return datafile.Errorf("no column is named %s, and %w", datafile.Quote(names[0]), bad.Err)
	}
	return nil
}
