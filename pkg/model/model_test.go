package model

import (
	"archive/zip"
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

const versionOne = "testdata/version-1.npz"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func random(rows, columns int) *mat.Dense {
	rng, m := rand.New(rand.NewPCG(uint64(rows), 1)), mat.NewDense(rows, columns, nil)
	m.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, m)
	return m
}

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one with %q", err, phrase)
	}
}

func TestEveryKindOfKernelComesBack(t *testing.T) {
	x, y, z := random(9, 36), random(9, 2), random(5, 36)
	path := filepath.Join(t.TempDir(), "m.npz")
	for _, shape := range []kernel.Shape{{}, {Width: 12, Channels: 3}, {Height: 3, Width: 4, Channels: 3}} {
		for _, spec := range []string{
			"fc:sigma=auto,alpha=1.3", "fc:c=ntk", "fc:c=periodic", "local:s=2,sigma=auto,pad=none", "conv:s=2,c=chordal,sigma=0.30000000000000004",
			"ntk:depth=3", "gpk:depth=2", "cntk:depth=2,head=gap,pad=zero", "cgpk:depth=2,q=2,head=trace",
			"ntk[conv(3) relu flatten dense]", "gpk[flatten dense(w=1.2345678901234567,b=0.3) erf dense]",
		} {
			p := &Predictor{
				Fit:    must(regress.Fit(t.Context(), must(kernel.ParseFor(spec, shape, x)), x, y, 1e-3)),
				Scaler: must(dataset.NewScaler(x, 3)), TargetMean: []float64{1.0 / 3, -2}, Time: new(0.0), Classes: []string{"=1\xe9", "猫 \"x\""},
				Layout: Layout{Shape: shape, Targets: []string{"kind"}, Target: []string{"1"}, Ignore: []string{"\xe8", ""}, Classes: []string{"3"}, RowNumbers: []int{2}, Unlabelled: true},
			}
			if err := p.Save(path); err != nil {
				t.Errorf("%s on %v: %v", spec, shape, err)
				continue
			}
			q := must(Load(path))
			if !mat.Equal(must(p.Predict(t.Context(), z)), must(q.Predict(t.Context(), z))) {
				t.Errorf("%s on %v predicts otherwise once saved", spec, shape)
			}
			if !reflect.DeepEqual(p.Fit.Solution, q.Fit.Solution) {
				t.Errorf("%s: the solution has changed", spec)
			}
			if p.Fit, q.Fit = nil, nil; !reflect.DeepEqual(p, q) {
				t.Errorf("saved %+v, and loaded %+v", p, q)
			}
		}
	}
}

// An impostor inherits a spec that is not its own.
type impostor struct{ kernel.Laplace }

func (k impostor) Eval(x, y []float64) float64 { return 2 * k.Laplace.Eval(x, y) }

func TestKernelWithoutSpecIsRefused(t *testing.T) {
	x, path := mat.NewDense(2, 1, []float64{0, 1}), filepath.Join(t.TempDir(), "m.npz")
	for _, k := range []kernel.Kernel{
		kernel.Func(floats.Dot), impostor{}, kernel.Local{Constituent: impostor{}, Filter: 1},
		must(kernel.NewPrecomputed(mat.NewDiagDense(2, []float64{1, 2}))),
	} {
		wantError(t, (&Predictor{Fit: must(regress.Fit(t.Context(), k, x, x, 1))}).Save(path), "no spec")
	}
	wantError(t, new(Predictor).Save(path), "no fit")
	if _, err := os.Stat(path); err == nil {
		t.Error("a file was left")
	}
}

// The file is never regenerated. It is the output of
//
//	printf 'id,t,kind\n7,10,cat\n8,14,dog\n' >pets.csv
//	convspectra fit --kernel fc:sigma=auto --train pets.csv --ignore id --classify --standardize --center --time 3 --save version-1.npz
//
// The points are −1 and 1, σ is 2, and the centred targets lie along the eigenvector of 1 − 1/e.
func TestVersionOneStillOpens(t *testing.T) {
	p := must(Load(versionOne))
	test := filepath.Join(t.TempDir(), "test.csv")
	if err := os.WriteFile(test, []byte("kind,t\ndog,18\ncat,10\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	outputs := must(p.Predict(t.Context(), must(dataset.Read(test, p.ReadOptions())).X))
	learnt := 0.5 * -math.Expm1(-1.5*(1-1/math.E))
	want := mat.NewDense(2, 2, []float64{0.5 - learnt/math.E, 0.5 + learnt/math.E, 0.5 + learnt, 0.5 - learnt})
	if labels := p.Labels(outputs); !mat.EqualApprox(outputs, want, 1e-14) || strings.Join(labels, " ") != "dog cat" || *p.Time != 3 {
		t.Errorf("got %v and %q, want %v", outputs, labels, want)
	}
	_, err := p.Predict(t.Context(), random(1, 2))
	wantError(t, err, "a row has 2 inputs, and the model takes 1")
}

func loadBytes(t *testing.T, path string, data []byte) (*Predictor, error) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	data, want, path := must(os.ReadFile(versionOne)), must(Load(versionOne)), filepath.Join(t.TempDir(), "m.npz")
	for i := range data {
		if _, err := loadBytes(t, path, data[:i]); err == nil {
			t.Fatalf("the first %d bytes were taken for a model", i)
		}
		damaged := bytes.Clone(data)
		damaged[i] ^= 1 << (i % 8)
		if got, err := loadBytes(t, path, damaged); err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("damage to byte %d gave another model", i)
		} else if err != nil && !strings.Contains(err.Error(), "damaged") {
			t.Errorf("byte %d: %v", i, err)
		}
	}
}

func TestEditedHeaders(t *testing.T) {
	data := must(os.ReadFile(versionOne))
	for _, c := range [][3]string{
		{"model/1", "model/3", "format version 3, and this release reads up to 2"},
		{"convspectra-", "elsewhere---", "not a model"},
		{"fc:sigma", "xx:sigma", "later release"},
		{`"cat","dog"`, `"cat , dog"`, "1 classes for 2 outputs"},
		{`"input_scale":[2]`, `"input_scale":[0]`, "no scale 0"},
	} {
		var edited bytes.Buffer
		w := zip.NewWriter(&edited)
		for _, f := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
			must(must(w.Create(f.Name)).Write(bytes.Replace(must(io.ReadAll(must(f.Open()))), []byte(c[0]), []byte(c[1]), 1)))
		}
		must(0, w.Close())
		_, err := loadBytes(t, filepath.Join(t.TempDir(), "m.npz"), edited.Bytes())
		wantError(t, err, c[2])
	}
}
