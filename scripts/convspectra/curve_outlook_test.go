package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// numbersOf reads the cells of a record, with NaN for an empty one.
func numbersOf(record []string) (values []float64) {
	for _, cell := range record {
		v, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			v = math.NaN()
		}
		values = append(values, v)
	}
	return values
}

func TestCurveExtrapolates(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.svg")
	records := digitsCurve(t, "--classify", "--extrapolate", "1000,300", "--goal", "0.125", "-o", "-", "-o", path).expect(exitOK, "a squared error of 0.125 needs about").records()
	if len(records) != 9 || strings.Join(records[0], ",") != "P,error,stderr,predicted,low,high,goal,fewest,most" || records[5][0] != "128" {
		t.Fatalf("got %q", records)
	}
	last, near, far, goal := numbersOf(records[5]), numbersOf(records[6]), numbersOf(records[7]), numbersOf(records[8])
	if !(near[0] == 300 && far[4] < far[3] && far[3] < far[5] && far[3] < near[3] && near[3] < last[1] && far[5]/far[4] > near[5]/near[4]) {
		t.Errorf("after %v come %v and %v", last, near, far)
	}
	if !(goal[6] == 0.125 && goal[7] < goal[0] && goal[0] < goal[8]) {
		t.Errorf("the goal's row is %v", goal)
	}
	again := digitsCurve(t, "--classify", "--extrapolate", records[8][0]).records()
	if got := numbersOf(again[6])[3]; !(math.Abs(got-0.125) < 0.001) {
		t.Errorf("the goal's %s examples give %v", records[8][0], got)
	}
	if content, _ := os.ReadFile(path); !strings.Contains(string(content), "<svg") {
		t.Errorf("the plot starts with %.40q", content)
	}
}

func TestCurveKnowsTheLimitsOfItsOutlook(t *testing.T) {
	if row := digitsCurve(t, "--classify", "--goal", "0.01").expect(exitOK, "at least").records()[6]; row[4] == "" || row[5] != "" {
		t.Errorf("an open range has the row %q", row)
	}
	digitsCurve(t, "--classify", "--goal", "1e-30").expect(exitOK, "out of sight")
	digitsCurve(t, "--classify", "--goal", "5").expect(exitOK, "met at the smallest size")
	far := digitsCurve(t, "--classify", "--extrapolate", "1000,60000").expect(exitOK, "further than the ranges were calibrated").records()
	if far[0][6] != "rough" || far[6][3] == "" || far[6][6] != "" || far[7][3] != "" || far[7][6] == "" {
		t.Errorf("only the last size is rough, and the table is %q", far)
	}
	digitsCurve(t, "--classify", "--extrapolate", "100", "--sizes", "10,40").expect(exitOK, "ends at P = 40")
	digitsCurve(t, "--classify", "--extrapolate", "100", "--sizes", "8,32").expect(exitUsage, "10 classes")
	// Zeros and ones are told apart without a mistake, and the measured rows survive.
	o := digitsCurve(t, "--classify", "--error-rate", "--classes", "0,1", "--extrapolate", "1000").expect(exitOK, "too small to measure")
	if records := o.records(); len(records) != 7 || !slices.Equal(records[6], []string{"1000", "", "", "", "", ""}) {
		t.Errorf("got %q", records)
	}
	for flags, want := range map[string]string{
		"--extrapolate 128": "larger sizes", "--goal 0": "above 0", "--goal NaN": "above 0", "--classify --error-rate --goal 5": "share below 1",
		"--goal 1 --sizes 32,64": "factor of 4", "--goal 1 --trials 1": "two trials", "--paired": "two students",
		"--goal 1 --predict-only": "measured curves", "--goal 1 --time 1,2": "one --time",
	} {
		digitsCurve(t, strings.Fields(flags)...).expect(exitUsage, want)
	}
	invoke(t, strings.Fields("curve --teacher fc --student fc --dim 2 --paired")...).expect(exitUsage, "need --data")
}

func TestGoalWithATeacherIsWhereThePredictionCrossesIt(t *testing.T) {
	const task = "curve --teacher gpk:depth=1 --student ntk:depth=2 --domain sphere --dim 5 --predict-only "
	for _, flags := range []string{"--goal 0.001", "--noise 0.1 --ridge best --goal 0.02", "--time 300 --goal 0.01"} {
		conditions, text, _ := strings.Cut(flags, "--goal ")
		goal, _ := strconv.ParseFloat(text, 64)
		needed := int(invokeLine(t, task+"--sizes 8 "+flags).expect(exitOK, "is predicted to need").column("P")[1])
		around := invokeLine(t, task+conditions+fmt.Sprintf("--sizes %d,%d", needed-1-needed/500, needed)).column("predicted")
		if needed <= 64 || !(around[0] > goal && around[1] <= goal) {
			t.Errorf("%s: it needs P = %d, where the errors go from %v to %v", flags, needed, around[0], around[1])
		}
	}
	// The student's filter is too small for this teacher.
	never := invokeLine(t, "curve --teacher conv:c=chordal,s=2 --student conv:c=chordal,s=1 --domain torus --dim 5 --predict-only --sizes 8 --goal 1e-4")
	if row := never.expect(exitOK, "is not reached").records()[2]; strings.Join(row, ",") != ",,,0.0001" {
		t.Errorf("the goal's row is %q", row)
	}
}

func TestANoisyPilotAsksForMoreTrials(t *testing.T) {
	const pilot = "curve --data digits --rows 100 --classes 3,8 --classify --error-rate --student fc --extrapolate 200 --sizes 4,16 --trials "
	invokeLine(t, pilot+"2 --test-points 10").expect(exitOK, "more --trials")
	if o := invokeLine(t, pilot+"64").expect(exitOK); strings.Contains(o.stderr, "more --trials") {
		t.Errorf("64 trials drew the note:\n%s", o.stderr)
	}
}

func TestCurvePairsStudents(t *testing.T) {
	flags := strings.Fields("--classify --student fc:sigma=64 --sizes 64")
	if header := digitsCurve(t, flags...).expect(exitOK, "fc:sigma=64 less fc:sigma=128").records()[0]; len(header) != 4 {
		t.Errorf("without --paired the columns are %q", header)
	}
	records := digitsCurve(t, append(flags, "--paired")...).records()
	first, second := numbersOf(records[1]), numbersOf(records[2])
	if !(records[1][3] == "" && math.Abs(second[3]-(second[1]-first[1])) < 1e-12 && 0 < second[4] && second[4] < second[2]/2) {
		t.Errorf("got %q", records)
	}
}
