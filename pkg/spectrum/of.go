package spectrum

import (
	"context"
	"errors"
	"fmt"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// Of returns the eigenvalues of k at the indices, for the uniform probability measure on a domain: a
// [dataset.Sphere], a [dataset.Multisphere] or [dataset.Hypercube], or a [dataset.Torus] or [dataset.Cube], which hold the same
// points. Indices share their work, so ask for all at once.
//
// [Sphere], [Multisphere] and [Torus] say which kernels each domain takes, and what the
// eigenfunctions are. They take their frequencies as numbers.
func Of(ctx context.Context, k kernel.Kernel, domain dataset.Sampler, indices ...Index) ([]Eigenvalue, error) {
	zeta, pixels, err := layoutOf(domain)
	if err != nil {
		return nil, err
	}
	entries := make([][]int, len(indices))
	for i, index := range indices {
		if entries[i], err = index.parse(pixels); err != nil {
			return nil, err
		}
	}
	switch domain.(type) {
	case dataset.Sphere:
		return onSpheres(ctx, k, zeta, 0, entries)
	case dataset.Multisphere:
		return Multisphere(ctx, k, zeta, pixels, entries)
	}
	return onTorus(ctx, k, pixels, entries)
}

// layoutOf returns the dimension and the number of a domain's spheres. The torus has zeta = 0, and a pixel for each coordinate.
func layoutOf(domain dataset.Sampler) (zeta, pixels int, err error) {
	switch d := domain.(type) {
	case nil:
		return 0, 0, errors.New("spectrum: there is no domain")
	case dataset.Torus, dataset.Cube:
		return 0, d.Dims(), nil
	case dataset.Sphere:
		return d.Dim, 1, checkZeta(d.Dim)
	case dataset.Multisphere:
		return d.Zeta, d.Pixels, checkChannels(d.Zeta, d.Pixels)
	}
	return 0, 0, fmt.Errorf("%w on the domain %v", ErrUnknown, domain)
}
