package jobs

import (
	"reflect"
	"testing"
)

func FuzzStoreRecord(f *testing.F) {
	type result struct {
		Error []float64 `json:"error"`
	}
	format := Format{Noun: "trial", Version: 1}
	definition := map[string]string{"seed": "1"}
	want := result{Error: []float64{0.5, 0.25}}
	text, err := encode(format, definition, want)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(text)
	f.Add(text[:40])
	f.Add([]byte(`{"format":"convspectra trial","version":1,"result":{"error":[1e999]}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if got, _, err := decode[result](format, text, Key{Definition: definition}); err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("accepted %+v", got)
		}
	})
}

func FuzzStoreBlob(f *testing.F) {
	format := Format{Noun: "tile", Version: 1}
	want := Blob("one\ntwo")
	key := Key{Definition: map[string]string{"rows": "1"}, Size: len(want)}
	text, err := encode(format, key.Definition, want)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(text)
	f.Add(text[:len(text)-40])
	f.Add([]byte(`{"format":"convspectra tile","version":1,"bytes":-99}`))
	f.Fuzz(func(t *testing.T, other []byte) {
		got, _, err := decode[Blob](format, other, key)
		if err == nil && !reflect.DeepEqual(got, want) || err != nil && reflect.DeepEqual(other, text) {
			t.Errorf("%q, and %v", got, err)
		}
	})
}
