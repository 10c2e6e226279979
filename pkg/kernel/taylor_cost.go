package kernel

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/convspectra/convspectra/internal/memory"
)

const (
	// maxSeriesWork bounds the multiplications of one expansion, to a minute or two.
	maxSeriesWork = 2e11
	// unitProducts is the cost of one ReLU unit, in products of series.
	unitProducts = 5
)

// checkSeriesCost refuses an expansion that would take too long or too much memory.
func checkSeriesCost(k MultiDotProduct, orders []int, work float64) error {
	if work > maxSeriesWork {
		return fmt.Errorf("kernel: a series of orders %v needs about %.0e multiplications, and the limit is %.0e; lower the orders, or set those of unwanted pixels to 0", orders, work, maxSeriesWork)
	}
	const temporaries = 12
	held := 3 * k.Pixels()
	if w, ok := k.(*wiring); ok {
		held = max(held, k.Pixels()+2*w.net.Slots)
	}
	return memory.Check(fmt.Sprintf("a series of orders %v", orders), 8*seriesTerms(orders)*float64(held+temporaries))
}

func seriesTerms(orders []int) float64 {
	terms := 1.0
	for _, order := range orders {
		terms *= float64(order) + 1
	}
	return terms
}

// productWork returns the multiplications in a product of two full series.
func productWork(orders ...int) float64 {
	work := 1.0
	for _, order := range orders {
		work *= (float64(order) + 1) * (float64(order) + 2) / 2
	}
	return work
}

// taylorWork estimates the multiplications of [Taylor], whose arguments are
// sparse enough to make some kernels far cheaper than in [Expand].
func taylorWork(k MultiDotProduct, orders []int) (work float64) {
	switch k := k.(type) {
	case *wiring:
		return k.taylorWork(orders)
	case Factorizable:
		for i, factor := range k {
			if _, known := concrete(factor, anyDim).(PowerLaw); !known {
				work += seriesProducts(factor) * productWork(orders[i])
			}
		}
		return work
	}
	return seriesProducts(k) * productWork(orders...)
}

// taylorWork follows through the layers the set of variables that each unit
// depends on, with a bit for each pixel of positive order.
func (w *wiring) taylorWork(orders []int) (work float64) {
	const overhead = 200 // the cost of the other passes over a unit's series, for each term
	var active []int
	sets := make([]uint, len(w.net.Units))
	for i, pixel := range w.net.Seen {
		if orders[pixel] > 0 {
			sets[i], active = 1<<len(active), append(active, orders[pixel])
		}
	}
	terms := seriesTerms(orders)
	for i, u := range w.net.Units {
		mixed := false
		for _, in := range u.Inputs {
			sets[i], mixed = sets[i]|sets[in.Unit], mixed || bits.OnesCount(sets[in.Unit]) > 1
		}
		if u.Response == nil {
			continue
		}
		cost := 1.0
		for bit, order := range active {
			if sets[i]>>bit&1 == 1 {
				cost *= productWork(order)
			}
		}
		if u.Response.Rectifier && !mixed && len(active) == 2 && terms == seriesTerms(active) {
			cost = min(cost, terms*float64(slices.Max(active))/2) // a function of a(x) + b(y)
		}
		work += u.Response.Products() * (cost + overhead/unitProducts*terms)
	}
	return work
}

// seriesProducts estimates the cost of expanding k, in products of full series.
func seriesProducts(k Kernel) float64 {
	sum := 0.0
	switch k := concrete(k, anyDim).(type) {
	case nil:
	case GPK:
		sum = unitProducts * float64(k.Depth)
	case NTK:
		sum = unitProducts * float64(k.Depth)
	case *wiring:
		for _, u := range k.net.Units {
			if u.Response != nil {
				sum += u.Response.Products()
			}
		}
	case widened:
		sum = seriesProducts(k.inner)
	case Factorizable:
		for _, factor := range k {
			sum += seriesProducts(factor)
		}
	case Hierarchical:
		windows := 0.0
		applyLayers(k, make([]struct{}, k.Pixels()), func([]struct{}) struct{} { windows++; return struct{}{} })
		sum = float64(k.Pixels())*seriesProducts(k.Leaf) + windows*seriesProducts(k.Node)
	default:
		sum = unitProducts
	}
	return sum
}
