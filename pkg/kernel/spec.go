package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/layer"
)

// specKeys lists the keys of each name, in the order in which they are printed.
var specKeys = []struct {
	name string
	keys []string
}{
	{"fc", []string{"c", "sigma", "alpha", "stride", "pad"}},
	{"local", []string{"c", "s", "sigma", "alpha", "stride", "pad"}},
	{"conv", []string{"c", "s", "sigma", "alpha", "stride", "pad"}},
	{"gpk", []string{"depth"}},
	{"ntk", []string{"depth"}},
	{"cgpk", []string{"depth", "q", "first", "head", "pad"}},
	{"cntk", []string{"depth", "q", "first", "head", "pad"}},
	{"harmonic", []string{"k"}},
	{"product", []string{"at", "shifts"}},
}

// Parse returns the kernel that spec names, on inputs of the given shape, with
// its defaults filled in. A spec is name:key=value,… or that of a [Network] or a [Cyclic], and the
// package comment lists the names and keys. The fully connected kernels ignore the shape.
func Parse(spec string, shape Shape) (Kernel, error) { return ParseFor(spec, shape, nil) }

// ErrNeedsInputs is wrapped by the error of [Parse] for a spec that is valid, and has sigma=auto.
var ErrNeedsInputs = errors.New("sigma=auto needs inputs to measure; give a number")

// ParseFor is [Parse] for a kernel that is to be used on inputs like the rows of x. It
// also takes sigma=auto, for which it puts their [MedianDistance], rounded to three
// digits so that the kernel's own spec gives the same kernel.
func ParseFor(spec string, shape Shape, x mat.Matrix) (Kernel, error) {
	k, err := parse(spec, shape, func() (float64, error) {
		unit, err := parse(spec, shape, func() (float64, error) { return 1, nil })
		if err != nil || x == nil {
			return 1, cmp.Or(err, ErrNeedsInputs)
		}
		median, err := MedianDistance(unit, x)
		if err != nil || median == 0 {
			return 1, cmp.Or(err, errors.New("sigma=auto needs inputs that differ"))
		}
		return strconv.ParseFloat(fmt.Sprintf("%.3g", median), 64)
	})
	if err != nil {
		return nil, fmt.Errorf("kernel %q: %w", spec, err)
	}
	return k, nil
}

// parse calls auto for the value of sigma=auto.
func parse(spec string, shape Shape, auto func() (float64, error)) (Kernel, error) {
	if at := strings.IndexAny(spec, ":["); at >= 0 && spec[at] == '[' {
		if strings.TrimSpace(spec[:at]) == "cyclic" {
			return parseCyclic(spec, at, shape, auto)
		}
		return parseNetwork(spec, at, shape)
	}
	name, list, _ := strings.Cut(spec, ":")
	name = strings.TrimSpace(name)
	f, err := splitFields(name, list)
	if err != nil {
		return nil, err
	}
	f.auto = auto
	var k Kernel
	switch name {
	case "fc":
		// The one patch is the whole input, whatever the stride and padding.
		k = f.constituent()
		f.positiveInt("stride", 1)
		oneOf(f, "pad", Circular, NoPad)
	case "local":
		k = f.patches(shape)
	case "conv":
		k = Conv(f.patches(shape))
	case "gpk":
		k = GPK{Depth: f.positiveInt("depth", required)}
	case "ntk":
		k = NTK{Depth: f.positiveInt("depth", required)}
	case "cgpk":
		k = f.network(shape)
	case "cntk":
		k = CNTK(f.network(shape))
	case "harmonic":
		k = f.harmonic(shape)
	case "product":
		k = f.product(shape)
	}
	if f.err != nil {
		return nil, f.err
	}
	return resolve(k, anyDim)
}

// parseNetwork reads gpk[LAYERS] or ntk[LAYERS], whose opening bracket is spec[at].
func parseNetwork(spec string, at int, shape Shape) (Kernel, error) {
	name := strings.TrimSpace(spec[:at])
	if name != "gpk" && name != "ntk" {
		return nil, fmt.Errorf("unknown name %q; a network is gpk[LAYERS] or ntk[LAYERS], and a mean over shifts is cyclic[SPEC]", name)
	}
	// The name is replaced by blanks, so that the positions in an error count from the start of the spec.
	layers, err := layer.Parse(strings.Repeat(" ", utf8.RuneCountInString(spec[:at])) + spec[at:])
	if err != nil {
		return nil, err
	}
	return resolve(Network{Layers: layers, Tangent: name == "ntk", Shape: shape}, anyDim)
}

