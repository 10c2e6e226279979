package dataset

import (
	"bytes"
	_ "embed"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/pkg/kernel"
)

//go:embed digits.csv.gz
var digitsFile []byte

// Digits returns 1797 handwritten digits: 8×8 grey images with pixels from 0 to
// 16, and the labels 0 to 9. Each call returns a new copy.
//
// They are the test part of Optical Recognition of Handwritten Digits, by
// E. Alpaydin and C. Kaynak (1998), UCI Machine Learning Repository,
// DOI 10.24432/C50P49, and are used under the licence CC BY 4.0.
func Digits() *Set {
	s, err := readDigits(Options{})
	if err != nil {
		panic("dataset: the embedded digits: " + err.Error())
	}
	return s
}

func readDigits(o Options) (*Set, error) {
	if err := o.checkImages(); err != nil {
		return nil, err
	}
	data, err := datafile.Inflate(bytes.NewReader(digitsFile), 0)
	if err != nil {
		return nil, err
	}
	s, err := readTable(data, Options{Delimiter: ',', Classes: o.Classes, Offset: o.Offset, Rows: o.Rows})
	if err != nil {
		return nil, err
	}
	s.Shape, s.TargetColumns = kernel.Shape{Height: 8, Width: 8, Channels: 1}, nil
	return s, nil
}
