package main

import (
	"encoding/csv"
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/result"
)

type jsonTable struct {
	Format, Version            string
	Command, Messages, Columns []string
	Seed                       any
	Rows                       [][]any
}

func decodeTable(t *testing.T, text string) (table jsonTable) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &table); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	if table.Format != "convspectra-table/1" || table.Version == "" || table.Messages == nil || table.Rows == nil {
		t.Errorf("a field is missing from\n%s", text)
	}
	return table
}

// sameCells holds a .json table against the records of its CSV twin.
func sameCells(t *testing.T, table jsonTable, records [][]string) {
	t.Helper()
	var text strings.Builder
	if err := (&result.Table{Columns: table.Columns, Rows: table.Rows}).WriteCSV(&text); err != nil {
		t.Fatal(err)
	}
	got, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, records) {
		t.Errorf("the JSON has\n%q\nand the CSV\n%q", got, records)
	}
}

func TestJSONOfEverySubcommand(t *testing.T) {
	for _, c := range []struct {
		line    string
		seed    any
		message string
	}{
		{"gram --kernel fc:sigma=40 --rows 3 digits", nil, "3×3 matrix"},
		{"spectrum --kernel ntk:depth=1 --zeta 100 --k 1,20,21", nil, ""},
		{"spectrum --kernel fc:alpha=1.99999,sigma=0.05 --dim 9 --k 0", nil, "unknown"},
		{"curve --teacher fc --student fc --dim 2 --sizes 4,8 --trials 1", 1.0, "β = "},
		{"curve --teacher fc --student fc --dim 2 --sizes 4 --seed 18446744073709551615", "18446744073709551615", ""},
		{"fit --kernel fc:sigma=40 --classify --train digits --train-rows 20 --test digits --test-rows 21-23", nil, "test accuracy"},
	} {
		t.Run(c.line, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "table.JSON")
			args := append(strings.Fields(c.line), "-o", path, "-o", "-")
			records := invoke(t, args...).records()
			table := decodeTable(t, readText(t, path))
			sameCells(t, table, records)
			messages := strings.Join(table.Messages, "\n")
			if !slices.Equal(table.Command[1:], args) || table.Seed != c.seed || !strings.Contains(messages, c.message) || strings.Contains(messages, "vector path") {
				t.Errorf("the command is %q, the seed %v, and the messages %q", table.Command, table.Seed, table.Messages)
			}
		})
	}
}
