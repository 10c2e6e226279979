package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Factorizable is the multi-dot-product kernel ∏ k[i].At(t_i), with one factor
// for each pixel. A nil factor is 1: its pixel is outside the receptive field.
type Factorizable []DotProduct

// Pixels returns len(k).
func (k Factorizable) Pixels() int { return len(k) }

// Eval returns the kernel at the cosines between the pixels of x and y.
func (k Factorizable) Eval(x, y []float64) float64 { return evalPixels(k, x, y) }

func (k Factorizable) check(dim int) error {
	for _, factor := range k {
		if err := checkPart(factor); err != nil {
			return err
		}
	}
	return checkPixels(len(k), dim)
}

// checkPart validates a component of a kernel, which may be nil.
func checkPart(part Kernel) (err error) {
	if part != nil {
		_, err = resolve(part, anyDim)
	}
	return err
}

// At returns the product of the factors.
func (k Factorizable) At(t []float64) float64 {
	mustHavePixels(t, len(k))
	product := 1.0
	for i, factor := range k {
		if factor != nil {
			product *= factor.At(t[i])
		}
	}
	return product
}

// Hierarchical is a multi-dot-product kernel that is built in layers (Geifman et
// al., Definition C.2). The first layer applies Leaf to each pixel. Each later
// one applies Node to windows of q = Node.Pixels() consecutive values of the
// layer below, and the last has a single window.
//
// With Stride 1 the windows slide and the kernel has (Depth−1)(q−1)+1 pixels.
// With Stride q they are disjoint, and it is a tree with q^(Depth−1) leaves.
//
// Node is called with the values of the layer below, which need not lie in [−1, 1].
type Hierarchical struct {
	Depth  int        // layers, counting the leaves
	Stride int        // from 1 (the default) to q
	Leaf   DotProduct // nil is the dot product itself
	Node   MultiDotProduct
}

// size returns the number of pixels, or an error if a field of k is out of range.
func (k Hierarchical) size() (int, error) {
	if k.Node == nil {
		return 0, errors.New("a hierarchical kernel needs a Node")
	}
	if err := checkRange("depth", k.Depth, maxDepth); err != nil {
		return 0, err
	}
	q, pixels := k.Node.Pixels(), 1
	if k.stride() < 1 || k.stride() > q {
		return 0, fmt.Errorf("stride %d is not between 1 and the filter size %d", k.stride(), q)
	}
	for range k.Depth - 1 {
		if pixels-1 > (maxPixels-q)/k.stride() {
			return 0, fmt.Errorf("depth %d, filter %d and stride %d need more than %d pixels", k.Depth, q, k.stride(), maxPixels)
		}
		pixels = (pixels-1)*k.stride() + q
	}
	return pixels, nil
}

func (k Hierarchical) check(dim int) error {
	if err := cmp.Or(checkPart(k.Leaf), checkPart(k.Node)); err != nil {
		return err
	}
	pixels, err := k.size()
	return cmp.Or(err, checkPixels(pixels, dim))
}

func (k Hierarchical) stride() int { return cmp.Or(k.Stride, 1) }

// Pixels returns the number of leaves. It panics if the fields are out of range,
// which [AsMultiDot] reports as an error.
func (k Hierarchical) Pixels() int {
	pixels, err := k.size()
	if err != nil {
		panic(fmt.Errorf("kernel: %w", err))
	}
	return pixels
}

// Eval returns the kernel at the cosines between the pixels of x and y.
func (k Hierarchical) Eval(x, y []float64) float64 { return evalPixels(k, x, y) }

var layerBuffers = sync.Pool{New: func() any { return new([]float64) }}

// At returns the value of the last layer.
func (k Hierarchical) At(t []float64) float64 {
	mustHavePixels(t, k.Pixels())
	buf := layerBuffers.Get().(*[]float64)
	defer layerBuffers.Put(buf)
	*buf = append((*buf)[:0], t...)
	if k.Leaf != nil {
		for i := range t {
			(*buf)[i] = k.Leaf.At(t[i])
		}
	}
	return applyLayers(k, *buf, k.Node.At)
}

// applyLayers overwrites the leaves' values with each layer's in turn.
func applyLayers[T any](k Hierarchical, values []T, node func([]T) T) T {
	q, stride := k.Node.Pixels(), k.stride()
	for range k.Depth - 1 {
		windows := (len(values)-q)/stride + 1
		for i := range windows {
			values[i] = node(values[i*stride : i*stride+q])
		}
		values = values[:windows]
	}
	return values[0]
}

// Paths returns for each pixel the number of paths that lead from it through the
// layers of k to the output. For an EqNet or a stride-1 [Hierarchical] kernel of
// depth L and filter size q, these are the coefficients of (1 + x + … + x^(q−1))^(L−1),
// folded if the receptive field wraps around. A kernel without layers has one
// path from each pixel in its receptive field.
//
// The counts grow exponentially with depth. They are exact up to 2⁵³.
func Paths(k MultiDotProduct) []float64 {
	switch k := concrete(k, anyDim).(type) {
	case *wiring:
		return k.net.Paths()
	case Hierarchical:
		return k.paths()
	case widened:
		return append(Paths(k.inner), make([]float64, k.pixels-k.inner.Pixels())...)
	}
	counts := slices.Repeat([]float64{1}, k.Pixels())
	if product, ok := concrete(k, anyDim).(Factorizable); ok {
		for i, factor := range product {
			if factor == nil {
				counts[i] = 0
			}
		}
	}
	return counts
}

func (k Hierarchical) paths() []float64 {
	counts := append(make([]float64, 0, k.Pixels()), 1)
	node := Paths(k.Node)
	for range k.Depth - 1 {
		below := make([]float64, (len(counts)-1)*k.stride()+len(node))
		for i, count := range counts {
			for r, ways := range node {
				if ways > 0 {
					below[i*k.stride()+r] += count * ways
				}
			}
		}
		counts = below
	}
	return counts
}
