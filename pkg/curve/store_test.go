package curve

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func smallRun(store kernel.Option) Options {
	return Options{Sizes: []int{4, 12}, Trials: 7, TestPoints: 5, Seed: 1, Store: store}
}

// resumed also returns the number of trials that had to be computed.
func resumed(t *testing.T, teacher, student kernel.Kernel, domain dataset.Sampler, o Options) (c *Curve, computed int) {
	t.Helper()
	o.Progress = func(done, _ int) { computed += min(done, 1) }
	c, err := Simulate(t.Context(), teacher, student, domain, o)
	if err != nil && !errors.Is(err, kernel.ErrShardDone) || errors.Is(err, kernel.ErrShardDone) != (o.Shard != nil) {
		t.Fatal(err)
	}
	return c, computed
}

func storedFiles(t *testing.T, dir string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestShardsAndWorkersChangeNothing(t *testing.T) {
	want := simulated(t, conv2, local2, cube4, smallRun(nil))
	dir := filepath.Join(t.TempDir(), "new", "store")
	var shares []int
	for index := range 3 {
		o := smallRun(kernel.Store(dir, nil))
		o.Shard, o.Workers = kernel.Shard(index, 3), 1+4*index
		c, computed := resumed(t, conv2, local2, cube4, o)
		if shares = append(shares, computed); c != nil {
			t.Error("a shard returned a curve")
		}
	}
	got, computed := resumed(t, conv2, local2, cube4, smallRun(kernel.Store(dir, nil)))
	if slices.Sort(shares); !slices.Equal(shares, []int{2, 2, 3}) || computed != 0 {
		t.Errorf("the shards computed %v trials, and the last run %d", shares, computed)
	}
	sameCurve(t, "sharded", got, want)
}

func TestInterruptedRunResumesAndExtends(t *testing.T) {
	o := smallRun(kernel.Store(t.TempDir(), nil))
	ctx, cancel := context.WithCancel(t.Context())
	o.Workers, o.Progress = 1, func(done, total int) {
		if 7*done == 3*total {
			cancel()
		}
	}
	if _, err := Simulate(ctx, conv2, local2, cube4, o); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	o.Trials = 9
	got, computed := resumed(t, conv2, local2, cube4, o)
	o.Store, o.Progress = nil, nil
	if want := simulated(t, conv2, local2, cube4, o); computed != 6 || !reflect.DeepEqual(got, want) {
		t.Errorf("after 3 of 9 trials it computed %d, and got %+v for %+v", computed, got, want)
	}
}

func TestRunsShareAStoreAtOnce(t *testing.T) {
	dir := t.TempDir()
	want := simulated(t, conv2, local2, cube4, smallRun(nil))
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			got, err := Simulate(t.Context(), conv2, local2, cube4, smallRun(kernel.Store(dir, func(err error) { t.Error(err) })))
			if err != nil {
				t.Error(err)
				return
			}
			sameCurve(t, "shared", got, want)
		})
	}
	group.Wait()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 7 {
		t.Errorf("the store holds %v, error %v", entries, err)
	}
}

// labelled is a user's kernel with a name.
type labelled struct {
	kernel.Kernel
	name string
}

func (l labelled) String() string { return l.name }

func TestChangedParametersReuseNothing(t *testing.T) {
	type setting struct {
		Options
		Pair
		domain dataset.Sampler
	}
	fourier := func(power float64) kernel.Kernel {
		k, err := kernel.NewFourier(2, 2, func(n []int) float64 { return 1 / (1 + power*float64(n[0]+n[1])) })
		if err != nil {
			t.Fatal(err)
		}
		return kernel.Local{Constituent: k, Filter: 2}
	}
	store := kernel.Store(t.TempDir(), nil)
	for i, change := range []func(*setting){
		func(*setting) {},
		func(s *setting) { s.Seed++ },
		func(s *setting) { s.Sizes = []int{4, 13} },
		func(s *setting) { s.TestPoints++ },
		func(s *setting) { s.Ridge = Ridge{Lambda: 0.1} },
		func(s *setting) { s.Ridge = Ridge{Lambda: 0.1 + 1e-16} },
		func(s *setting) { s.Ridge = Ridge{Lambda: 0.1, Decay: 0.5} },
		func(s *setting) { s.Estimator = Sampled },
		func(s *setting) { s.domain = dataset.Cube{Dim: 5} },
		func(s *setting) { s.domain = dataset.Sphere{Dim: 4} },
		func(s *setting) { s.Teacher, s.Student = s.Student, s.Teacher },
		func(s *setting) { s.Teacher = kernel.Conv{Filter: 2, Constituent: kernel.Laplace{Sigma: 1 + 1e-12}} },
		func(s *setting) { s.Student = kernel.Local{Filter: 2, Shape: kernel.Shape{Channels: 2}} },
		func(s *setting) { s.Student = kernel.Local{Filter: 2, Shape: kernel.Shape{Height: 2, Width: 2}} },
		func(s *setting) { s.Student = kernel.CNTK{Depth: 1, Filter: 1, Shape: kernel.Shape{Channels: 2}} },
		func(s *setting) { s.Student = kernel.CNTK{Depth: 1, Filter: 1, Shape: kernel.Shape{Channels: 4}} },
		func(s *setting) { s.Student = fourier(1) },
		func(s *setting) { s.Student = fourier(2) },
		func(s *setting) { s.Student = kernel.Local{Filter: 2, Constituent: labelled{kernel.Laplace{}, "a"}} },
		func(s *setting) { s.Student = kernel.Local{Filter: 2, Constituent: labelled{kernel.Laplace{}, "b"}} },
	} {
		s := setting{smallRun(store), Pair{conv2, local2}, cube4}
		s.Trials = 1
		change(&s)
		_, first := resumed(t, s.Teacher, s.Student, s.domain, s.Options)
		if _, second := resumed(t, s.Teacher, s.Student, s.domain, s.Options); first != 1 || second != 0 {
			t.Errorf("change %d: computed %d trials and then %d, want 1 and 0", i, first, second)
		}
	}
}

