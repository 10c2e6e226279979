package main

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func invokeSpectrum(t *testing.T, flags string, more ...string) outcome {
	t.Helper()
	return invoke(t, slices.Concat([]string{"spectrum"}, strings.Fields(flags), more)...)
}

func TestSpectrumRows(t *testing.T) {
	for _, c := range []struct {
		flags           string
		k, multiplicity string
		last            float64
	}{
		{"--kernel gpk:depth=1 --zeta 3 --k 0,1,2", "0 1 2", "1 3 5", 3.0 / 128},
		{"--kernel gpk:depth=1 --domain sphere --zeta 3072 --k 0..1", "0 1", "1 3072", 0.5 / 3072},
		{"--kernel ntk:depth=1 --zeta 100 --k 20,21", "20 21", "23887441796755875064155 136169958068463442394700", 0},
		{"--kernel cgpk:depth=2,q=2 --k 1..2:0..1", "1:0 1:1 2:0 2:1", "3 9 5 15", 4.3180192053965027e-4},
		{"--kernel cntk:depth=3,q=2 --zeta 3 --k 2:0:1", "2:0:1", "15", 5.9113600174801089e-4},
		{"--kernel cntk:depth=2,q=2,head=gap --dim 4 --k 1:0:1,1:1", "1:0:1 1:1", "6 9", 1.4147962564144321e-2 / 4},
		{"--kernel cgpk:depth=1,head=gap --shape 2x2x4 --k 1", "1", "4", 1.0 / 8 / 4},
		{"--kernel local:c=periodic,s=1 --domain torus --dim 3 --k -1:0", "-1:0", "3", 2 / (1 + 4*math.Pi*math.Pi) / 3},
	} {
		o := invokeSpectrum(t, c.flags)
		records := o.records()
		var k, multiplicity []string
		for _, record := range records[1:] {
			k, multiplicity = append(k, record[0]), append(multiplicity, record[2])
		}
		if strings.Join(records[0], ",") != "k,eigenvalue,multiplicity,error" ||
			strings.Join(k, " ") != c.k || strings.Join(multiplicity, " ") != c.multiplicity {
			t.Errorf("%s printed\n%s", c.flags, o.stdout)
		}
		got, bound := o.column("eigenvalue")[len(k)-1], o.column("error")[len(k)-1]
		if math.Abs(got-c.last) > bound || bound > 1e-7*c.last {
			t.Errorf("%s: %g ± %g, want %g", c.flags, got, bound, c.last)
		}
	}
}

func TestSpectrumOfNetworks(t *testing.T) {
	// A ReLU halves the variance, and the first layer divides it by the channels.
	got := invokeSpectrum(t, "--domain sphere --zeta 3 --k 2", "--kernel", "gpk[dense relu dense]").column("eigenvalue")[0]
	if want := 3.0 / 128 / 6; math.Abs(got-want) > 1e-15 {
		t.Errorf("got %v, want %v", got, want)
	}
	invokeSpectrum(t, "--k 1:1", "--kernel", "ntk[conv(3) erf flatten dense]").expect(exitOK, "--dim 4")
	invokeSpectrum(t, "--k 1 --dim 4", "--kernel", "ntk[conv(3) erf gap dense]").expect(exitFailure, "--sample")
}