// fields are the values of a spec by key, and the first error in reading them.
type fields struct {
	values map[string]string
	err    error
	auto   func() (float64, error)
}

func splitFields(name, list string) (*fields, error) {
	keys := keysOf(name)
	if keys == nil {
		var names []string
		for _, s := range specKeys {
			names = append(names, s.name)
		}
		return nil, fmt.Errorf("unknown name %q; write name:key=value,… with one of %s, a network as gpk[LAYERS] or ntk[LAYERS], or cyclic[SPEC]", name, strings.Join(names, ", "))
	}
	f := &fields{values: map[string]string{}}
	if strings.TrimSpace(list) == "" {
		return f, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		key, value, ok := strings.Cut(item, "=")
		key = strings.TrimSpace(key)
		_, twice := f.values[key]
		switch {
		case !ok:
			return nil, fmt.Errorf("%q is not key=value; the keys of %s are %s", item, name, strings.Join(keys, ", "))
		case !slices.Contains(keys, key):
			return nil, fmt.Errorf("unknown key %q; the keys of %s are %s", key, name, strings.Join(keys, ", "))
		case twice:
			return nil, fmt.Errorf("%s is given twice", key)
		}
		f.values[key] = strings.TrimSpace(value)
	}
	return f, nil
}

func (f *fields) fail(err error) { f.err = cmp.Or(f.err, err) }

// required, given as a key's default, makes it an error to leave the key out.
const required = 0

func (f *fields) positiveInt(key string, fallback int) int {
	text, ok := f.values[key]
	if !ok {
		if fallback == required {
			f.fail(fmt.Errorf("%s is missing; add %[1]s=3, for example", key))
		}
		return fallback
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		f.fail(fmt.Errorf("%s is %q, and must be a positive whole number", key, text))
	}
	return n
}

func (f *fields) positiveFloat(key string) float64 {
	text, ok := f.values[key]
	if !ok {
		return 1
	}
	if key == "sigma" && text == "auto" {
		v, err := f.auto()
		f.fail(err)
		return v
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || !(v > 0) {
		f.fail(fmt.Errorf("%s is %q, and must be a positive number", key, text))
	}
	return v
}

// oneOf returns the choice that key names, by default the first.
func oneOf[T any](f *fields, key string, choices ...T) T {
	text, ok := f.values[key]
	names := make([]string, len(choices))
	for i, c := range choices {
		if names[i] = fmt.Sprint(c); !ok || text == names[i] {
			return c
		}
	}
	f.fail(fmt.Errorf("%s is %q, and must be one of %s", key, text, strings.Join(names, ", ")))
	return choices[0]
}

func (f *fields) constituent() Kernel {
	l := Laplace{Sigma: f.positiveFloat("sigma"), Alpha: f.positiveFloat("alpha")}
	switch oneOf(f, "c", "laplace", "ntk", "chordal", "periodic") {
	case "ntk":
		if l.Sigma != 1 || l.Alpha != 1 || f.values["sigma"] == "auto" {
			f.fail(errors.New("c=ntk has no sigma or alpha; laplace and chordal have both"))
		}
		return BiasNTK{}
	case "chordal":
		return Chordal(l)
	case "periodic":
		if l.Alpha != 1 {
			f.fail(errors.New("c=periodic has alpha=1 only; for other cusps on the torus use c=chordal"))
		}
		return Periodic{Sigma: l.Sigma}
	}
	return l
}

func (f *fields) patches(shape Shape) Local {
	return Local{
		Constituent: f.constituent(),
		Filter:      f.positiveInt("s", required),
		Stride:      f.positiveInt("stride", 1),
		Pad:         oneOf(f, "pad", Circular, NoPad),
		Shape:       shape,
	}
}

func (f *fields) network(shape Shape) CGPK {
	return CGPK{
		Depth:  f.positiveInt("depth", required),
		Filter: f.positiveInt("q", 3),
		First:  f.positiveInt("first", 1),
		Head:   oneOf(f, "head", EqNet, Trace, GAP),
		Pad:    oneOf(f, "pad", Circular, ZeroPad),
		Shape:  shape,
	}
}
