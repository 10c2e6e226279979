package kernel

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"

	"github.com/convspectra/convspectra/internal/hermite"
	"github.com/convspectra/convspectra/pkg/layer"
)

// Name returns the text that identifies a resolved kernel in stored results: its spec, followed by any parameters
// that a spec leaves out, such as the shape.
//
// A kernel from another package needs a String method that names all its
// parameters. A bare function has no name, and nor has a kernel that holds one, such as a
// network with a [layer.Func].
func Name(k Kernel) (string, error) {
	// Stored files depend on every character of these names.
	if n, ok := declared[named](k); ok {
		return n.name()
	}
	if finite, ok := declared[finiteNetwork](k); ok {
		if _, err := finite.Limit().name(); err != nil {
			return "", err
		}
	}
	s, ok := k.(fmt.Stringer)
	switch {
	case !ok:
		return "", fmt.Errorf("kernel: a store cannot tell one %T from another: use a kernel whose String method names all its parameters", k)
	case builtIn(reflect.TypeOf(k)):
		return s.String(), nil
	}
	// The type's name distinguishes a wrapper from the kernel whose String it inherits.
	return fmt.Sprintf("%T %s", k, s), nil
}

// A named kernel supplies its own [Name], because it has no spec or its spec is incomplete.
type named interface {
	name() (string, error)
}

// A finiteNetwork is a network of finite width, whose kernel tends to a [Network] as the width grows. It has a
// name only if that limit has one.
type finiteNetwork interface {
	Limit() Network
}

func (k Local) name() (string, error) { return patchName(k, k) }
func (k Conv) name() (string, error)  { return patchName(k, Local(k)) }
func (k CGPK) name() (string, error)  { return fmt.Sprintf("%v on %v", k, k.Shape), nil }
func (k CNTK) name() (string, error)  { return fmt.Sprintf("%v on %v", k, k.Shape), nil }
func (Step) name() (string, error)    { return "step", nil }

// name refuses an activation that is a bare function, and appends a fingerprint for each activation of the user's
// own type. The fingerprint distinguishes it from a built-in one with the same String, and changes if the function
// is edited while its String is not.
func (k Network) name() (string, error) {
	g, err := k.graph()
	if err != nil {
		return "", fmt.Errorf("kernel: %w", err)
	}
	name := fmt.Sprintf("%v on %v", k, k.Shape)
	for _, node := range g.Nodes {
		for _, s := range node.Steps {
			switch f := s.F.Func; {
			case reflect.TypeOf(f) == reflect.TypeOf(layer.Func("", nil, nil)):
				return "", fmt.Errorf("kernel: a store cannot tell the layer.Func %q from another function of that name: "+
					"use an activation type of your own, whose String method names all its parameters", f)
			case f != nil && !hasSpec(f):
				name += " " + hermite.Fingerprint(f)
			}
		}
	}
	return name, nil
}

// hasSpec reports whether f is the built-in activation that its String names.
func hasSpec(f layer.Activation) bool {
	parsed, err := layer.Parse(f.String())
	return err == nil && len(parsed) == 1 && reflect.DeepEqual(parsed[0], f)
}

func patchName(k Kernel, patches Local) (string, error) {
	name := fmt.Sprintf("%v on %v", k, patches.Shape)
	if c, _ := constituentSpec(patches.Constituent); c != customConstituent {
		return name, nil
	}
	inner, err := Name(patches.Constituent)
	return name + " of " + inner, err
}

func (k PowerLaw) name() (string, error) {
	return fmt.Sprintf("powerlaw:constant=%v,nu=%v", k.Constant, k.Nu), nil
}

func (k Fourier) name() (string, error) {
	if k.values == nil {
		return k.String(), nil
	}
	return fmt.Sprintf("%v %x", k, digest(k.values)), nil
}

func (k polynomial) name() (string, error) {
	var values []float64
	for _, b := range k.b.All {
		values = append(values, b)
	}
	return fmt.Sprintf("polynomial%v %x", k.b.Orders(), digest(values)), nil
}

func digest(values []float64) []byte {
	hash := sha256.New()
	for _, v := range values {
		_, _ = fmt.Fprintln(hash, v) // a hash does not fail
	}
	return hash.Sum(nil)
}

func (k Factorizable) name() (string, error) { return composite("factorizable", k...) }

func (k Hierarchical) name() (string, error) {
	return composite[Kernel](fmt.Sprintf("hierarchical:depth=%d,stride=%d", k.Depth, k.stride()), k.Leaf, k.Node)
}

func (k widened) name() (string, error) {
	return composite(fmt.Sprintf("widened:pixels=%d", k.pixels), k.inner)
}

func (w *wiring) name() (string, error) { return composite(w.form, w.source) }

// composite names a kernel that is made of parts, any of which may be nil.
func composite[K Kernel](head string, parts ...K) (string, error) {
	names := make([]string, len(parts))
	for i, part := range parts {
		if Kernel(part) == nil {
			continue
		}
		name, err := Name(part)
		if err != nil {
			return "", err
		}
		names[i] = fmt.Sprintf("%q", name)
	}
	return head + "(" + strings.Join(names, ",") + ")", nil
}
