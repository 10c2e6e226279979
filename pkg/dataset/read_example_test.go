package dataset_test

import (
	"fmt"
	"log"

	"github.com/convspectra/convspectra/pkg/dataset"
)

func ExampleRead() {
	// A spreadsheet's export, with a title, semicolons and decimal commas.
	s, err := dataset.Read("testdata/export.csv", dataset.Options{Classify: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Inputs, s.X.RawRowView(0), s.Classes())
	for _, note := range s.Notes {
		fmt.Println(note)
	}

	_, err = dataset.Read("testdata/export.csv", dataset.Options{})
	fmt.Println(err)
	// Output:
	// [length width] [5.1 3.5] [long round]
	// skipped row 1 above the table: "Leaves"
	// read commas as decimal marks
	// testdata/export.csv, row 3, column 3 ("kind"): "round" is not a number (see Options.Classify, Options.Target)
}

func ExampleScaler() {
	digits := dataset.Digits()
	train, test := digits.Slice(0, 1000), digits.Slice(1000, digits.Len())
	scaler, err := dataset.NewScaler(train.X, train.Shape.Channels)
	if err != nil {
		log.Fatal(err)
	}
	train.X, test.X = scaler.Apply(train.X), scaler.Apply(test.X)
	fmt.Printf("%d test images of shape %v, scaled by (v − %.2f)/%.2f\n", test.Len(), test.Shape, scaler.Mean[0], scaler.Scale[0])
	// Output:
	// 797 test images of shape 8x8x1, scaled by (v − 4.91)/6.02
}
