package layer_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/layer"
)

// specs are printed as they are written.
var specs = map[string]layer.Stack{
	"":                                          nil,
	"dense dense(w=1.5) dense(b=2)":             {layer.Dense{}, layer.Dense{W: 1.5}, layer.Dense{B: 2}},
	"dense(w=1e+50,b=1e-300)":                   {layer.Dense{W: 1e50, B: 1e-300}},
	"conv(3) local(2,pad=none,b=1)":             {layer.Conv{Filter: 3}, layer.Local{Filter: 2, Pad: layer.NoPad, B: 1}},
	"pool(2) pool(3,stride=1)":                  {layer.Pool{Filter: 2}, layer.Pool{Filter: 3, Stride: 1}},
	"pool(2,pad=zero)":                          {layer.Pool{Filter: 2, Pad: layer.ZeroPad}},
	"relu leaky(-0.2) leaky(0) abs":             {layer.ReLU{}, layer.Leaky{A: -0.2}, layer.Leaky{}, layer.Abs{}},
	"erf gelu sin tanh":                         {layer.Erf{}, layer.GELU{}, layer.Sin{}, layer.Tanh{}},
	"sigmoid softplus silu":                     {layer.Sigmoid{}, layer.Softplus{}, layer.SiLU{}},
	"norm flatten gap pixel":                    {layer.Norm{}, layer.Flatten{}, layer.GAP{}, layer.Pixel{}},
	"3*[res[relu dense]]":                       {layer.Repeat{N: 3, Layers: layer.Stack{layer.Res{layer.ReLU{}, layer.Dense{}}}}},
	"sum[| dense] sum[gap | norm |]":            {layer.Sum{nil, {layer.Dense{}}}, layer.Sum{{layer.GAP{}}, {layer.Norm{}}, nil}},
	"conv(4,stride=2,pad=circular,w=1.4,b=0.1)": {layer.Conv{Filter: 4, Stride: 2, Pad: layer.Circular, W: 1.4, B: 0.1}},
}

// spellings are printed in another way.
var spellings = map[string]string{
	"[dense relu]":                      "dense relu",
	" conv( 3 ,\tw = 2 )\n\u00a0relu()": "conv(3,w=2) relu",
	"conv(3,2,none,1.5,.25)":            "conv(3,stride=2,pad=none,w=1.5,b=0.25)",
	"local(b=1,q=3)":                    "local(3,b=1)",
	"conv(3,1,zero,1,0) dense(1,0)":     "conv(3) dense",
	"pool(2,2,none) leaky(a=1e-1)":      "pool(2) leaky(0.1)",
	"2 * [dense]sum[dense|dense]":       "2*[dense] sum[dense | dense]",
}

func TestSpecs(t *testing.T) {
	for spec, want := range specs {
		if got, err := layer.Parse(spec); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q is read as %#v, with the error %v", spec, got, err)
		}
		if got := want.String(); got != spec {
			t.Errorf("%q is printed as %q", spec, got)
		}
	}
	for spec, want := range spellings {
		if got, err := layer.Parse(spec); err != nil || got.String() != want {
			t.Errorf("%q is read as %q, with the error %v; want %q", spec, got, err, want)
		}
	}
}

