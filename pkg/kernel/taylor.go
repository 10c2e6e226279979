package kernel

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/convspectra/convspectra/internal/units"
	"github.com/convspectra/convspectra/pkg/series"
)

// ErrNoSeries reports a kernel that has no power series at the point asked for,
// or that is known only by its values, as a user's function is.
var ErrNoSeries = errors.New("kernel: no power series")

// Taylor returns the coefficients b_n of k(t) = Σ b_n tⁿ for n_i ≤ orders[i], with
// one order for each pixel. It takes the kernels that [Expand] does.
//
// For the ReLU kernels no terms cancel: each coefficient has a relative error
// below 1e-12 up to order 1000, and zeros are exact. Nor do they in a [Network] of rectifiers,
// erf and gelu. Any other activation but sin enters by its Hermite series, and leaves an
// absolute error of about 1e-12 of the kernel a layer. Where that series has not converged,
// as at a kink, orders that would feel its end are refused with [ErrNoSeries].
//
// The time grows as ∏ orders[i]², so give the order 0 to pixels that are not
// wanted. Two pixels that meet only in a ReLU network's last layer, as any two do at
// depth 2, take cubic time: about a second at order 1000. A request that would
// take more than a minute or two is refused. Any other runs to its end: Taylor
// takes no context, and cannot be cancelled.
func Taylor(k Kernel, orders ...int) (b series.Series, err error) {
	defer catchSeries(&err)
	if len(orders) == 0 || slices.Min(orders) < 0 {
		return b, fmt.Errorf("kernel: Taylor needs a nonnegative order for each pixel, not %v", orders)
	}
	m, err := AsMultiDot(k, len(orders))
	if err != nil {
		return b, err
	}
	if err := checkSeriesCost(m, orders, taylorWork(m, orders)); err != nil {
		return b, err
	}
	if factors, ok := m.(Factorizable); ok {
		return factors.taylor(orders)
	}
	return expandFinite(m, series.Variables(orders...), orders)
}

// taylor expands each factor by itself.
func (k Factorizable) taylor(orders []int) (b series.Series, err error) {
	factors := make([]series.Series, len(k))
	for i, factor := range k {
		if law, ok := concrete(factor, anyDim).(PowerLaw); ok {
			factors[i] = law.taylor(orders[i])
		} else if factors[i], err = expandFinite(k[i:i+1], series.Variables(orders[i]), orders[i:i+1]); err != nil {
			return b, err
		}
	}
	return series.FromFunc(func(n []int) float64 {
		product := 1.0
		for i, factor := range factors {
			product *= factor.At(n[i])
		}
		return product
	}, orders...), nil
}

// Expand returns the power series of k(t[0], t[1], …), given the dot product of
// each pixel as a polynomial in common variables. The result has their orders.
//
// The kernel is any that [AsMultiDot] takes, unless a user's function is part of
// it. A [PowerLaw] is expanded only about t = 0.
//
// The ReLU and Laplace kernels have branch points at t = ±1, but are series in s
// there, with t = ±(1 − 2s²); the odd powers of s decide how fast the eigenvalues
// decay. Expand takes such arguments in one variable:
//
//	Expand(NTK{Depth: 3}, series.New(1, 0, -2).Truncate(50))
//
// Where no series exists, the error wraps [ErrNoSeries]. Expand has the limit on
// time of [Taylor], and likewise cannot be cancelled.
func Expand(k Kernel, t ...series.Series) (b series.Series, err error) {
	defer catchSeries(&err)
	if len(t) == 0 {
		return b, errors.New("kernel: Expand needs a series for each pixel")
	}
	m, err := AsMultiDot(k, len(t))
	if err != nil {
		return b, err
	}
	orders := t[0].Orders()
	for _, s := range t {
		if len(orders) == 0 || !slices.Equal(s.Orders(), orders) {
			return b, fmt.Errorf("kernel: Expand needs series of the same orders, not %v and %v", orders, s.Orders())
		}
	}
	// Each layer's arc cosine at a branch point ±1 ∓ c·s^2m is wrong in its last m
	// coefficients. Those errors never move to lower orders, so m spare terms
	// absorb them all.
	working := slices.Clone(orders)
	if len(orders) == 1 && slices.ContainsFunc(t, func(s series.Series) bool { return math.Abs(s.At(0)) == 1 }) {
		working[0] = 2*orders[0] + 2
	}
	if err := checkSeriesCost(m, working, seriesProducts(m)*productWork(working...)); err != nil {
		return b, err
	}
	args := make([]series.Series, len(t))
	for i := range t {
		args[i] = t[i].Truncate(working...)
	}
	return expandFinite(m, args, orders)
}

