package dataset

import (
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestCheckAxes(t *testing.T) {
	for text, ambiguous := range map[string]bool{
		"28x28": true, "3x100": true, "1x28x28": true, "3x32x32": true, "3x4x4": true, "64x8x8": true,
		"100": false, "100x3": false, "28x28x1": false, "32x32x3": false, "3x3x3": false, "8x8x64": false, "8x1x1": false,
	} {
		shape, err := kernel.ParseShape(text)
		if err != nil {
			t.Fatal(err)
		}
		if err := (&Set{Shape: shape}).CheckAxes(); (err != nil) != ambiguous {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
