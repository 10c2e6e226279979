package tree

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/pkg/kernel"
)

const (
	// maxArity is the most arguments of a node that is known only by its values.
	maxArity = 6
	// callWork is a guess at the nanoseconds that a user's function takes for each argument.
	callWork = 50
)

// FromHierarchy returns the tree of a valid kernel, or nil if its windows overlap, or if its
// node has too many arguments and cannot be taken apart.
func FromHierarchy(k kernel.Hierarchical, zeta int) *Tree {
	q, b := k.Node.Pixels(), newBuilder()
	if k.Depth > 2 && max(k.Stride, 1) != q {
		return nil
	}
	node := b.node(k.Node, zeta)
	if node == nil {
		return nil
	}
	layer := make([]subtree, k.Pixels())
	for i := range layer {
		if layer[i] = b.pixel(i); k.Leaf != nil {
			layer[i] = b.apply(layer[i], "leaf", callWork, k.Leaf.At)
		}
	}
	for range k.Depth - 1 {
		var next []subtree
		for window := range slices.Chunk(layer, q) {
			next = append(next, node(window))
		}
		layer = next
	}
	return b.finish(layer[0], false, 1)
}

// node returns the function that applies k to subtrees, or nil if there is none.
func (b *builder) node(k kernel.MultiDotProduct, zeta int) func([]subtree) subtree {
	if p, ok := capability.Of[kernel.Product](k); ok && slices.ContainsFunc(p.Factors(), func(f kernel.DotProduct) bool { return f != nil }) {
		return b.product(p.Factors())
	}
	// A tangent is followed only in the mean, so it cannot be the argument of a further node.
	if source, ok := capability.Of[units.Source](k); ok {
		if net, err := source.Wire(zeta); err == nil && !net.Tangent && FromNet(net) != nil {
			return func(window []subtree) subtree {
				output, _ := b.wire(net, func(i int) subtree { return window[i] })
				return b.apply(output, "variance", 0, func(g float64) float64 { return net.Variance * g })
			}
		}
	}
	q := k.Pixels()
	if q == 1 {
		return func(window []subtree) subtree {
			return b.apply(window[0], "node", callWork, func(g float64) float64 { return k.At([]float64{g}) })
		}
	} else if q > maxArity {
		return nil
	}
	j := &joint{name: "node", function: k.At, work: callWork * float64(q)}
	if s, ok := capability.Of[kernel.Symmetric](k); ok {
		j.unorders = s.Symmetry() >= kernel.Exchangeable || q == 2 && s.Symmetry() == kernel.Reversible
	}
	return func(window []subtree) subtree { return b.join(j, window, nil) }
}

func (b *builder) product(factors []kernel.DotProduct) func([]subtree) subtree {
	names := make([]string, len(factors))
	for i, f := range factors {
		if names[i] = fmt.Sprint("factor ", i); i > 0 && reflect.DeepEqual(f, factors[i-1]) {
			names[i] = names[i-1]
		}
	}
	return func(window []subtree) subtree {
		var parts []subtree
		for i, f := range factors {
			if f != nil {
				parts = append(parts, b.apply(window[i], names[i], callWork, f.At))
			}
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return b.join(product, parts, nil)
	}
}