func expandFinite(k MultiDotProduct, t []series.Series, orders []int) (series.Series, error) {
	b, err := expand(k, t)
	if err != nil {
		return series.Series{}, err
	}
	b = b.Truncate(orders...)
	for n, c := range b.All {
		if math.IsNaN(c) || math.IsInf(c, 0) {
			return series.Series{}, fmt.Errorf("%w in float64: coefficient %v is %v", ErrNoSeries, n, c)
		}
	}
	return b, nil
}

// catchSeries turns a panic of package series into an error.
func catchSeries(err *error) {
	switch r := recover().(type) {
	case nil:
	case series.Error:
		*err = fmt.Errorf("%w: %w", ErrNoSeries, r)
	default:
		panic(r)
	}
}

func expand(k MultiDotProduct, t []series.Series) (series.Series, error) {
	switch k := concrete(k, anyDim).(type) {
	case *wiring:
		return k.net.Expand(t), nil
	case polynomial:
		return k.b.Compose(t...), nil
	case widened:
		return expand(k.inner, t[:k.inner.Pixels()])
	case Factorizable:
		product := t[0].Pow(0)
		for i, factor := range k {
			if factor != nil {
				s, err := expandDot(factor, t[i])
				if err != nil {
					return s, err
				}
				product = product.Mul(s)
			}
		}
		return product, nil
	case Hierarchical:
		return k.expand(slices.Clone(t))
	}
	return series.Series{}, fmt.Errorf("%w for a kernel that is known only by its values", ErrNoSeries)
}

func (k Hierarchical) expand(values []series.Series) (top series.Series, err error) {
	for i := 0; i < len(values) && k.Leaf != nil; i++ {
		if values[i], err = expandDot(k.Leaf, values[i]); err != nil {
			return top, err
		}
	}
	top = applyLayers(k, values, func(window []series.Series) (s series.Series) {
		if err == nil {
			s, err = expand(k.Node, window)
		}
		return s
	})
	return top, err
}

func expandDot(k DotProduct, t series.Series) (series.Series, error) {
	switch k := concrete(k, anyDim).(type) {
	case GPK:
		return units.ExpandChain(t, k.Depth, false), nil
	case NTK:
		return units.ExpandChain(t, k.Depth, true), nil
	case Step:
		return units.ReLU.Slope(t), nil
	case Laplace:
		k, err := k.resolve()
		return t.Scale(-2).AddConst(2).Pow(k.Alpha / 2).Scale(-math.Pow(k.Sigma, -k.Alpha)).Exp(), err
	case PowerLaw:
		if c := units.Constant(t); c != 0 {
			return series.Series{}, fmt.Errorf("%w of a power law about %v, only about 0", ErrNoSeries, c)
		}
		return k.taylor(totalOrder(t)).Compose(t), nil
	}
	return series.Series{}, fmt.Errorf("%w for a kernel that is known only by its values", ErrNoSeries)
}

// totalOrder returns the sum of the orders of the variables that t depends on.
// If t has no constant term, its higher powers vanish.
func totalOrder(t series.Series) int {
	orders := t.Orders()
	used := make([]bool, len(orders))
	for n, b := range t.All {
		for i := range n {
			used[i] = used[i] || b != 0 && n[i] > 0
		}
	}
	degree := 0
	for i, order := range orders {
		if used[i] {
			degree += order
		}
	}
	return degree
}

func (k PowerLaw) taylor(order int) series.Series {
	return series.FromFunc(func(n []int) float64 {
		if n[0] == 0 {
			return k.Constant
		}
		return math.Pow(float64(n[0]), -k.Nu)
	}, order)
}
