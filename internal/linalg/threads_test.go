package linalg

import (
	"errors"
	"math"
	"os"
	"runtime"
	"testing"
)

func TestPlanThreads(t *testing.T) {
	unlimited := math.Inf(1)
	for _, c := range []struct {
		openBLAS, openMP string
		mappable         float64
		want             threadPlan
	}{
		{"", "", unlimited, threadPlan{threads: 8}},
		{"64", "", unlimited, threadPlan{threads: 8}},
		{"3", "2", unlimited, threadPlan{threads: 3}},
		{"many", "2,1", unlimited, threadPlan{threads: 2}},
		{"", "", 1e12, threadPlan{threads: 8, most: 8}},
		{"1", "", 2e9, threadPlan{threads: 1, most: 3}},
		{"", "", 1e9, threadPlan{threads: 1, most: 1}},
	} {
		for i, value := range []string{c.openBLAS, "", c.openMP} {
			t.Setenv(threadVariables[i], value)
		}
		if got, err := planThreads(8, c.mappable); got != c.want || err != nil {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
	if _, err := planThreads(8, 5e8); !errors.Is(err, ErrNoRoom) {
		t.Errorf("with 500 MB the error is %v", err)
	}
}

func TestLibraryGetsGosThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	t.Setenv("OMP_NUM_THREADS", "7")
	_, wasSet := os.LookupEnv("OPENBLAS_NUM_THREADS")
	onEachBackEnd(t, func(t *testing.T) {
		if n := current().threads(); n != 1 {
			t.Errorf("%d threads", n)
		}
		if _, set := os.LookupEnv("OPENBLAS_NUM_THREADS"); set != wasSet || os.Getenv("OMP_NUM_THREADS") != "7" {
			t.Error("the environment has changed")
		}
	})
}
