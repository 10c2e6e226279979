package spectrum

import (
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/capability"
	"github.com/convspectra/convspectra/internal/refusal"
	"github.com/convspectra/convspectra/internal/tree"
	"github.com/convspectra/convspectra/internal/window"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A solveFunc returns the eigenvalues of distinct, canonical frequencies. It may
// spend about spare work on improving a first answer.
type solveFunc func(ctx context.Context, frequencies []frequency, spare float64) ([]estimate, error)

// A windowSolver finds the eigenvalues of a kernel on the pixels of one window.
type windowSolver struct {
	solve solveFunc
	// cost returns the work of solve's first answer. It is nil for the methods
	// whose work does not explode with the number of active pixels.
	cost     func(frequencies []frequency) float64
	field    []int           // the pixels that it depends on, increasing
	symmetry kernel.Symmetry // among those
	diagonal float64         // its value on equal inputs

	tree  *tree.Tree // if the kernel is one
	rough solveFunc  // for a tree of several pixels, a quick method for whole spectra
}

// newMultiKernel takes k apart, and picks the method for the kernel on one window.
func newMultiKernel(ctx context.Context, k kernel.Kernel, zeta, pixels int) (*multiKernel, error) {
	if err := checkZeta(zeta); err != nil {
		return nil, err
	}
	if pixels < 1 || pixels > maxPixels {
		return nil, fmt.Errorf("spectrum: %d pixels; a multisphere has from 1 to %d", pixels, maxPixels)
	}
	// Windows are laid out with the kernel's own channels, of which one stands for zeta.
	channels := 1
	if shaped, ok := capability.Of[kernel.Shaped](k); ok {
		shape := shaped.InputShape()
		if channels = max(shape.Channels, 1); channels > 1 && channels != zeta {
			return nil, fmt.Errorf("spectrum: the kernel's shape %v has %d channels, and zeta is %d", shape, channels, zeta)
		}
	}
	if _, ok := capability.Of[kernel.Windowed](k); !ok {
		return newWholeKernel(k, zeta, pixels)
	}
	grid, constituent, err := windowsOf(k, pixels*channels)
	if err != nil {
		return nil, err
	}
	grid.Channels = 1
	m := &multiKernel{Grid: grid, zeta: zeta, spare: defaultSpare, known: map[string]estimate{}}
	_, deep := capability.Of[kernel.ArcCosine](k)
	if net, ok := capability.Of[kernel.ArcCosine](constituent); deep && ok && net.Architecture().Reach > 0 {
		m.windowSolver, err = newPresetSolver(ctx, net, zeta, m.Size())
	} else {
		m.windowSolver, err = newWindowSolver(constituent, zeta, m.Size())
	}
	return m, err
}

// newWholeKernel is for a kernel that is applied to all the pixels at once.
func newWholeKernel(k kernel.Kernel, zeta, pixels int) (*multiKernel, error) {
	if err := checkZeta(zeta); err != nil {
		return nil, err
	}
	grid := newGrid(kernel.Windows{Input: kernel.Shape{Width: pixels, Channels: 1}, Patch: kernel.Shape{Width: pixels}, Stride: pixels})
	s, err := newWindowSolver(k, zeta, pixels)
	return &multiKernel{grid, s, zeta, defaultSpare, map[string]estimate{}}, err
}

// windowsOf returns the windows of k on inputs of dim values, and its constituent.
func windowsOf(k kernel.Kernel, dim int) (window.Grid, kernel.Kernel, error) {
	w, err := kernel.WindowsOf(k, dim)
	if err != nil {
		return window.Grid{}, nil, err
	}
	g := newGrid(w)
	if _, ok := g.Shifts(); g.Pooled && !ok {
		return g, nil, fmt.Errorf("%w for a convolutional kernel whose patches overlap but do not go evenly round the input: "+
			"use circular padding and a stride that divides the side; %s", ErrUnknown, useForecast)
	}
	return g, w.Constituent, nil
}

func newGrid(w kernel.Windows) window.Grid {
	return window.Grid{
		Rows:     window.NewAxis(w.Input.Height, w.Patch.Height, w.Stride, window.Padding(w.Pad)),
		Cols:     window.NewAxis(w.Input.Width, w.Patch.Width, w.Stride, window.Padding(w.Pad)),
		Channels: w.Input.Channels,
		Pooled:   w.Pooled,
	}
}

func newWindowSolver(k kernel.Kernel, zeta, pixels int) (_ windowSolver, err error) {
	if _, ok := capability.Of[kernel.OneFrequency](k); ok {
		return newPatternSolver(k, zeta, pixels)
	}
	field, symmetry := Degrees(0, pixels-1), symmetryOf(k)
	multi, pixelwise := k.(kernel.MultiDotProduct)
	net, err := wiringOf(k, zeta, pixels)
	if err != nil {
		return windowSolver{}, err
	} else if net != nil && !pixelwise && net.Pixels == pixels {
		n := newNetwork(net, zeta)
		return n.solver(n.symmetry(), net.Work()).withTree(tree.FromNet(net), zeta, n.allowing), nil
	}
	if !pixelwise {
		k, err = kernel.Resolve(k, zeta*pixels)
	} else if _, err = kernel.AsMultiDot(k, pixels); err == nil {
		if field = kernel.ReceptiveField(multi); multi.Pixels() < pixels {
			symmetry = kernel.Asymmetric
		}
	}
	if err != nil {
		return windowSolver{}, err
	}
	f, work, err := dotFunction(k, zeta, pixels)
	if err != nil {
		return windowSolver{}, err
	}
	s := newCubature(f, zeta, pixels, field, work).windowSolver(symmetry)
	if net != nil {
		n := newNetwork(net, zeta)
		s.solve = n.allowing(s.solve)
		s = s.withTree(tree.FromNet(net), zeta, n.allowing)
	} else if factors := factorsOf(k, pixels); factors != nil {
		s.cost = nil
		s.solve = func(ctx context.Context, frequencies []frequency, _ float64) ([]estimate, error) {
			return fromFactors(ctx, factors, zeta, frequencies)
		}
	} else if l, ok := laplaceOf(k); ok && l.isMixture() && !pixelwise {
		s.cost = nil
		s.solve = func(ctx context.Context, frequencies []frequency, _ float64) ([]estimate, error) {
			return l.fromGaussians(ctx, zeta, pixels, frequencies)
		}
	}
	return s.withHierarchy(k, zeta), nil
}

// factorsOf returns a kernel for each pixel, if k is known to be their product.
func factorsOf(k kernel.Kernel, pixels int) (factors []kernel.Kernel) {
	if product, ok := capability.Of[kernel.Product](k); ok {
		for _, factor := range product.Factors() {
			if _, own := capability.Of[kernel.DotProduct](factor); !own && factor != nil {
				factor = kernel.DotFunc(factor.At) // a product calls At, whatever a wrapper's Eval does
			}
			factors = append(factors, factor)
		}
		return factors
	}
	if _, pixelwise := k.(kernel.MultiDotProduct); pixels == 1 && !pixelwise {
		return []kernel.Kernel{k}
	}
	return nil
}

// fromFactors multiplies the eigenvalues of each pixel's kernel (Geifman et al.,
// Theorem B.2). A nil or missing factor is 1.
func fromFactors(ctx context.Context, factors []kernel.Kernel, zeta int, frequencies []frequency) ([]estimate, error) {
	// A pixel's eigenvalues take some milliseconds, at the least.
	var work float64
	for _, factor := range factors {
		if factor != nil {
			work += 2e6 + 100*float64(len(frequencies))
		}
	}
	job := fmt.Sprintf("multiplying %d factors for %d multi-indices", len(factors), len(frequencies))
	if err := refusal.CheckWork(ctx, work, job, "ask for fewer, or leave factors nil"); err != nil {
		return nil, err
	}
	products := slices.Repeat([]estimate{{value: 1}}, len(frequencies))
	degrees := make([]int, len(frequencies))
	for i, f := range frequencies {
		if slices.ContainsFunc(f.support, func(p int) bool { return p >= len(factors) || factors[p] == nil }) {
			products[i] = estimate{}
		}
	}
	for pixel, factor := range factors {
		if factor == nil {
			continue
		}
		for i, f := range frequencies {
			degrees[i] = 0
			if j, active := slices.BinarySearch(f.support, pixel); active {
				degrees[i] = f.degrees[j]
			}
		}
		found, err := onSphere(ctx, factor, zeta, degrees)
		if err != nil {
			return nil, err
		}
		for i := range products {
			products[i] = products[i].times(found[i])
		}
	}
	return products, nil
}
