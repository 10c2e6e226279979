package main

import (
	"os"
	"testing"
)

// The table has 40 rows of noise with coin flips for labels, four times over. Release 2994a38 stored
// the trials of this line, whose error rate it gave as 0.
func TestTrialsThatLeakedAreNotReused(t *testing.T) {
	const line = "curve --data testdata/leaked/repeated.csv --classify --error-rate --student fc --ridge 1e-6 --sizes 128 --trials 2"
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/leaked/trials")); err != nil {
		t.Fatal(err)
	}
	stored, fresh := invokef(t, line+" --store %s", dir).expect(exitOK, "120 examples repeat"), invokef(t, line)
	if stored.stdout != fresh.stdout || stored.column("error")[0] < 0.2 {
		t.Errorf("with the store:\n%swithout:\n%s", stored.stdout, fresh.stdout)
	}
}

func TestRidgeOnDataIsChosenByLeaveOneOut(t *testing.T) {
	const line = "curve --data testdata/leaked/repeated.csv --student fc:alpha=2,sigma=3 --center --sizes 64,128 "
	invokef(t, line+"--ridge best").expect(exitUsage, "--ridge loo")
	invokef(t, line+"--ridge loo --time 1").expect(exitUsage, "--time")
	invokef(t, "curve --teacher fc --student fc --dim 2 --ridge loo").expect(exitUsage, "--ridge best")
	// A wide Gaussian kernel swings wildly to interpolate noise, which a ridge prevents.
	chosen, none := invokef(t, line+"--ridge loo --predict"), invokef(t, line+"--ridge 0 --predict")
	predicted, _ := chosen.predictions()
	unridged, _ := none.predictions()
	if got, without := chosen.column("error")[1], none.column("error")[1]; !(got < without && predicted[1] < unridged[1]) {
		t.Errorf("measured %v and predicted %v; with no ridge, %v and %v", got, predicted[1], without, unridged[1])
	}
	invokef(t, line+"--ridge loo --classify --error-rate").expect(exitOK)
}

func TestAStoreChangesNothingThatIsSaid(t *testing.T) {
	for flags, phrase := range map[string]string{
		"--data " + faults + "offset.csv --student fc:sigma=1 --no-center --predict": "no intercept",
		"--data digits --rows 100 --classify --student fc:sigma=2 --predict":         "vanishes",
		"--teacher fc --student conv:s=2,sigma=1e-4 --dim 3 --time 10,inf":           "vanishes",
		"--teacher fc:alpha=2,sigma=3 --student fc:alpha=2,sigma=3 --dim 2":          "lost in rounding",
	} {
		line := "curve --sizes 16,64 --trials 3 " + flags
		want := invokef(t, "%s", line).expect(exitOK, phrase)
		whole, shards := line+" --store "+t.TempDir(), line+" --store "+t.TempDir()
		for i := range 2 {
			invokef(t, "%s --shard %d/2", shards, i).expect(exitOK)
		}
		for _, run := range []string{whole, whole, shards} {
			if got := invokef(t, "%s", run); got.stderr != want.stderr {
				t.Errorf("%s says\n%s\nand with no store\n%s", run, got.stderr, want.stderr)
			}
		}
	}
}
