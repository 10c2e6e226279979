package dataset

import (
	"errors"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// KernelOn is [kernel.Resolve] for the points of a domain. The pixels of a multisphere become the
// kernel's, as in [kernel.OnPixels], and a [kernel.Product] is given variance 1 on this package's domains.
func KernelOn(k kernel.Kernel, domain Sampler) (_ kernel.Kernel, err error) {
	if domain == nil {
		return nil, errors.New("dataset: there is no domain")
	}
	if d, ok := domain.(Multisphere); ok && d.Dims() > 0 {
		k, err = kernel.OnPixels(k, d.Pixels, d.Zeta)
	} else {
		k, err = kernel.Resolve(k, domain.Dims())
	}
	if p, ok := k.(*kernel.Product); ok && err == nil {
		k = *p
	}
	product, ok := k.(kernel.Product)
	if !ok || err != nil {
		return k, err
	}
	switch d := domain.(type) {
	case Cube, Torus:
		return product.Standardized(d.Dims(), cubeMoment)
	case Sphere:
		return product.Standardized(d.Dims(), sphereMoment(d.Dim))
	case Multisphere:
		return product.Standardized(d.Dims(), sphereMoment(d.Zeta))
	}
	return k, nil
}

// cubeMoment returns the mean, on the unit cube, of the product of some coordinates.
// They are sorted, and each occurs once or twice.
func cubeMoment(coordinates []int) float64 {
	mean := 1.0
	for i, c := range coordinates {
		if i > 0 && c == coordinates[i-1] {
			mean *= 2.0 / 3 // E[x²] = 1/3 replaces the factor E[x] = 1/2
		} else {
			mean /= 2
		}
	}
	return mean
}

// sphereMoment is cubeMoment for unit pixels of zeta values. The mean of l squares in one pixel is
// 1/(ζ(ζ+2)⋯(ζ+2l−2)), and a coordinate that comes once makes the mean 0.
func sphereMoment(zeta int) func([]int) float64 {
	return func(coordinates []int) float64 {
		mean, squares := 1.0, map[int]int{}
		for i := 0; i < len(coordinates); i += 2 {
			if i+1 == len(coordinates) || coordinates[i] != coordinates[i+1] {
				return 0
			}
			pixel := coordinates[i] / zeta
			mean /= float64(zeta + 2*squares[pixel])
			squares[pixel]++
		}
		return mean
	}
}
