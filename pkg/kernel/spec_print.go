package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// String returns the kernel's spec.
func (k Laplace) String() string { return patchSpec("fc", Local{Constituent: k}) }

// String returns the kernel's spec.
func (k Chordal) String() string { return patchSpec("fc", Local{Constituent: k}) }

// String returns the kernel's spec.
func (k Periodic) String() string { return patchSpec("fc", Local{Constituent: k}) }

// String returns the kernel's spec.
func (k BiasNTK) String() string { return patchSpec("fc", Local{Constituent: k}) }

// String returns the kernel's spec. A constituent that has no name in specs is
// written c=custom, which [Parse] refuses.
func (k Local) String() string { return patchSpec("local", k) }

// String returns the kernel's spec, as [Local.String] does.
func (k Conv) String() string { return patchSpec("conv", Local(k)) }

// String returns the kernel's spec.
func (k GPK) String() string { return fmt.Sprintf("gpk:depth=%d", k.Depth) }

// String returns the kernel's spec.
func (k NTK) String() string { return fmt.Sprintf("ntk:depth=%d", k.Depth) }

// String returns the kernel's spec.
func (k CGPK) String() string { return networkSpec("cgpk", k) }

// String returns the kernel's spec.
func (k CNTK) String() string { return networkSpec("cntk", CGPK(k)) }

const customConstituent = "custom"

// constituentSpec returns the value of the key c, and those of sigma and alpha.
func constituentSpec(k Kernel) (c string, l Laplace) {
	switch k := k.(type) {
	case nil:
		return "laplace", l
	case Laplace:
		return "laplace", k
	case Chordal:
		return "chordal", Laplace(k)
	case Periodic:
		return "periodic", Laplace{Sigma: k.Sigma}
	case BiasNTK:
		return "ntk", l
	}
	return customConstituent, l
}

func patchSpec(name string, k Local) string {
	c, l := constituentSpec(k.Constituent)
	return joinSpec(name, field("c", c, "laplace"), field("s", k.Filter),
		field("sigma", l.Sigma, 1), field("alpha", l.Alpha, 1), field("stride", k.Stride, 1), field("pad", k.Pad))
}

func networkSpec(name string, k CGPK) string {
	return joinSpec(name, field("depth", k.Depth), field("q", cmp.Or(k.Filter, 3)),
		field("first", k.First, 1), field("head", k.Head), field("pad", k.Pad))
}

// field returns key=v, or nothing if v is zero or a default.
func field[T comparable](key string, v T, defaults ...T) string {
	var zero T
	if v == zero || slices.Contains(defaults, v) {
		return ""
	}
	return fmt.Sprintf("%s=%v", key, v)
}

func joinSpec(name string, fields ...string) string {
	fields = slices.DeleteFunc(fields, func(f string) bool { return f == "" })
	if len(fields) == 0 {
		return name
	}
	return name + ":" + strings.Join(fields, ",")
}
