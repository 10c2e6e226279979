//go:build !race

package main

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/model"
	"github.com/convspectra/convspectra/pkg/regress"
)

// The scores of 300 classes for 400,000 rows would take 960 MB. The model has two points, so that they are quick to compute.
func TestManyClassesTakeLittleMemory(t *testing.T) {
	const classes, limit = 300, "-d 500000"
	if o := underUlimit(t, limit, "--help"); o.code != exitOK {
		t.Skipf("this machine cannot start the test under a limit: %s", o.stderr)
	}
	weights := mat.NewDense(2, classes, nil)
	weights.Set(0, 7, 1)
	weights.Set(1, 299, 1)
	fit, err := regress.NewModel(kernel.Laplace{}, mat.NewDense(2, 1, []float64{0, 1}), regress.Solution{Weights: weights, Rank: 2})
	noError(t, err)
	p, saved := &model.Predictor{Fit: fit}, filepath.Join(t.TempDir(), "m.npz")
	for class := range classes {
		p.Classes = append(p.Classes, strconv.Itoa(class))
	}
	noError(t, p.Save(saved))
	examples := tempFile(t, "test.csv", strings.Repeat("0.1,7\n0.9,299\n0.8,299\n0.7,7\n", 100_000))
	underUlimit(t, limit, "predict "+saved+" "+examples).expect(exitOK, "(300000 of 400000 right)")
}
