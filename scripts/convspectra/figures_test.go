package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/convspectra/convspectra/pkg/paper"
)

func TestFiguresWritesEveryFormat(t *testing.T) {
	if testing.Short() {
		t.Skip("measures a whole figure")
	}
	out, store := filepath.Join(t.TempDir(), "new folder"), t.TempDir()
	for _, shard := range []string{"0/2", "1/2"} {
		invoke(t, "figures", "S6", "--store", store, "--shard", shard, "-o", out).expect(exitOK)
	}
	if _, err := os.Stat(out); err == nil {
		t.Error("a shard wrote outside the store")
	}
	if o := invoke(t, "figures", "s6", "S6", "--store", store, "-o", out).expect(exitOK, "fig-S6-digits"); o.stdout != "" {
		t.Errorf("standard output has %q", o.stdout)
	}
	for _, extension := range []string{".png", ".svg", ".pdf"} {
		if info, err := os.Stat(filepath.Join(out, "fig-S6-digits"+extension)); err != nil || info.Size() < 1000 {
			t.Errorf("%s is missing or empty (%v)", extension, err)
		}
	}
	f, err := paper.Load(filepath.Join(out, "fig-S6-digits.csv"))
	if err != nil {
		t.Fatal(err)
	}
	if f.Seed != 1 || f.Scale != paper.Quick {
		t.Errorf("the table has seed %d and scale %v", f.Seed, f.Scale)
	}
	sameTable(t, readText(t, filepath.Join(out, "fig-S6-digits.csv")), readText(t, release+"fig-S6-digits.csv"))

	table, first := decodeTable(t, readText(t, filepath.Join(out, "fig-S6-digits.json"))), f.Series()[0].Curve
	cell := func(column string) any { return table.Rows[0][slices.Index(table.Columns, column)] }
	if table.Seed != 1.0 || cell("figure") != "S6-digits" || cell("teacher") != nil || cell("singular") != first.Singular ||
		cell("P") != float64(first.Sizes[0]) || cell("error") != first.Error[0] {
		t.Errorf("the JSON table has the seed %v, and begins %v", table.Seed, table.Rows[0])
	}
}

func TestFiguresOnSubsets(t *testing.T) {
	cifar, out := os.Getenv("CONVSPECTRA_CIFAR"), t.TempDir()
	if cifar == "" || testing.Short() {
		t.Skip("measures a whole figure, if CONVSPECTRA_CIFAR names a folder of CIFAR-10")
	}
	invoke(t, "figures", "S6", "--cifar", cifar, "--subsets", "2", "-o", out).expect(exitOK, "standard errors", "fig-S6-differences.csv")
	if all, err := paper.LoadDifferences(filepath.Join(out, "fig-S6-differences.csv")); err != nil || len(all) != 12 {
		t.Errorf("got %d differences, and the error %v", len(all), err)
	}
}

func TestFiguresRefusals(t *testing.T) {
	dir := t.TempDir()
	invoke(t, "figures", "S9", "-o", dir).expect(exitUsage, "S9", "1, S1, S2")
	invoke(t, "figures", "--scale", "huge", "-o", dir).expect(exitUsage, "quick", "paper")
	invoke(t, "figures", "1").expect(exitUsage, "-o DIR")
	invoke(t, "figures", "--shard", "0/2").expect(exitUsage, "--store")
	invoke(t, "figures", "--shard", "2/2", "--store", dir).expect(exitUsage, "0 ≤ I < N")
	invoke(t, "figures", "S6", "--cifar", dir, "--subsets", "1", "-o", dir).expect(exitUsage, "from 2 to 1000")
	invoke(t, "figures", "S6", "--subsets", "2", "-o", dir).expect(exitUsage, "--cifar")
	invoke(t, "figures", "1", "--cifar", dir, "--subsets", "2", "-o", dir).expect(exitUsage, "Fig. S6")
	invoke(t, "figures", "--cifar", dir, "--subsets", "2", "--shard", "0/2", "--store", dir).expect(exitUsage, "--shard")
	invoke(t, "figures", "-o", tempFile(t, "file", "")).expect(exitFailure, "file")
	invoke(t, "figures", "--cifar", filepath.Join(dir, "absent"), "-o", dir).expect(exitFailure, "absent")
}
