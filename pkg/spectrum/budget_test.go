package spectrum

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/convspectra/convspectra/pkg/kernel"
)

func TestBudgetRefuses(t *testing.T) {
	deep, periodic := kernel.CNTK{Depth: 3, Filter: 2}, kernel.Conv{Constituent: kernel.Periodic{}, Filter: 2}
	for name, request := range map[string]func(context.Context) error{
		"sphere": func(ctx context.Context) error {
			_, err := Sphere(ctx, kernel.NTK{Depth: 2}, 3, []int{2})
			return err
		},
		"multisphere": func(ctx context.Context) error {
			_, err := Multisphere(ctx, deep, 3, 3, [][]int{{1}})
			return err
		},
		"torus": func(ctx context.Context) error {
			_, err := Torus(ctx, periodic, [][]int{{1, 0, 0}})
			return err
		},
		"cutoff": func(ctx context.Context) error {
			_, err := cutoffFor(ctx, kernel.CNTK{Depth: 2, Filter: 2}, 3, 2, 4)
			return err
		},
	} {
		if err := request(t.Context()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if err := request(WithBudget(t.Context(), 0)); !errors.Is(err, ErrTooCostly) || !strings.Contains(err.Error(), "`budget`") {
			t.Errorf("%s with no budget: %v", name, err)
		}
	}
}

// A request that is accepted sets to work, and so meets its deadline.
func TestBudgetAdmits(t *testing.T) {
	request := func(ctx context.Context) error {
		_, err := Multisphere(ctx, kernel.CNTK{Depth: 2}, 3, 3, [][]int{{1000}})
		return err
	}
	if err := request(t.Context()); !errors.Is(err, ErrTooCostly) || !strings.Contains(err.Error(), "the limit is 60 s") {
		t.Errorf("by default: %v", err)
	}
	ctx, cancel := context.WithTimeout(WithBudget(t.Context(), 1000*time.Hour), 50*time.Millisecond)
	defer cancel()
	if err := request(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with a large budget: %v", err)
	}
}

func TestBudgetLeavesMemoryLimited(t *testing.T) {
	k := kernel.CNTK{Depth: 2, Filter: 12}
	_, err := MultisphereModes(WithBudget(t.Context(), 1e6*time.Hour), k, k, 3, 12, 40)
	if !errors.Is(err, ErrTooCostly) || !strings.Contains(err.Error(), "memory") {
		t.Error(err)
	}
}
