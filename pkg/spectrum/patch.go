package spectrum

import (
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// A patchKernel is a multi-dot-product kernel on the pixels of one window.
type patchKernel struct {
	// solve returns the eigenvalues of distinct, canonical frequencies. It may
	// spend about spare work on improving a first answer.
	solve func(ctx context.Context, frequencies []frequency, spare float64) ([]estimate, error)
	// cost returns the work of solve's first answer. It is nil for the methods
	// whose work does not explode with the number of active pixels.
	cost     func(frequencies []frequency) float64
	symmetry symmetry
	field    []int   // the pixels that it depends on
	diagonal float64 // its value on equal inputs
}

// newMultiKernel takes k apart, and picks the method for the kernel on one window.
func newMultiKernel(k kernel.Kernel, zeta, pixels int) (*multiKernel, error) {
	if err := checkZeta(zeta); err != nil {
		return nil, err
	}
	if pixels < 1 || pixels > maxPixels {
		return nil, fmt.Errorf("spectrum: %d pixels; a multisphere has from 1 to %d", pixels, maxPixels)
	}
	m := &multiKernel{windowing: oneWindow(pixels), zeta: zeta, spare: defaultSpare, known: map[string]estimate{}}
	var err error
	switch k := k.(type) {
	case kernel.CGPK:
		err = m.setNetwork(k, false)
	case kernel.CNTK:
		err = m.setNetwork(kernel.CGPK(k), true)
	case kernel.Local:
		err = m.setPatches(k, false)
	case kernel.Conv:
		err = m.setPatches(kernel.Local(k), true)
	default:
		m.patchKernel, err = newPatchKernel(k, zeta, pixels)
	}
	return m, err
}

func oneWindow(pixels int) windowing {
	return windowing{rows: windowAxis{1, 1, 1, 1}, cols: windowAxis{pixels, pixels, 1, 1}, channels: 1}
}

// pixelShape returns s with one value for each pixel.
func pixelShape(s kernel.Shape, zeta int) (kernel.Shape, error) {
	if s.Channels > 1 && s.Channels != zeta {
		return s, fmt.Errorf("spectrum: the kernel's shape %v has %d channels, and zeta is %d", s, s.Channels, zeta)
	}
	s.Channels = 1
	return s, nil
}

func (m *multiKernel) setPatches(k kernel.Local, shared bool) (err error) {
	if k.Shape, err = pixelShape(k.Shape, m.zeta); err != nil {
		return err
	}
	constituent := k.Constituent
	if constituent == nil {
		constituent = kernel.Laplace{}
	}
	k.Constituent = nil // it is checked below, against patches with all their channels
	var geometry kernel.Kernel = k
	if shared {
		geometry = kernel.Conv(k)
	}
	if m.windowing, err = newWindowing(geometry, m.cols.side); err != nil {
		return err
	}
	m.patchKernel, err = newPatchKernel(constituent, m.zeta, m.patch())
	return err
}

func (m *multiKernel) setNetwork(k kernel.CGPK, tangent bool) (err error) {
	if k.Shape, err = pixelShape(k.Shape, m.zeta); err != nil {
		return err
	}
	resolved, err := kernel.Resolve(k, m.cols.side)
	if err != nil {
		return err
	}
	k = resolved.(kernel.CGPK)
	reach := k.First + (k.Depth-1)*(k.Filter-1)
	symmetry, wraps := asymmetric, true
	switch {
	case k.Pad == kernel.Circular || reach == 1:
		axis := func(side int) windowAxis {
			if k.Head == kernel.EqNet {
				return windowAxis{side, min(reach, side), 1, 1}
			}
			return windowAxis{side, min(reach, side), 1, side}
		}
		m.rows, m.cols, m.shared = axis(max(k.Shape.Height, 1)), axis(k.Shape.Width), k.Head == kernel.GAP
		wraps = reach > k.Shape.Width || k.Shape.Height > 1 && reach > k.Shape.Height
		k.Head, k.Shape.Width, k.Shape.Height = kernel.EqNet, m.cols.filter, min(k.Shape.Height, reach)
		if !wraps {
			symmetry = reversible
		}
	case k.Head == kernel.GAP:
		return fmt.Errorf("%w for the %v head with zero padding, which no shift leaves unchanged", ErrUnknown, k.Head)
	}

	var unit, dense kernel.Kernel = k, kernel.GPK{Depth: k.Depth}
	diagonal := 1.0
	if tangent {
		unit, dense, diagonal = kernel.CNTK(k), kernel.NTK{Depth: k.Depth}, float64(k.Depth+1)
	}
	switch pixels := m.patch(); {
	case pixels == 1 && (k.Pad == kernel.Circular || reach == 1): // Geifman et al., Lemma D.4
		m.patchKernel, err = newPatchKernel(dense, m.zeta, 1)
	case k.Depth == 2 && k.First == 1 && !wraps:
		top := mixture{zeta: m.zeta, pixels: pixels, tangent: tangent}
		m.patchKernel = patchKernel{solve: top.solve, symmetry: exchangeable, field: Degrees(0, pixels-1), diagonal: diagonal}
	default:
		call := func(field int) float64 { return 45 * float64(k.Depth) * float64(field+1) / 2 }
		// Wiring a large network takes seconds, so its cheapest integral is weighed first.
		if k.Pad == kernel.Circular || k.Head == kernel.Trace {
			job := fmt.Sprintf("integrating %d layers over a receptive field of %d pixels", k.Depth, pixels)
			least := latticeWork(pixels, latticeSizes[0]) + call(pixels)*latticeShifts*latticeSizes[0]
			if err := checkWork(least, job, "use fewer layers or pixels"); err != nil {
				return err
			}
		}
		multi, err := kernel.AsMultiDot(unit, pixels)
		if err != nil {
			return err
		}
		field := kernel.ReceptiveField(multi)
		m.patchKernel = newCubature(multi.At, m.zeta, pixels, field, call(len(field))).patchKernel(symmetry)
	}
	return err
}

// newPatchKernel is for a kernel that is applied to all the pixels at once.
func newPatchKernel(k kernel.Kernel, zeta, pixels int) (patchKernel, error) {
	if _, ok := k.(kernel.MultiDotProduct); !ok {
		var err error
		if k, err = kernel.Resolve(k, zeta*pixels); err != nil {
			return patchKernel{}, err
		}
	}
	f, work, err := dotFunction(k, zeta, pixels)
	if err != nil {
		return patchKernel{}, err
	}
	field, symmetry := Degrees(0, pixels-1), asymmetric
	if multi, ok := k.(kernel.MultiDotProduct); ok {
		field = kernel.ReceptiveField(multi)
	} else if isotropic(k) {
		symmetry = exchangeable
	}
	p := newCubature(f, zeta, pixels, field, work).patchKernel(symmetry)

	var factors []kernel.Kernel
	if product, ok := k.(kernel.Factorizable); ok {
		for _, factor := range product {
			factors = append(factors, factor)
		}
	} else if l, ok := k.(kernel.Laplace); ok && l.Alpha == 2 {
		factors = slices.Repeat([]kernel.Kernel{k}, pixels)
	} else if _, multi := k.(kernel.MultiDotProduct); pixels == 1 && !multi {
		factors = []kernel.Kernel{k}
	}
	if factors != nil {
		p.cost = nil
		p.solve = func(ctx context.Context, frequencies []frequency, _ float64) ([]estimate, error) {
			return fromFactors(ctx, factors, zeta, frequencies)
		}
	}
	return p, nil
}

// fromFactors multiplies the eigenvalues of each pixel's kernel (Geifman et al.,
// Theorem B.2). A nil or missing factor is 1.
func fromFactors(ctx context.Context, factors []kernel.Kernel, zeta int, frequencies []frequency) ([]estimate, error) {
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
