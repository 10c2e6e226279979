package vector

import (
	"fmt"
	"os"
	"strings"
)

// Variable is the environment variable that overrides the choice of the widest instruction set.
const Variable = "CONVSPECTRA_VECTOR"

// A path is one implementation of all the loops.
type path struct {
	name  string
	lanes int
	routines
}

// routines are the loops, which trust their arguments. The generator reads their signatures here.
type routines struct {
	dot, squaredDistance  func(dst, x, y View, s Size, count, step int)
	windowSum             func(dst, src View, s Size, count, step int, scale, shift float64)
	spread                func(dst, src []float64, s Size)
	dotTile, distanceTile func(dst View, x, y []float64, count int)
	exp, expRoot          func(v []float64, rate, limit float64)
	slide                 func(dst, src Lines, runs [][5]int, stride, lines int, scale, shift float64)
	box                   func(dst []float64, b Boxes, s Size)

	rectifier, erf, gelu, sin             activationRoutine
	boxRectifier, boxErf, boxGELU, boxSin boxActivationRoutine

	meanExp, meanExpRoot func(dst, x, y []float64, t Patches, count, rate, limit float64)
	meanTangent          func(dst, x, y []float64, t Patches, count float64, k kinks)

	pairedSeries func(value, slope, u, x, y []float64, terms, step int)
	pool         func(dst, scratch, w, v, a, patches []float64, count, size int)
}

// paths are those that this processor can run, widest first.
var paths = append(assemblyPaths(), pathPlain)

var active, errVariable = choose(os.Getenv(Variable))

// Lanes is the number of values in a vector of the path in use. It is a power of two.
var Lanes = active.lanes

// choose returns the named path, or the widest.
func choose(name string) (path, error) {
	for _, p := range paths {
		if name == "" || strings.EqualFold(name, p.name) {
			return p, nil
		}
	}
	return paths[0], fmt.Errorf("%s is %q, and this program can run only these here: %s", Variable, name, strings.Join(Available(), ", "))
}

// Available returns the values that [Variable] may have on this processor, widest first.
func Available() (names []string) {
	for _, p := range paths {
		names = append(names, p.name)
	}
	return names
}

// Err reports a value of [Variable] that is not available.
func Err() error { return errVariable }

// Name returns the display name of the instruction set in use.
func Name() string {
	return map[string]string{"avx512": "AVX-512", "avx2": "AVX2+FMA", "neon": "NEON", "plain": "plain Go"}[active.name]
}
