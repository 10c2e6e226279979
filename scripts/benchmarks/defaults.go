package main

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/study"
)

//go:embed gridsearch.py
var gridSearchSource string

// defaultsTable compares a fit with no flags to scikit-learn's grid search, on the tables in a folder.
func defaultsTable(python string) {
	tables, _ := filepath.Glob(filepath.Join(os.Getenv("CONVSPECTRA_TABLES"), "*-train.csv"))
	if python == "" || tables == nil {
		fmt.Println("\nThe part defaults needs scikit-learn, and tables NAME-train.csv and NAME-test.csv in the folder CONVSPECTRA_TABLES.")
		return
	}
	table("Test error over the targets' variance, with no flags and after a grid search, on one thread",
		"table", "error", "scikit-learn's", "ratio", "in the 90% interval", "seconds", "scikit-learn, times slower")
	for _, train := range tables {
		stem := strings.TrimSuffix(train, "-train.csv")
		j := job{Kind: "fit", Train: train, Test: stem + "-test.csv", Threads: 1}
		ours, peer := measure(j), j.run(python, "-c", gridSearchSource, j.Train, j.Test)
		row(filepath.Base(stem), ours.Error, peer.Error, ours.Error/peer.Error, ours.Covered, ours.Seconds, peer.Seconds/ours.Seconds)
	}
}

// fitTable fits j.Train with no settings, and scores j.Test.
func fitTable(ctx context.Context, j job) (r result, err error) {
	start := time.Now()
	fit, err := study.Fit(ctx, study.FitRequest{
		Train: study.Source{Path: j.Train}, Test: study.Source{Path: j.Test}, Extras: study.Extras{Interval: new(0.9)},
	}, study.Options{})
	if err != nil {
		return r, err
	}
	r.Seconds = time.Since(start).Seconds()
	test, err := dataset.Read(j.Test, dataset.Options{})
	if err != nil {
		return r, err
	}
	targets, columns := mat.Col(nil, 0, test.Y), fit.Table.Matrix // prediction, low, high
	for i, y := range targets {
		r.Error += math.Pow(columns.At(i, 0)-y, 2)
		if columns.At(i, 1) <= y && y <= columns.At(i, 2) {
			r.Covered++
		}
	}
	r.Error /= float64(len(targets)) * stat.PopVariance(targets, nil)
	r.Covered /= float64(len(targets))
	return r, nil
}
