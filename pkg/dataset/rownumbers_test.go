package dataset

import (
	"fmt"
	"slices"
	"testing"
)

// numbered returns a table whose rows are: number(i), i/2 + 0.25, 0.5, and the target i mod 2.
func numbered(header string, rows int, number func(i int) float64) string {
	for i := range rows {
		header += fmt.Sprintf("%v,%v,0.5,%d\n", number(i), float64(i)/2+0.25, i%2)
	}
	return header
}

func countingFrom(first int) func(int) float64 {
	return func(i int) float64 { return float64(first + i) }
}

func TestRowNumbersAreLeftOut(t *testing.T) {
	squares := func(i int) float64 { return float64(i * i) }
	for name, c := range map[string]struct {
		text    string
		leftOut bool
	}{
		"in order":         {numbered("sample,a,b,y\n", 6, countingFrom(1)), true},
		"shuffled":         {numbered("", 20, func(i int) float64 { return float64(7 * i % 20) }), true},
		"named, with gaps": {numbered("Patient ID,a,b,y\n", 3, squares), true},
		"camel case":       {numbered("PassengerId,a,b,y\n", 8, countingFrom(892)), true},
		"too few":          {numbered("", 5, countingFrom(0)), false},
		"gaps":             {numbered("acid,a,b,y\n", 30, squares), false},
		"repeats":          {numbered("row,a,b,y\n", 30, func(i int) float64 { return float64(i / 2) }), false},
		"nitric oxide":     {numbered("NO,a,b,y\n", 30, func(i int) float64 { return float64(i) + 0.5 }), false},
	} {
		t.Run(name, func(t *testing.T) {
			path := tempFile(t, "t.csv", c.text)
			for _, keep := range []string{"1", AllColumns} {
				if s := mustRead(t, path, Options{Keep: []string{keep}}); s.width() != 3 || s.Notes != nil {
					t.Errorf("keeping %s gives %d inputs, and the notes %q", keep, s.width(), s.Notes)
				}
			}
			// The whole file decides, whichever rows are asked for.
			s := mustRead(t, path, Options{Offset: 1, Rows: 2})
			if c.leftOut {
				wantMatrix(t, s.X, 2, 0.75, 0.5, 1.25, 0.5)
				wantNote(t, s, "Options.Keep")
			} else if s.width() != 3 {
				t.Errorf("got %d inputs, want 3", s.width())
			}
			if s.Inputs != nil && len(s.Inputs) != s.width() {
				t.Errorf("got the names %q for %d inputs", s.Inputs, s.width())
			}
		})
	}
	array := tempFile(t, "x.npy", npyOf(t, 2, 1, 9, 2, 8, 3, 9, 4, 0, 5, 0, 6, 0))
	wantMatrix(t, mustRead(t, array, Options{Unlabelled: true, Rows: 2}).X, 1, 9, 8)
	wantMatrix(t, mustRead(t, array, Options{Rows: 2}).X, 1, 1, 2) // a sole input
	index := tempFile(t, "t.csv", "Unnamed: 0,a,y\n5,1,3\n")
	wantMatrix(t, mustRead(t, index, Options{Keep: []string{"Unnamed: 0"}}).X, 2, 5, 1)
	wantRefusal(t, index, Options{Keep: []string{"z"}}, `no column "z"`)
}

func TestDoubtfulRowNumbersAreRefused(t *testing.T) {
	years := tempFile(t, "t.csv", numbered("year,a,b,y\n", 8, countingFrom(1990)))
	wantRefusal(t, years, Options{}, `column 1 ("year") may be an input or may only number the rows`)
	wantMatrix(t, mustRead(t, years, Options{Keep: []string{"year"}, Rows: 1}).X, 3, 1990, 0.25, 0.5)
	wantMatrix(t, mustRead(t, years, Options{Ignore: []string{"year"}, Rows: 1}).X, 2, 0.25, 0.5)

	var ranks, timed string
	for i := range 20 {
		ranks += fmt.Sprintf("%d,%d,0.5\n", 3*i%20, 7*i%20)
		timed += fmt.Sprintf("%d,%d,0.5\n", 100+i, i)
	}
	wantRefusal(t, tempFile(t, "t.csv", ranks), Options{}, "Options.Keep")
	if s := mustRead(t, tempFile(t, "t.csv", "id,t,y\n"+timed), Options{}); !slices.Equal(s.Inputs, []string{"t"}) {
		t.Errorf("got the inputs %q, want t", s.Inputs)
	}
}

func TestTestDataLoseTheRowNumbersOfTheTrainingSet(t *testing.T) {
	for _, header := range []string{"", "id,a,b,y\n"} {
		path := tempFile(t, "train.csv", numbered(header, 8, countingFrom(1)))
		train := mustRead(t, path, Options{})
		for text, labelled := range map[string]bool{
			"9,4.5,5.5,1\n": true, "n,u,v,w\n77,4.5,5.5,1\n": true, "9,4.5,5.5\n": false, "4.5,5.5\n": false,
		} {
			s := mustRead(t, tempFile(t, "test.csv", text), Options{Like: train})
			wantMatrix(t, s.X, 2, 4.5, 5.5)
			if (s.Y != nil) != labelled {
				t.Errorf("%q: got the targets %v", text, s.Y)
			}
		}
		wantMatrix(t, mustRead(t, tempFile(t, "test.csv", "9,4.5,5.5,1\n"), Options{Like: train, Ignore: []string{"1"}}).X, 2, 4.5, 5.5)
		wantRefusal(t, tempFile(t, "test.csv", "4.5,5.5,1\n"), Options{Like: train}, "here it does not")

		// They keep what it kept, as for a model that was fitted with the column.
		kept := mustRead(t, path, Options{Keep: []string{"1"}})
		wantMatrix(t, mustRead(t, path, Options{Like: kept, Rows: 1}).X, 3, 1, 0.25, 0.5)
	}
}
