package spectrum

import (
	"context"
	"fmt"
	"slices"

	"github.com/convspectra/convspectra/internal/lowered"
	"github.com/convspectra/convspectra/internal/multi"
	"github.com/convspectra/convspectra/internal/refusal"
)

func byFactors(p problem) (method, error) {
	return method{solve: func(ctx context.Context, frequencies []multi.Index, _ float64) ([]estimate, error) {
		return fromFactors(ctx, p.Factors, p.zeta, frequencies)
	}}, nil
}

// fromFactors multiplies the eigenvalues of each pixel's kernel (Geifman et al.,
// Theorem B.2). A nil or missing factor is 1.
func fromFactors(ctx context.Context, factors []*lowered.Constituent, zeta int, frequencies []multi.Index) ([]estimate, error) {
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
	for i, f := range frequencies {
		if slices.ContainsFunc(f.Pixels, func(p int) bool { return p >= len(factors) || factors[p] == nil }) {
			products[i] = estimate{}
		}
	}
	for pixel, factor := range factors {
		if factor == nil {
			continue
		}
		own := make([]multi.Index, len(frequencies))
		for i, f := range frequencies {
			if j, active := slices.BinarySearch(f.Pixels, pixel); active {
				own[i] = multi.New([]int{0}, f.Degrees[j:j+1])
			}
		}
		s, err := newWindowSolver(factor, zeta, 1)
		if err != nil {
			return nil, err
		}
		found, err := s.solve(ctx, own, 0)
		if err != nil {
			return nil, err
		}
		for i := range products {
			products[i] = products[i].times(found[i])
		}
	}
	return products, nil
}