func TestSpectrumMessages(t *testing.T) {
	for _, c := range []struct {
		flags  string
		code   int
		phrase string
	}{
		{"--kernel cntk:depth=2 --k 1", exitOK, "--dim 3"},
		{"--kernel gpk:depth=2 --zeta 3072 --k 1,400", exitOK, "1 of 2"},
		{"--kernel fc:c=chordal --domain torus --k 0..400000,60000000..60400000", exitFailure, "too costly"},
		{"--kernel local:c=periodic,s=100000 --domain torus --dim 200000 --k 1..9", exitFailure, "too costly"},
		{"--kernel ntk:depth=1000 --dim 9 --k 20:20:20", exitFailure, "too costly"},
		{"--kernel fc:c=periodic --dim 60000 --k 1", exitFailure, "not known"},
		{"--kernel ntk:depth=2", exitUsage, "--k"},
		{"--kernel ntk:depth=2 --k 1,,2", exitUsage, "0..1000"},
		{"--kernel ntk:depth=2 --k 5..1", exitUsage, "lower end"},
		{"--kernel ntk:depth=2 --k 0..999:0..999:0..999", exitUsage, "limit"},
		{"--kernel ntk:depth=2 --k -1", exitUsage, "degree -1"},
		{"--kernel ntk:depth=2 --k 1 --zeta 0", exitUsage, "at least 1"},
		{"--kernel ntk:depth=2 --k 1:1 --dim 1", exitUsage, "length 2"},
		{"--kernel ntk:depth=2 --k 1:1 --domain sphere", exitUsage, "multisphere"},
		{"--kernel ntk:depth=2 --k 1 --domain cube", exitUsage, "torus"},
		{"--kernel cntk:depth=2 --k 1 --shape 4x3 --zeta 2", exitUsage, "3 channels"},
		{"--kernel cntk:depth=2 --k 1 --shape 4x3 --dim 5", exitUsage, "makes it 4"},
		{"--kernel fc:c=periodic --k 1 --domain torus --zeta 3", exitUsage, "--dim"},
		{"--kernel fc:c=periodic --k 1 --domain torus --dim 2000000000", exitUsage, "more than"},
		{"--kernel conv:s=3 --k 1:1 --dim 2", exitUsage, "d = 2"},
		{"--kernel ntk:depth=2 --k 1 -o k.doc", exitUsage, "png"},
		{"--kernel cntk:depth=5 --k 4:4:4:4:4:4:4:4:4", exitFailure, "too costly"},
		{"--kernel fc:c=laplace --k 1 --domain torus", exitFailure, "not known"},
	} {
		t.Run(c.flags, func(t *testing.T) { invokeSpectrum(t, c.flags).expect(c.code, c.phrase) })
	}
}

func TestSpectrumFiles(t *testing.T) {
	for _, c := range []struct{ flags, name, mark string }{
		{"--kernel ntk:depth=1 --k 0..40", "k.svg", "<svg"},
		{"--kernel ntk:depth=1 --k 3", "zero.svg", "<svg"},
		{"--kernel cgpk:depth=2,q=2 --k 0..2:0..2", "box.png", "PNG"},
		{"--kernel cgpk:depth=2,q=2 --kernel fc --k 0..2:0..2", "boxes.pdf", "%PDF"},
		{"--kernel cgpk:depth=2 --kernel cntk:depth=2 --pattern k --pattern k:0:k --k 0..8", "rays.svg", "<svg"},
		{"--kernel cgpk:depth=2 --dim 9 --k 1:1 --distance 5..6", "zeros.svg", "<svg"},
		{"--kernel cgpk:depth=2 --shape 4x5x3 --k 1@r0c0:1@r0..3c0..4", "image.svg", "<svg"},
		{"--kernel cgpk:depth=2 --shape 4x5x3 --k 1@r3c3..4", "blank.svg", "<svg"},
		{"--kernel ntk:depth=1 --k 0..3", "k.npy", "(4, 4)"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		invokeSpectrum(t, c.flags, "-o", path).expect(exitOK)
		if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), c.mark) {
			t.Errorf("%s lacks %q (%v)", c.name, c.mark, err)
		}
	}
}

func TestSpectrumOfUnknownEigenvalues(t *testing.T) {
	const flags = "--kernel fc:alpha=1.99999,sigma=0.05 --dim 9 --k 0" // too near a Gaussian to be a mixture of them
	if got := invokeSpectrum(t, flags).expect(exitOK, "1 of 1 eigenvalues are unknown").records()[1][3]; got != "unknown" {
		t.Errorf("the error is %s", got)
	}
	array, plot := filepath.Join(t.TempDir(), "k.npy"), filepath.Join(t.TempDir(), "k.svg")
	invokeSpectrum(t, flags, "-o", array, "-o", plot).expect(exitOK, "unknown")
	data := []byte(readText(t, array))
	if got := math.Float64frombits(binary.LittleEndian.Uint64(data[len(data)-8:])); !math.IsInf(got, 1) {
		t.Errorf("the array's error is %g", got)
	}
	if !strings.Contains(readText(t, plot), "<svg") {
		t.Error("there is no plot")
	}
}
