// Benchmarks prints the figures of docs/performance.md, each beside a baseline from
// the same run. Start it with scripts/bench, which sets up OpenBLAS and Python.
//
// Every measurement runs in a process of its own, so that its threads, code
// path and back end are set from outside and its peak memory is its own.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"

	"github.com/convspectra/convspectra/pkg/backend"
	"github.com/convspectra/convspectra/pkg/kernel"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	python := flag.String("python", "", "a Python with PyTorch and scikit-learn, for the baselines")
	job := flag.String("job", "", "run one measurement, given as JSON, and print the result")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: scripts/bench [--python FILE] [PART...]\nThe parts are %v; by default all.\n", order)
	}
	flag.Parse()
	if *job != "" {
		if err := serve(context.Background(), *job); err != nil {
			log.Fatal(err)
		}
		return
	}

	parts := map[string]func(){
		"gram":     func() { gramTable(*python) },
		"paths":    pathTable,
		"wide":     func() { wideTable(*python) },
		"defaults": func() { defaultsTable(*python) },
		"cholesky": choleskyTable,
		"curve":    curveTable,
		"growth":   growthTable,
	}
	chosen := flag.Args()
	if len(chosen) == 0 {
		chosen = order
	}
	for _, name := range chosen {
		if parts[name] == nil {
			log.Fatalf("unknown part %q; the parts are %v", name, order)
		}
	}
	fmt.Printf("%s/%s, %d cores, %s, %s, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), kernel.VectorPath(), backend.Name())
	for _, name := range chosen {
		parts[name]()
	}
}

var order = []string{"paths", "gram", "wide", "cholesky", "curve", "growth", "defaults"}
