package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// Where nothing wraps, a longer input only spreads the same windows over more pixels.
func TestDefaultSizeIsTheSmallestOnWhichNothingWraps(t *testing.T) {
	for _, c := range []struct {
		flags   string
		dim     int
		spreads bool // the head takes the mean over the pixels
	}{
		{"cntk:depth=3 --k 3", 5, false},
		{"cntk:depth=2 --k 1:0:0:1", 4, false},
		{"cntk:depth=3,pad=zero --k 1", 3, false},
		{"cntk:depth=2,head=trace --k 1:0:0:1", 6, true},
		{"cntk:depth=2,head=gap --k 1:0:1", 5, true},
		{"local:s=2 --k 1:0:1", 4, true},
		{"local:s=2,stride=2 --k 1@2", 4, true},
		{"local:c=periodic,s=2 --domain torus --k 1:0:1", 4, true},
		{"ntk[conv(3,pad=circular)\trelu\tpixel\tdense] --k 1@2", 4, false},
		{"ntk[conv(3,pad=circular)\trelu\tgap\tdense] --k 1:1", 4, true},
		{"ntk[2*[conv(2,stride=2)\trelu]\tflatten\tdense] --k 2:0:1", 4, true},
		{"ntk[conv(4,stride=3,pad=circular)\trelu\tflatten\tdense] --k 1", 6, true},
	} {
		args := append([]string{"spectrum", "--kernel"}, strings.Split(c.flags, " ")...)
		got := invoke(t, args...).expect(exitOK, fmt.Sprintf("--dim %d:", c.dim)).column("eigenvalue")[0]
		want := invoke(t, append(args, "--dim", fmt.Sprint(3*c.dim))...).column("eigenvalue")[0]
		if c.spreads {
			want *= 3
		}
		if math.Abs(got-want) > 1e-6*want+1e-15 {
			t.Errorf("%s: got %v, and a longer input gives %v", c.flags, got, want)
		}
	}
	invokef(t, "spectrum --kernel local:s=2,stride=2 --kernel local:s=3,stride=3 --k 1").expect(exitOK, "--dim 6:")
}

func TestOneChannelIsNotTakenForThree(t *testing.T) {
	const line = "spectrum --kernel local:s=2 --k 1 --shape "
	if one, three := invokef(t, line+"4x4x1").expect(exitOK), invokef(t, line+"4x4x3").expect(exitOK); one.stdout == three.stdout {
		t.Errorf("one channel and three both give\n%s", one.stdout)
	}
	invokef(t, line+"10x1 --zeta 3").expect(exitUsage, "--zeta is 3")
	if got, want := invokef(t, line+"10").expect(exitOK), invokef(t, line+"10x3").expect(exitOK); got.stdout != want.stdout {
		t.Errorf("with no channels given:\n%swith three:\n%s", got.stdout, want.stdout)
	}
}

func TestAKernelWithPixelsIsSentToTheMultisphere(t *testing.T) {
	for _, spec := range []string{"ntk[conv(2,pad=circular,b=0.5) relu gap dense]", "cntk:depth=2,head=trace", "conv:s=2", "local:s=4"} {
		for _, args := range [][]string{
			{"spectrum", "--kernel", spec, "--k", "1"},
			{"curve", "--teacher", spec, "--student", spec, "--dim", "6", "--sizes", "4", "--predict-only", "--spectrum-rows", "8"},
		} {
			for _, domain := range []string{"sphere", "torus"} {
				if o := invoke(t, append(args, "--domain", domain)...); !strings.Contains(o.stderr, "spectrum.Multisphere") || (o.stdout == "") != (args[0] == "spectrum") {
					t.Errorf("%v on the %s: %s", args, domain, o.stderr)
				}
			}
		}
		invoke(t, "spectrum", "--kernel", spec, "--k", "1", "--domain", "multisphere").expect(exitOK)
	}
}