// A spec leaves out the stacks within a stack.
func TestInnerStacksPrintAsTheirLayers(t *testing.T) {
	s := layer.Stack{layer.Stack{}, layer.Dense{}, layer.Stack{layer.Stack{}}, layer.Stack{layer.ReLU{}, layer.Dense{}}}
	if got, want := s.String(), "dense relu dense"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

var mistakes = map[string]string{
	"dense rleu":          `at character 7: unknown layer "rleu"; the layers are dense, conv, local, pool, relu, leaky, abs, erf, gelu, sin, tanh, sigmoid, softplus, silu, norm, flatten, gap, pixel, res[A], sum[A | B] and N*[A]`,
	"dense\u00a0ReLU":     `at character 7: unknown layer "ReLU"`,
	"dense, relu":         "at character 6: put spaces between layers",
	"conv":                "at character 1: conv needs q, as in conv(3)",
	"dense leaky()":       "at character 7: leaky needs a, as in leaky(0.2)",
	"conv(3,strid=2)":     `at character 8: unknown argument "strid"; conv takes q, stride, pad, w, b`,
	"conv(3,pad=same)":    `at character 12: pad of conv is "same", and must be zero, circular or none`,
	"conv(3,pad=)":        "at character 12: pad of conv",
	"conv(0)":             `at character 6: q of conv is "0", and must be a positive whole number`,
	"pool(2,stride=1.5)":  `at character 15: stride of pool is "1.5"`,
	"conv(3,q=3)":         "at character 8: q is given twice",
	"conv(w=2,3)":         "at character 10: write key=value",
	"pool(2,2,none,1)":    "at character 15: too many arguments; pool takes q, stride, pad",
	"relu(2)":             "at character 6: too many arguments; relu takes no arguments",
	"conv(3 relu":         `at character 8: expected a comma or ), and found "relu"`,
	"conv(3":              "at character 7: expected a comma or ), and found the end",
	"dense(w=0)":          `at character 9: w of dense is "0", and must be positive`,
	"dense(w=x)":          `at character 9: w of dense is "x", and must be a number`,
	"dense(w=nan)":        "at character 9: w of dense",
	"gap dense(w=inf)":    "at character 5: dense(w=+Inf): w is +Inf, and must be from 1e-50 to 1e+50",
	"dense(b=-1)":         "at character 1: dense(b=-1): b is -1, and must be from 0 to 1e+50",
	"leaky(nan)":          "at character 1: leaky(NaN): a is NaN",
	"conv(1025)":          "at character 1: conv(1025): the filter size q is 1025, and must be from 1 to 1024",
	"pool(2,1025)":        "stride is 1025, and must be from 1 to 1024",
	"res[dense":           "at character 10: expected ], and found the end",
	"res dense":           `at character 5: expected [, and found "dense"`,
	"res[dense | dense]":  `at character 11: expected ], and found "|"`,
	"dense]":              `at character 6: "]" is not expected here`,
	"[dense] relu":        `at character 9: "relu" is not expected here`,
	"gap sum[dense]":      "at character 5: a sum needs two branches",
	"0*[dense]":           `at character 1: the count of a repeat is "0", and must be from 1 to 4096`,
	"x*[dense]":           `at character 1: the count of a repeat is "x"`,
	"2*dense":             `at character 3: expected [, and found "dense"`,
	"2*[]":                "at character 1: 2*[]: a repeat needs a positive count and a layer",
	"gap 4097*[dense]":    "at character 5: there are more than 4096 layers",
	"4096*[dense] gap":    "at character 14: there are more than 4096 layers",
	"64*[65*[dense]]":     "at character 1: there are more than 4096 layers",
	"dense \xff\x00 relu": `at character 7: unknown layer "\xff\x00"`,
}

func TestMistakes(t *testing.T) {
	for spec, want := range mistakes {
		if s, err := layer.Parse(spec); s != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got the error %v, want one with %q", spec, err, want)
		}
	}
}

func nested(open string, depth int) string {
	return strings.Repeat(open, depth) + "dense" + strings.Repeat("]", depth)
}

func TestLimits(t *testing.T) {
	for _, spec := range []string{"4096*[dense]", "64*[64*[dense]]", strings.Repeat("gap ", 4096), nested("res[", 16), nested("1*[", 16), "[" + nested("sum[|", 16) + "]", "conv(1024,1024)"} {
		if _, err := layer.Parse(spec); err != nil {
			t.Errorf("%.40s: %v", spec, err)
		}
	}
	// None of these would end, or fit in memory, if it were written out before it is refused.
	for want, specs := range map[string][]string{
		"more than 4096 layers": {strings.Repeat("gap ", 1<<22), nested("4096*[", 16), "9223372036854775807*[dense dense]", "sum[" + strings.Repeat("gap gap gap|", 1<<20) + "]"},
		"more than 16 deep":     {nested("res[", 17), nested("sum[|", 17), nested("1*[", 1<<22)},
		"more than 4096 branch": {"sum[" + strings.Repeat("|", 1<<22) + "]"},
		"from 1 to 4096":        {strings.Repeat("9", 1<<16) + "*[dense]"},
	} {
		for _, spec := range specs {
			if _, err := layer.Parse(spec); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 200 {
				t.Errorf("%.40s: got the error %.300v, want a short one with %q", spec, err, want)
			}
		}
	}
}