type unnamedSampler struct{}

func (unnamedSampler) Dims() int                        { return 4 }
func (unnamedSampler) Draw(rng *rand.Rand, x []float64) { cube4.Draw(rng, x) }

func TestStoreRefusesWhatHasNoName(t *testing.T) {
	f := kernel.Func(kernel.Laplace{}.Eval)
	o := smallRun(kernel.Store(t.TempDir(), nil))
	for _, k := range []kernel.Kernel{f, kernel.Conv{Filter: 2, Constituent: f}, &kernel.Local{Filter: 2, Constituent: f}} {
		if _, err := Simulate(t.Context(), conv2, k, cube4, o); err == nil || !strings.Contains(err.Error(), "String method") {
			t.Errorf("%T gave the error %v", k, err)
		}
	}
	if _, err := Simulate(t.Context(), conv2, conv2, unnamedSampler{}, o); err == nil || !strings.Contains(err.Error(), "String method") {
		t.Errorf("the sampler gave the error %v", err)
	}
}

func TestDamagedFilesAreReportedAndReplaced(t *testing.T) {
	dir := t.TempDir()
	want := simulated(t, conv2, local2, cube4, smallRun(kernel.Store(dir, nil)))
	files := storedFiles(t, dir)
	sound, errSound := os.ReadFile(files[0])
	other, errOther := os.ReadFile(files[1])
	if err := errors.Join(errSound, errOther); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		content []byte
		cause   string
	}{
		{nil, "truncated"},
		{sound[:len(sound)/2], "truncated"},
		{[]byte("P,error\n4,0.1\n"), "not a trial"},
		{[]byte(`{"cells": []}`), "not a trial"},
		{other, "other parameters"},
		{bytes.Replace(sound, []byte(`"version": 2`), []byte(`"version": 3`), 1), "version 3"},
		{bytes.Replace(sound, []byte("   0."), []byte("   1."), 1), "checksum"},
	} {
		if err := os.WriteFile(files[0], c.content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Simulate(t.Context(), conv2, local2, cube4, smallRun(kernel.Store(dir, nil))); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s, with nobody to warn, gave the error %v", c.cause, err)
		}
		var warnings string
		got, computed := resumed(t, conv2, local2, cube4, smallRun(kernel.Store(dir, func(err error) { warnings += err.Error() })))
		if computed != 1 || !strings.Contains(warnings, c.cause) || !strings.Contains(warnings, files[0]) {
			t.Errorf("%s: computed %d trials, and warned %q", c.cause, computed, warnings)
		}
		sameCurve(t, c.cause, got, want)
	}
}

func TestStrayFilesAreReportedOnce(t *testing.T) {
	var warnings []string
	dir := t.TempDir()
	store := kernel.Store(dir, func(err error) { warnings = append(warnings, err.Error()) })
	for _, name := range []string{"stray.json", ".half-written.tmp"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("{"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	simulated(t, conv2, conv2, cube4, smallRun(store))
	simulated(t, local2, local2, cube4, smallRun(store))
	if len(warnings) != 1 || !strings.HasSuffix(warnings[0], ": stray.json") {
		t.Errorf("warnings %q", warnings)
	}
}

func TestFailedWriteKeepsEarlierTrials(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	o := smallRun(kernel.Store(dir, nil))
	o.Workers, o.Progress = 1, func(done, total int) {
		if 7*done == 2*total {
			if err := os.Rename(dir, dir+".away"); err != nil {
				t.Error(err)
			}
		}
	}
	if _, err := Simulate(t.Context(), conv2, local2, cube4, o); err == nil || !strings.Contains(err.Error(), "cannot write") {
		t.Fatalf("a vanished store gave the error %v", err)
	}
	o.Store = kernel.Store(dir+".away", nil)
	if _, computed := resumed(t, conv2, local2, cube4, o); computed != 5 {
		t.Errorf("after 2 of 7 trials it computed %d", computed)
	}
}

// The file in testdata was written by the first release, and must stay readable.
func TestVersion1FileIsRead(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/store-v1")); err != nil {
		t.Fatal(err)
	}
	o := smallRun(kernel.Store(dir, nil))
	o.Trials = 1
	got, computed := resumed(t, conv2, local2, cube4, o)
	if computed != 0 {
		t.Error("the stored trial was not recognised")
	}
	o.Store = nil
	sameCurve(t, "version 1", got, simulated(t, conv2, local2, cube4, o))
}
