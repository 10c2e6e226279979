//go:build unix

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const smallTable = "0,1\n1,2\n3,0\n4,4\n"

// inFolder moves the test to an empty folder, and gives it these files and then these symbolic links.
func inFolder(t *testing.T, files, links map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		noError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		noError(t, os.WriteFile(name, []byte(content), 0o644))
	}
	for name, target := range links {
		noError(t, os.Symlink(target, name))
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOutputMayNotBeAnInput(t *testing.T) {
	// The contents are never read, since the refusal comes first.
	files := map[string]string{
		"in.csv": "1", "other.csv": "2", "in.npz": "3", "figs/kept": "4",
		"idx/train-images-idx3-ubyte": "5", "idx/train-labels-idx1-ubyte": "6", "cifar/data_batch_1.bin": "7",
	}
	inFolder(t, files, map[string]string{
		"link.csv": "in.csv", "link.png": "in.csv", "npz.npy": "in.npz", "here": ".", "labels.csv": "idx/train-labels-idx1-ubyte",
		"batch.csv": "cifar/data_batch_1.bin", "figs/fig-S6.svg": "../cifar/data_batch_1.bin",
	})
	noError(t, os.Link("in.csv", "hard.csv"))
	for _, line := range []string{
		"gram --kernel fc in.csv -o in.csv",
		"gram --kernel fc other.csv in.csv -o here/in.csv",
		"gram --kernel fc link.csv -o in.csv",
		"gram --kernel fc in.csv -o new.csv -o hard.csv",
		"gram --kernel fc in.npz:x -o npz.npy",
		"gram --kernel fc idx -o labels.csv",
		"gram --kernel fc idx/train-images-idx3-ubyte -o labels.csv",
		"gram --kernel fc cifar -o batch.csv",
		"fit --kernel fc --train in.csv --test other.csv -o link.csv",
		"fit --kernel fc --train other.csv --test in.csv -o in.csv",
		"fit --kernel fc --train other.csv --train-targets in.npz:y --save in.npz",
		"fit --kernel fc --train other.csv --test other.csv --test-targets in.csv -o in.csv",
		"fit --kernel precomputed --train other.csv --test other.csv --variance --test-diagonal in.csv -o in.csv",
		"predict in.npz other.csv -o npz.npy",
		"predict in.npz in.csv -o in.csv",
		"predict in.npz other.csv --targets in.csv -o in.csv",
		"curve --student fc --data in.csv -o link.png",
		"curve --student fc --data other.csv --targets in.csv -o in.csv",
		"spectrum --kernel fc --data in.csv -o in.csv",
		"figures S6 --cifar cifar -o figs",
	} {
		invokeLine(t, line).expect(exitUsage, "would overwrite the input")
	}
	for name, want := range files {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestOutputsMayNotMeet(t *testing.T) {
	inFolder(t, map[string]string{"in.csv": smallTable, "old.csv": "", "figs/deep/kept": ""}, map[string]string{
		"old.json": "old.csv", "new.json": "new.csv", "model.csv": "model.npz", "deep": "figs/deep", "figs/fig-S1.svg": "fig-S1.csv",
	})
	for _, line := range []string{
		"gram --kernel fc in.csv -o old.csv -o old.json",
		"gram --kernel fc in.csv -o new.csv -o new.json",
		"fit --kernel fc --train in.csv --test in.csv --save model.npz -o model.csv",
		"curve --teacher fc --student fc --domain sphere --dim 3 -o figs/new.csv --modes deep/../new.csv",
		"figures S1 -o figs",
	} {
		invokeLine(t, line).expect(exitUsage, "are the same file")
	}
	// One name may be given twice, and a link to a file that does not exist yet is followed.
	invokeLine(t, "gram --kernel fc in.csv -o new.json -o new.json").expect(exitOK)
	if text, err := os.ReadFile("new.csv"); err != nil || !strings.HasPrefix(string(text), "{") {
		t.Errorf("the link's target holds %q (%v)", text, err)
	}
}

func TestFileNamesAreBytes(t *testing.T) {
	inFolder(t, nil, nil)
	if err := os.WriteFile("caf\xe9.csv", []byte(smallTable), 0o644); err != nil {
		t.Skipf("this file system takes only UTF-8: %v", err)
	}
	invokeLine(t, "gram --kernel fc caf\xe9.csv -o \xfe.csv -o\xff.csv --output=\xfd.json --store \xfc").expect(exitOK)
	invokeLine(t, "fit --kernel fc --train caf\xe9.csv --save \xfb.npz").expect(exitOK)
	invokeLine(t, "predict \xfb.npz caf\xe9.csv").expect(exitOK)
	invokeLine(t, "spectrum --kernel fc --data caf\xe9.csv -o \xfa.svg -o \xf9.pdf -o \xf8.png").expect(exitOK)
	for _, name := range []string{"\xff.csv", "\xfe.csv", "\xfd.json", "\xfc", "\xfb.npz", "\xfa.svg"} {
		_, err := os.Stat(name)
		noError(t, err)
	}
}

func TestOutputsAreNoMoreReadableThanInputs(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	for _, c := range []struct {
		name           string
		input, outputs fs.FileMode
		otherGroup     bool
	}{
		{"public", 0o444, 0o644, false}, {"private", 0o600, 0o600, false}, {"group", 0o640, 0o640, false}, {"another group", 0o640, 0o600, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			inFolder(t, map[string]string{"x.csv": smallTable, "y.csv": "1\n2\n3\n4\n", "out/model.npz": "an earlier, public model"}, nil)
			noError(t, os.Chmod("y.csv", c.input))
			if c.otherGroup && os.Chown("y.csv", -1, groupOfNew("out")+1) != nil {
				t.Skip("this user cannot give a file to another group")
			}
			invokeLine(t, "fit --kernel fc --train x.csv --train-targets y.csv --test x.csv --save out/model.npz --store out/tiles -o out/fit.csv").expect(exitOK)
			invokeLine(t, "predict out/model.npz x.csv -o out/predict.npy").expect(exitOK)
			invokeLine(t, "curve --student fc --data x.csv --targets y.csv --sizes 2 --store out/trials -o out/curve.svg").expect(exitOK)
			written, _ := filepath.Glob("out/*.*")
			stored, _ := filepath.Glob("out/*/*")
			if len(written) != 4 || len(stored) < 2 {
				t.Fatalf("the commands wrote %q and %q", written, stored)
			}
			for _, name := range append(written, stored...) {
				info, err := os.Stat(name)
				if noError(t, err); info.Mode() != c.outputs {
					t.Errorf("%s has the mode %v, want %v", name, info.Mode(), c.outputs)
				}
			}
		})
	}
}