type stranger struct{}

func (stranger) String() string { return "stranger" }

func TestValidate(t *testing.T) {
	loop := layer.Stack{nil}
	loop[0] = loop
	for i, c := range []struct {
		layer layer.Layer
		want  string
	}{
		{nil, "a layer is nil"},
		{&layer.Dense{}, "not as a pointer"},
		{(*layer.ReLU)(nil), "not as a pointer"},
		{stranger{}, "lacks the methods At and Slope"},
		{layer.Func("", math.Sin, math.Cos), "needs a name"},
		{layer.Func("f", math.Sin, nil), "and its slope"},
		{layer.Dense{W: -1}, "w is -1"},
		{layer.Dense{B: math.NaN()}, "b is NaN"},
		{layer.Local{}, "local(0): the filter size"},
		{layer.Conv{Filter: 1, Stride: -1}, "stride is -1"},
		{layer.Pool{Filter: 1, Pad: 4}, "pad is 4, and must be zero, circular or none"},
		{layer.Res{layer.Sum{}}, "two branches"},
		{layer.Repeat{Layers: layer.Stack{layer.Dense{}}}, "positive count"},
		{layer.Repeat{N: math.MaxInt, Layers: layer.Stack{layer.Dense{}, layer.Dense{}}}, "more than 4096 layers"},
		{loop, "more than 16 deep"},
		{make(layer.Sum, 4097), "more than 4096 branches"},
	} {
		if err := (layer.Stack{c.layer}).Validate(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got the error %v, want one with %q", i, err, c.want)
		}
	}
}

// explicit returns s with its defaults filled in, so that equal networks are equal values.
func explicit(s layer.Stack) (full layer.Stack) {
	for _, l := range s {
		switch v := l.(type) {
		case layer.Dense:
			l = v.WithDefaults()
		case layer.Conv:
			l = v.WithDefaults()
		case layer.Local:
			l = layer.Local(layer.Conv(v).WithDefaults())
		case layer.Pool:
			l = v.WithDefaults()
		case layer.Res:
			l = layer.Res(explicit(layer.Stack(v)))
		case layer.Repeat:
			l = layer.Repeat{N: v.N, Layers: explicit(v.Layers)}
		case layer.Sum:
			var branches layer.Sum
			for _, branch := range v {
				branches = append(branches, explicit(branch))
			}
			l = branches
		}
		full = append(full, l)
	}
	return full
}

func FuzzParse(f *testing.F) {
	for spec := range specs {
		f.Add(spec)
	}
	for _, table := range []map[string]string{spellings, mistakes} {
		for spec := range table {
			f.Add(spec)
		}
	}
	f.Add("2*[conv(3,w=1.4) relu] pool(2) res[norm gelu local(2)] sum[conv(1,2) | pool(2,pad=zero)] gap dense")
	f.Fuzz(func(t *testing.T, spec string) {
		// A network that does not fit is an error, and never a panic.
		if k, err := kernel.Parse("ntk["+spec+"]", kernel.Shape{}); err == nil {
			_, _ = kernel.Resolve(k, 12)
		}
		s, err := layer.Parse(spec)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "at character ") {
				t.Errorf("the error has no position: %v", err)
			}
			return
		}
		_, _ = kernel.Resolve(kernel.Network{Layers: s, Shape: kernel.Shape{Height: 3}}, 12)
		again, err := layer.Parse(s.String())
		if err != nil || again.String() != s.String() || !reflect.DeepEqual(explicit(again), explicit(s)) {
			t.Errorf("%q is read back as %q, with the error %v", s, again, err)
		}
	})
}
