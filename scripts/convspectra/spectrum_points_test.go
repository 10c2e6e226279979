package main

import (
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// texts returns the cells under a name in the header, between spaces.
func (o outcome) texts(name string) string {
	o.t.Helper()
	records := o.records()
	j := slices.Index(records[0], name)
	if j < 0 {
		o.t.Fatalf("no column %q in %q", name, records[0])
	}
	var cells []string
	for _, record := range records[1:] {
		cells = append(cells, record[j])
	}
	return strings.Join(cells, " ")
}

// The eqnet head tells every pixel from every other, so a pixel out of place changes the eigenvalue.
func TestFormsNameTheSameFrequencies(t *testing.T) {
	const (
		signal = "--kernel cntk:depth=3,q=2 --dim 4 "
		image  = "--kernel cntk:depth=2,q=2 --shape 3x4x3 "
		torus  = "--kernel local:c=periodic,s=3 --domain torus --dim 5 "
	)
	for _, c := range []struct{ kernel, flags, k, inOrder string }{
		{signal, "--pattern k:0:k --pattern 2k-1:1 --pattern k:0:k --k 1..2", "1:0:1 2:0:2 1:1 3:1", "1:0:1,2:0:2,1:1,3:1"},
		{signal, "--pattern k+1@2:1@0..1 --k 1", "2@2:1@0 2@2:1@1", "1:0:2,0:1:2"},
		{signal, "--k 1@1:2@0..2", "1@1:2@0 1@1:2@2", "2:1,0:1:2"},
		{signal, "--k 2:1 --from 1 --distance -1..1", "2@1:1@0 2@1:1@2", "1:2,0:2:1"},
		{signal, "--pattern k:1 --k 1..2 --distance 2", "1@0:1@2 2@0:1@2", "1:0:1,2:0:1"},
		{image, "--k 2@r0c1:1@r1c0,1@r2c1,1@r1c2", "2@r0c1:1@r1c0 1@r2c1 1@r1c2", "0:2:0:0:1,0:0:0:0:0:0:0:0:0:1,0:0:0:0:0:0:1"},
		{image, "--pattern 0:k/1 --k 2", "0:2/1", "0:2:0:0:1"},
		{image, "--k 2:1 --from r0c1 --distance r1c-1..0,1", "2@r0c1:1@r1c0 2@r0c1:1@r1c1 2@r0c1:1@r0c2", "0:2:0:0:1,0:2:0:0:0:1,0:2:1"},
		{torus, "--pattern k:0:-k --k -1..1", "-1:0:1 0:0:0 1:0:-1", "-1:0:1,0,1:0:-1"},
	} {
		got, want := invokeSpectrum(t, c.kernel+c.flags), invokeSpectrum(t, c.kernel+"--k "+c.inOrder)
		if got.texts("k") != c.k || got.texts("eigenvalue") != want.texts("eigenvalue") || got.texts("multiplicity") != want.texts("multiplicity") {
			t.Errorf("%s printed\n%s\nand --k %s\n%s", c.flags, got.stdout, c.inOrder, want.stdout)
		}
	}
}

// At depth 2 every window that holds both pixels adds the same.
func TestDistanceCountsTheSharedWindows(t *testing.T) {
	o := invokeSpectrum(t, "--kernel cntk:depth=2,q=3,head=trace --shape 7x8x3 --k 1:1 --from r1c2 --distance r0..3c0..3")
	values, distances := o.column("eigenvalue"), o.column("distance")
	if len(values) != 15 {
		t.Fatalf("got\n%s", o.stdout)
	}
	for i, value := range values {
		rows, columns := float64((i+1)/4), float64((i+1)%4)
		if want := values[0] / 6 * (3 - rows) * (3 - columns); !(math.Abs(value-want) <= 1e-12*want) || distances[i] != math.Hypot(rows, columns) {
			t.Errorf("%g rows and %g columns apart: %g at the distance %g, want %g", rows, columns, value, distances[i], want)
		}
	}
}

// The NTK's eigenvalues on the sphere fall as k^−ζ, and at depth 1 the odd ones vanish.
func TestSlopeOfARay(t *testing.T) {
	o := invokeSpectrum(t, "--kernel ntk:depth=1 --zeta 4 --pattern k --pattern 2k+1 --k 1..1001").expect(exitOK)
	var slope float64
	if _, err := fmt.Sscanf(o.stderr, "k has the log-log slope %f between k = 500 and 1000\n", &slope); err != nil || math.Abs(slope+4) > 0.02 || strings.Contains(o.stderr, "2k+1") {
		t.Errorf("got %q (%v)", o.stderr, err)
	}
}

func TestSeveralKernels(t *testing.T) {
	specs := []string{"cntk:depth=2,q=2", "fc"}
	const flags = "--dim 2 --pattern k:1 --k 1,2"
	want := [][]string{{"k", "eigenvalue", "multiplicity", "error", "pattern", "step", "kernel"}}
	for _, spec := range specs {
		alone := invokeSpectrum(t, flags, "--kernel", spec)
		for _, record := range alone.records()[1:] {
			want = append(want, append(record, spec))
		}
		if twice := invokeSpectrum(t, flags, "--kernel", spec, "--kernel", spec); twice.stdout != alone.stdout {
			t.Errorf("%s given twice printed\n%s", spec, twice.stdout)
		}
	}
	if got := invokeSpectrum(t, flags, "--kernel", specs[0], "--kernel", specs[1]).records(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	path := filepath.Join(t.TempDir(), "k.json")
	invokeSpectrum(t, "--kernel fc:c=periodic --kernel fc --dim 2 --k 1", "-o", path).expect(exitFailure, "fc:c=periodic: ", "not known")
	table := decodeTable(t, readText(t, path))
	if len(table.Rows) != 1 || table.Rows[0][4] != "fc" || !strings.Contains(strings.Join(table.Messages, " "), "only 1 of the 2 kernels") {
		t.Errorf("beside a refused kernel: %v, %q", table.Rows, table.Messages)
	}
}

func TestBadFrequencies(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, phrase := range map[string]string{
		"--k k:k":                                       "--pattern k:k",
		"--pattern 1:1 --k 1":                           "depend on k",
		"--pattern k*2 --k 1":                           "2k+1",
		"--pattern k --k 1:1":                           "values of k",
		"--pattern k-2 --k 1":                           "degree -1",
		"--pattern 999999999k --k 9":                    "too large",
		"--pattern k:0:k --k 1 --dim 2":                 "--pattern k:0:k has length 3",
		"--pattern k:0..9999 --k 1..9999":               "limit",
		"--pattern k --k 1 -o k.npy":                    `"k"`,
		"--kernel fc --k 1 -o k.npy":                    "several kernels",
		"--kernel nonesuch --k 1":                       "nonesuch",
		"--k 1@0:1":                                     "all with @",
		"--k 1@2:1@2":                                   "twice",
		"--k 1@-1":                                      "counted from 0",
		"--k 1@2000000000":                              "no pixel",
		"--k 1@0..60000":                                "limit",
		"--k 1@4 --dim 4":                               "pixel 4",
		"--k 1@r1c1":                                    "--shape HxWxC",
		"--k 1/1 --shape 4x4":                           "--shape HxWxC",
		"--k 1@r1c1 --shape 2x2x2 --domain torus":       "one channel",
		"--k 1@5 --shape 4x4x3":                         "row and column",
		"--k 1@r0c4 --shape 3x4x3":                      "r0c0 to r2c3",
		"--k 1:0:0:0:1/1 --shape 3x4x3":                 "r0c4 is outside",
		"--k 1:1 --distance 1":                          "--dim or --shape",
		"--k 1:1 --from 1":                              "give both",
		"--k 1:1 --dim 4 --distance 1 --from 0..1":      "one pixel",
		"--k 1:1 --dim 4 --distance 0":                  "distance 0",
		"--k 1:1 --dim 4 --distance 4":                  "input's size is 4",
		"--k 1:1 --dim 4 --distance -1":                 "--from",
		"--k 1:1 --dim 4 --distance 1.5":                "whole numbers",
		"--k 1:1 --dim 4 --distance 1..2000000000":      "limit",
		"--k 1:0:1 --dim 4 --distance 1":                "two degrees",
		"--k 0..1:1 --dim 4 --distance 1":               "given 0:1",
		"--k 1:1 --shape 3x3x3 --distance r3c0":         "outside the image",
		"--k 1:1 --shape 3x3x3 --distance 1 --from r1c": "--from",
	} {
		t.Run(flags, func(t *testing.T) { invokeSpectrum(t, "--kernel cntk:depth=2 "+flags).expect(exitUsage, phrase) })
	}
}
