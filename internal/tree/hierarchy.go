package tree

import (
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
)

const (
	// maxArity is the most arguments of a node that is known only by its values.
	maxArity = 6
	// callWork is a guess at the nanoseconds that a user's function takes for each argument.
	callWork = 50
)

// FromHierarchy returns the tree of a valid kernel, or nil if its windows overlap, or if its
// node has too many arguments and cannot be taken apart.
func FromHierarchy(k *lowered.Hierarchy) *Tree {
	q, b := k.Filter, newBuilder()
	if k.Depth > 2 && k.Stride != q {
		return nil
	}
	node := b.node(k.Node, q)
	if node == nil {
		return nil
	}
	layer := make([]subtree, k.Pixels)
	for i := range layer {
		if layer[i] = b.pixel(i); k.Leaf != nil {
			layer[i] = b.apply(layer[i], "leaf", callWork, k.Leaf)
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

// node returns the function that applies k to q subtrees, or nil if there is none.
func (b *builder) node(k *lowered.Constituent, q int) func([]subtree) subtree {
	if slices.ContainsFunc(k.Factors, func(f *lowered.Constituent) bool { return f != nil }) {
		return b.product(k.Factors)
	}
	// The measures hold only the mean of a tangent, so an NTK cannot be the argument of a further node.
	if net := k.Net; net != nil && !net.Tangent && FromNet(net) != nil {
		return func(window []subtree) subtree {
			output, _ := b.wire(net, func(i int) subtree { return window[i] })
			return b.apply(output, "variance", 0, func(g float64) float64 { return net.Variance * g })
		}
	}
	if q == 1 {
		return func(window []subtree) subtree {
			return b.apply(window[0], "node", callWork, func(g float64) float64 { return k.Dots([]float64{g}) })
		}
	} else if q > maxArity {
		return nil
	}
	j := &joint{name: "node", function: k.Dots, work: callWork * float64(q)}
	return func(window []subtree) subtree { return b.join(j, window, nil) }
}

func (b *builder) product(factors []*lowered.Constituent) func([]subtree) subtree {
	names := make([]string, len(factors))
	for i, f := range factors {
		if names[i] = fmt.Sprint("factor ", i); i > 0 && f == factors[i-1] {
			names[i] = names[i-1]
		}
	}
	return func(window []subtree) subtree {
		var parts []subtree
		for i, f := range factors {
			if f != nil {
				parts = append(parts, b.apply(window[i], names[i], callWork, f.Dot))
			}
		}
		if len(parts) == 1 {
			return parts[0]
		}
		return b.join(product, parts, nil)
	}
}
