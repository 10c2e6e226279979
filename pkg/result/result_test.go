package result

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

type decoded struct {
	Command, Columns []string
	Rows             [][]any
}

func throughJSON(t *testing.T, table Table, from Origin) (d decoded) {
	t.Helper()
	var text bytes.Buffer
	if err := table.WriteJSON(&text, from); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text.Bytes(), &d); err != nil {
		t.Fatalf("%v in\n%s", err, &text)
	}
	return d
}

func TestJSONCells(t *testing.T) {
	huge := new(big.Int).Lsh(big.NewInt(1), 2000)
	row := []any{nil, math.NaN(), math.Inf(1), math.Inf(-1), 0.1, 5e-324, 1e300, -7, big.NewInt(1<<53 - 1), big.NewInt(1<<53 + 1), huge, "7", "=\"a\"\n"}
	want := []any{nil, "NaN", "Infinity", "-Infinity", 0.1, 5e-324, 1e300, -7.0, float64(1<<53 - 1), "9007199254740993", fmt.Sprint(huge), "7", "=\"a\"\n"}
	for _, rows := range [][][]any{nil, {row}, {row, row}} {
		got := throughJSON(t, Table{Rows: rows}, Origin{}).Rows
		if len(got) != len(rows) || len(got) > 0 && !slices.Equal(got[len(got)-1], want) {
			t.Errorf("got %v", got)
		}
	}
}

func TestJSONKeepsBytesDistinct(t *testing.T) {
	got := throughJSON(t, Table{Columns: []string{"é"}, Rows: [][]any{{"\xe8"}, {"\xe9"}}}, Origin{Command: []string{"convspectra", "\xff.csv"}})
	if fmt.Sprint(got) != `{[convspectra \xff.csv] [é] [[\xe8] [\xe9]]}` {
		t.Errorf("the table is %v", got)
	}
}

func TestRowsByName(t *testing.T) {
	table := &Table{Columns: []string{"P", "error", "student"}}
	table.Add(map[string]any{"P": 4, "error": 0.5, "student": "=a", "dropped": 1})
	table.Add(map[string]any{"P": big.NewInt(8), "student": "b"})
	table.Add(map[string]any{"P": uint64(16), "error": Unknown, "student": "b"})
	var text strings.Builder
	if err := table.WriteCSV(&text); err != nil || text.String() != "P,error,student\n4,0.5,'=a\n8,,b\n16,unknown,b\n" {
		t.Errorf("wrote %q (%v)", &text, err)
	}
	b := table.Where("student", "b")
	for name, want := range map[string]string{"P": "[8 16]", "error": "[NaN +Inf]"} {
		if got, err := b.Column(name); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s is %v (%v), want %s", name, got, err, want)
		}
	}
	for _, name := range []string{"student", "missing"} {
		if _, err := table.Column(name); err == nil {
			t.Errorf("the column %q gave numbers", name)
		}
	}
}

func TestRowsOfAMatrixByValue(t *testing.T) {
	table := &Table{Columns: []string{"a", "b"}, Matrix: mat.NewDense(3, 2, []float64{1, 2, 3, 4, 1, 6})}
	if got, err := table.Where("a", 1.0).Column("b"); err != nil || fmt.Sprint(got) != "[2 6]" {
		t.Errorf("got %v (%v), want [2 6]", got, err)
	}
}
