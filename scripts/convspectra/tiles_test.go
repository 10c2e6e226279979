package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// randomTable writes rows of two inputs and a target. Fewer rows are the start of more.
func randomTable(t *testing.T, rows int) string {
	t.Helper()
	rng := rand.New(rand.NewPCG(15, 1))
	var text strings.Builder
	for range rows {
		fmt.Fprintf(&text, "%v,%v,%v\n", rng.Float64(), rng.Float64(), rng.Float64())
	}
	return tempFile(t, "points.csv", text.String())
}

func tilesIn(store string) []string {
	files, _ := filepath.Glob(filepath.Join(store, "*.tile")) // the pattern is well formed
	return files
}

func TestShardsOfFitGiveItsBits(t *testing.T) {
	points, store := randomTable(t, 1100), t.TempDir()
	fit := func(flags ...string) outcome {
		return invoke(t, append([]string{"fit", "--kernel", "fc", "--train", points, "--test", points, "--test-rows", "20", "--standardize", "--variance"}, flags...)...)
	}
	for _, shard := range []string{"0/2", "1/2"} {
		if o := fit("--store", store, "--shard", shard).expect(exitOK, "Shard "+shard, "Run without --shard"); o.stdout != "" {
			t.Errorf("a shard prints %q", o.stdout)
		}
	}
	shared := len(tilesIn(store))
	if fit("--store", store).expect(exitOK).stdout != fit().expect(exitOK).stdout {
		t.Error("the predictions differ")
	}
	if all := len(tilesIn(store)); shared != 3+2 || all != shared {
		t.Errorf("the shards made %d tiles, and there are %d after the fit; want 5", shared, all)
	}
}

func TestGramFitAndPredictShareTiles(t *testing.T) {
	points, store, saved := randomTable(t, 40), t.TempDir(), filepath.Join(t.TempDir(), "model.npz")
	expect := func(tiles int, args ...string) outcome {
		t.Helper()
		o := invoke(t, append(args, "--store", store)...).expect(exitOK)
		if n := len(tilesIn(store)); n != tiles {
			t.Errorf("%d tiles after %q, want %d", n, args, tiles)
		}
		return o
	}
	expect(1, "gram", "--kernel", "fc", "--target", "3", points, "--shard", "0/1").expect(exitOK, "Run without --shard")
	expect(1, "fit", "--kernel", "fc:sigma=1", "--train", points, "--save", saved)
	predict := []string{"predict", saved, points, "--rows", "9", "--variance"}
	expect(2, append(predict, "--shard", "0/1")...).expect(exitOK, "Run without --shard")
	if expect(2, predict...).stdout != invoke(t, predict...).expect(exitOK).stdout {
		t.Error("the predictions differ")
	}
}

func TestTilesAndTrialsShareAStore(t *testing.T) {
	store := t.TempDir()
	gram := []string{"gram", "--kernel", "fc", randomTable(t, 5), "--store", store}
	curve := []string{"curve", "--teacher", "fc", "--student", "fc", "--dim", "3", "--sizes", "8,16", "--trials", "2", "--store", store}
	want := invoke(t, gram...).expect(exitOK).stdout
	for _, args := range [][]string{curve, gram} {
		if o := invoke(t, args...).expect(exitOK); strings.Contains(o.stderr, "ignoring") {
			t.Error(o.stderr)
		}
	}
	tile := tilesIn(store)[0]
	for _, path := range []string{tile, filepath.Join(store, "notes.txt"), filepath.Join(store, ".KILLED.tmp")} {
		if err := os.WriteFile(path, []byte(`{"format":"convspectra ti`), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	o := invoke(t, gram...).expect(exitOK, tile+": it is truncated; the tile will be computed again", "notes.txt")
	if o.stdout != want || strings.Contains(o.stderr, "KILLED") {
		t.Errorf("the matrix differs, or the hidden file is named:\n%s", o.stderr)
	}
}

func TestBadStoresAndShardsOfTiles(t *testing.T) {
	points := randomTable(t, 5)
	for _, command := range [][]string{{"gram", points}, {"fit", "--train", points, "--test", points}} {
		with := func(flags ...string) outcome {
			return invoke(t, append(append(command, "--kernel", "fc"), flags...)...)
		}
		with("--shard", "0/2").expect(exitUsage, "--shard needs --store")
		with("--shard", "2/2", "--store", t.TempDir()).expect(exitUsage, "0 ≤ I < N")
		with("--store", points).expect(exitFailure, "the store")
	}
}
