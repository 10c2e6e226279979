package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/vector"
	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A job is one measurement.
type job struct {
	Kind    string // gram, cross, cholesky, curve or fit
	Spec    string
	Shape   kernel.Shape
	N       int // points
	Rows    int // of a cross matrix, if not N
	Repeats int // the fastest repeat is reported

	Train, Test string // the tables of a fit

	Curve struct {
		Trials, TestPoints int
		Sampled            bool
	}

	Threads int
	Path    string // of the vector code, if not the widest
	Gonum   bool   // in place of the native library
}

const plain = "plain"

// environment returns the variables that give a process the job's threads, path and back end.
func (j job) environment() []string {
	env := append(os.Environ(), fmt.Sprint("GOMAXPROCS=", j.Threads), fmt.Sprint("OPENBLAS_NUM_THREADS=", j.Threads), fmt.Sprint("OMP_NUM_THREADS=", j.Threads))
	if j.Path != "" {
		env = append(env, vector.Variable+"="+j.Path)
	}
	if j.Gonum {
		env = append(env, linalg.Variable+"="+linalg.None)
	}
	return env
}

type result struct {
	Seconds float64
	Bytes   float64 // peak memory
	StdErr  float64 // a curve's largest relative standard error

	Error, Covered float64 // of a fit: the test error over the variance, and the intervals' coverage
}

// measure runs j in a new process.
func measure(j job) result {
	self, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	text, err := json.Marshal(j)
	if err != nil {
		log.Fatal(err)
	}
	return j.run(self, "-job", string(text))
}

// inTurns measures the jobs several times, and returns the fastest run of each. The runs
// are interleaved, so that a drift in the machine's speed favours none of the jobs.
func inTurns(jobs ...job) []result {
	const rounds = 5
	best := make([]result, len(jobs))
	for round := range rounds {
		for i, j := range jobs {
			if r := measure(j); round == 0 || r.Seconds < best[i].Seconds {
				best[i] = r
			}
		}
	}
	return best
}

// run starts a program in the job's environment, and decodes the result that it prints.
func (j job) run(program string, args ...string) (r result) {
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = j.environment(), os.Stderr
	text, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil {
		log.Fatalf("%v: %v", cmd, err)
	}
	return r
}

// serve does the job in this process.
func serve(ctx context.Context, text string) error {
	var j job
	if err := json.Unmarshal([]byte(text), &j); err != nil {
		return err
	}
	if j.Kind == "fit" {
		r, err := fitTable(ctx, j)
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(r)
	}
	k, err := kernel.Parse(j.Spec, j.Shape)
	if err != nil {
		return err
	}
	dim := max(1, j.Shape.Height) * j.Shape.Width * j.Shape.Channels
	rng := rand.New(rand.NewPCG(1, 1))
	x, y := mat.NewDense(cmp.Or(j.Rows, j.N), dim, nil), mat.NewDense(j.N, dim, nil)
	for _, m := range []*mat.Dense{x, y} {
		m.Apply(func(int, int, float64) float64 { return rng.Float64() }, m)
	}

	r := result{Seconds: math.Inf(1)}
	for range max(1, j.Repeats) {
		var gram *mat.SymDense
		if j.Kind == "cholesky" {
			if gram, err = kernel.Gram(ctx, k, x); err != nil {
				return err
			}
		}
		runtime.GC()
		start := time.Now()
		switch j.Kind {
		case "gram":
			_, err = kernel.Gram(ctx, k, x)
		case "cross":
			_, err = kernel.Cross(ctx, k, x, y)
		case "cholesky":
			_, err = linalg.Cholesky(gram)
		case "curve":
			r.StdErr, err = learningCurve(ctx, j, k, dim)
		}
		if err != nil {
			return err
		}
		r.Seconds = min(r.Seconds, time.Since(start).Seconds())
	}
	r.Bytes = peakMemory()
	return json.NewEncoder(os.Stdout).Encode(r)
}

// learningCurve measures the curve of k against itself, in octaves of P from
// about 128 to j.N, and returns its largest relative standard error.
func learningCurve(ctx context.Context, j job, k kernel.Kernel, dim int) (float64, error) {
	o := curve.Options{Trials: j.Curve.Trials, TestPoints: j.Curve.TestPoints, Seed: 1}
	for p := j.N; p >= 128; p /= 2 {
		o.Sizes = append([]int{p}, o.Sizes...)
	}
	if j.Curve.Sampled {
		o.Estimator = curve.Sampled
	}
	c, err := curve.Simulate(ctx, k, k, dataset.Cube{Dim: dim}, o)
	if err != nil {
		return 0, err
	}
	var worst float64
	for i, se := range c.StdErr {
		worst = max(worst, se/c.Error[i])
	}
	return worst, nil
}

// peakMemory returns the peak resident size on Linux, and elsewhere what Go has
// taken from the system.
func peakMemory() float64 {
	status, _ := os.ReadFile("/proc/self/status") // If it is missing, so is VmHWM.
	var kB float64
	if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
		if _, err := fmt.Sscan(rest, &kB); err == nil {
			return 1024 * kB
		}
	}
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.Sys)
}
