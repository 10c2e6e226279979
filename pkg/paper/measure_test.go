package paper

import (
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/network"
)

func declared(t testing.TB, name string, scale Scale) *Figure {
	t.Helper()
	f, err := Declare(name, scale)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestPredictedExponents(t *testing.T) {
	for _, test := range []struct{ figure, panel, want string }{
		{"1", "A", "1/3 1/3 1/3 1/3"},
		{"1", "D", "1/3 1/5 1/7 1/9"},
		{"1", "E", "0 1/3 1/5"},
		{"s1", "G", "1 1 1/2 1/2 1/3 1/3"},
		{"S2", "K", "0 0"},
		{"S3", "N", "1/3 1/5 1/7"},
		{"S3", "Q", "1/2 1/4 1/9"},
		{"S5", "V", "NaN NaN 1/3 1/3"},
	} {
		var got []string
		for _, s := range declared(t, test.figure, Quick).Select(test.panel).Series() {
			got = append(got, fraction(s.Predicted))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("panel %s predicts %v, want %s", test.panel, got, test.want)
		}
	}
	if _, err := Declare("S9", Quick); err == nil || !strings.Contains(err.Error(), "1, S1, S2") {
		t.Errorf("an unknown figure gives %v", err)
	}
	if _, err := Declare("1", Scale(7)); err == nil {
		t.Error("an unknown scale was accepted")
	}
}

// The paper scale is too slow to run here, but must be valid.
func TestFullScalePlans(t *testing.T) {
	var figures []*Figure
	for _, name := range []string{"1", "S1", "S2", "S3", "S4", "S5"} {
		figures = append(figures, declared(t, name, Full))
	}
	batches, err := makeBatches(figures)
	if err != nil {
		t.Fatal(err)
	}
	var copies, widest int
	for _, b := range batches {
		if err := (curve.Options{Sizes: b.plan.sizes, Stages: b.plan.stages}).Validate(); err != nil {
			t.Error(err)
		}
		for i, s := range b.series {
			pair := b.pairs[b.pairOf[i]]
			if pair.Teacher != s.Teacher || pair.Student != s.Student {
				t.Errorf("series %q is measured as %v", s.Label, pair)
			}
			if n, ok := s.Student.(network.Conv); ok {
				widest = max(widest, n.Width)
			} else if _, err := kernel.Resolve(s.Student, s.Domain.Dims()); err != nil {
				t.Error(err)
			}
			if !s.inFigureS5 && (!slices.Equal(b.plan.sizes, []int{128, 256, 512, 1024, 2048, 4096, 8192}) || b.plan.precision != 0.005) {
				t.Errorf("series %q has the plan %v", s.Label, b.plan)
			}
		}
		shared := figures[0].Panel("C").Series[0] // also in panels A, E and G
		if b.domain == shared.Domain && slices.Contains(b.pairs, curve.Pair{Teacher: shared.Teacher, Student: shared.Student}) {
			copies += len(slices.DeleteFunc(slices.Clone(b.pairs), func(p curve.Pair) bool { return p.Student != shared.Student }))
		}
	}
	if copies != 1 || widest != 1<<20 {
		t.Errorf("the shared curve is measured %d times, and the widest network has %d units", copies, widest)
	}
}

// smallBatch is a plan of the full scale's kind, too poor to meet its precision unaided.
func smallBatch(t *testing.T, precision float64) *batch {
	t.Helper()
	series := declared(t, "S3", Full).Panel("P").Series[0]
	b := &batch{domain: series.Domain, plan: plan{
		sizes:     []int{8, 16, 32},
		stages:    []curve.Stage{{Trials: 2, MaxSize: 32, TestPoints: 64}, {Trials: 3, MaxSize: 8, TestPoints: 32}},
		precision: precision,
	}}
	b.add(series)
	return b
}

func measuredCurve(t *testing.T, precision float64, o Options) *curve.Curve {
	t.Helper()
	b := smallBatch(t, precision)
	if err := b.measure(t.Context(), o); err != nil && (o.Shard == nil || !errors.Is(err, kernel.ErrShardDone)) {
		t.Fatal(err)
	}
	return b.series[0].Curve
}

func worstError(c *curve.Curve) (worst float64) {
	for i, e := range c.Error {
		worst = max(worst, c.StdErr[i]/e)
	}
	return worst
}

func TestTopUpReachesThePrecision(t *testing.T) {
	const precision = 0.035
	store, temporary := kernel.Store(t.TempDir(), nil), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	planned, topped := measuredCurve(t, 0, Options{Seed: 1}), measuredCurve(t, precision, Options{Seed: 1})
	if worstError(planned) <= precision || worstError(topped) > precision {
		t.Errorf("relative errors %g before and %g after; the aim is %g", worstError(planned), worstError(topped), precision)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}

	for i := range 3 {
		if c := measuredCurve(t, precision, Options{Seed: 1, Store: store, Shard: kernel.Shard(i, 3)}); c != nil {
			t.Error("a shard set a curve")
		}
	}
	sharded := measuredCurve(t, precision, Options{Seed: 1, Store: store, Workers: 1})
	for i, e := range topped.Error {
		if math.Abs(sharded.Error[i]/e-1) > 1e-9 || sharded.Trials[i] != topped.Trials[i] {
			t.Errorf("sharded curve %+v, direct curve %+v", sharded, topped)
		}
	}
}

func TestMeasureReportsTrouble(t *testing.T) {
	f := declared(t, "1", Quick)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Measure(ctx, Options{}, f); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
	f.Panels[0].Series[0].Domain = nil
	if err := Measure(t.Context(), Options{}, f); err == nil || !strings.Contains(err.Error(), "d = 5") {
		t.Errorf("a series without a domain gives %v", err)
	}
}

func TestNetworksFollowTheSeed(t *testing.T) {
	var errs [2][]float64
	for seed := range errs {
		f := declared(t, "S5", Quick).Select("V")
		f.Panels[0].Series = f.Panels[0].Series[:1]
		s := f.Series()[0]
		s.Student = network.Conv{Width: 256, Filter: 3}
		last := -1
		progress := func(done, total int) {
			if done < last || done > total {
				t.Errorf("progress went from %d to %d of %d", last, done, total)
			}
			last = done
		}
		if err := Measure(t.Context(), Options{Seed: uint64(seed), Progress: progress}, f); err != nil {
			t.Fatal(err)
		}
		if n := s.Student.(network.Conv); n.Seed != uint64(seed) || last <= 0 {
			t.Errorf("seed %d: network %v, progress %d", seed, n, last)
		}
		errs[seed] = s.Curve.Error
	}
	if reflect.DeepEqual(errs[0], errs[1]) {
		t.Error("two seeds give one curve")
	}
}
