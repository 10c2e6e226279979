package table

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/convspectra/convspectra/internal/datafile"
)

// otherFormats lists the first bytes of files that are mistaken for tables.
var otherFormats = []struct{ magic, what string }{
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
// the encoding was a guess. The BOMOverride of x/text and the DetermineEncoding
// of x/net know neither UTF-32 nor UTF-16 without a byte-order mark.
func decode(data []byte) (text, note string, err error) {
	for _, f := range otherFormats {
		if bytes.HasPrefix(data, []byte(f.magic)) {
			return "", "", datafile.Errorf("it is %s", f.what)
		}
	}
	enc := wideEncoding(data)
	if enc == nil && !utf8.Valid(data) {
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
		enc, note = charmap.Windows1252, "the file is not UTF-8, and was read as Windows-1252"
	}
	if enc != nil {
		if data, err = enc.NewDecoder().Bytes(data); err != nil {
			return "", "", datafile.Damaged(err)
		}
	}
	text = strings.TrimRight(strings.TrimPrefix(string(data), "\ufeff"), "\x1a")
	if strings.ContainsAny(text[:min(len(text), 4096)], "\x01\x02\x03\x04\x05\x06\x07\x08") {
		return "", "", datafile.Errorf("it is not a text table, an .npy or .npz file, or a CIFAR-10 batch named .bin")
	}
	if start := strings.ToLower(text[:min(len(text), 9)]); strings.HasPrefix(start, "<!doctype") || strings.HasPrefix(start, "<html") {
		return "", "", datafile.Errorf("it is a web page, not a table")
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
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case zeros[0] > most && zeros[1] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}
