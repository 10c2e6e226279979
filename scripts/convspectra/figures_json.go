package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"github.com/convspectra/convspectra/internal/atomicfile"
)

// wordColumns are those of package paper's tables that hold text, even if it reads as a number.
var wordColumns = []string{"figure", "panel", "series", "minus", "teacher", "student", "data", "scale", "format"}

// saveTable saves one of package paper's tables as stem.csv and stem.json.
func (c *console) saveTable(ctx context.Context, stem string, writeCSV func(io.Writer) error) error {
	if err := atomicfile.Write(stem+".csv", writeCSV); err != nil {
		return err
	}
	var text bytes.Buffer
	if err := writeCSV(&text); err != nil {
		return err
	}
	records, err := csv.NewReader(&text).ReadAll()
	if err != nil {
		return err
	}
	r := result{header: records[0]}
	for _, record := range records[1:] {
		row := make([]any, len(record))
		for j, field := range record {
			row[j] = figureCell(r.header[j], field)
		}
		r.rows = append(r.rows, row)
	}
	return output{console: c, path: stem + ".json", format: "json"}.write(ctx, r)
}

func figureCell(column, field string) any {
	switch {
	case field == "":
		return nil
	case slices.Contains(wordColumns, column):
		return field
	case field == "true" || field == "false":
		return field == "true"
	}
	if whole, err := strconv.ParseUint(field, 10, 64); err == nil {
		return whole
	}
	if v, err := strconv.ParseFloat(field, 64); err == nil {
		return v
	}
	return field
}
