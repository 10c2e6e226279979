package matrix

import "github.com/convspectra/convspectra/internal/lowered"

// tileSide returns the rows, and the columns, of a kernel's tiles: the largest power of
// two at which a tile is at most about half a minute's work. Shards must agree on it, so
// it comes from a count of operations and from nothing about the machine.
//
// Every side divides the largest, so a matrix that is cut at multiples of that has the tiles of the whole.
func tileSide(k *lowered.Kernel) (int, error) {
	const smallest, largest, maxTerms = 8, 1024, 1 << 35
	terms, err := TermsOfPair(k)
	side := largest
	for side > smallest && float64(side*side)*terms > maxTerms {
		side /= 2
	}
	return side, err
}

// TermsOfPair estimates the work of one entry, in terms of about a nanosecond each.
func TermsOfPair(k *lowered.Kernel) (float64, error) {
	// The cost of one input value in a widePlan, and in a user's Eval.
	const wideValue, scalarValue = 1.0 / 32, 128
	if k.Cyclic != nil {
		terms, err := TermsOfPair(k.Cyclic.Of)
		return terms * float64(k.Cyclic.Terms()), err
	}
	if k.Cross != nil {
		return 0, nil // The cost of a kernel.Batch is unknown, and it is fastest on large tiles.
	}
	switch wide, err := newWidePlan(k); {
	case err != nil:
		return 0, err
	case wide != nil:
		return wide.pairs() * (1 + wideValue*float64(wide.length)), nil
	}
	p, err := newPlan(k)
	switch p := p.(type) {
	case networkPlan:
		return p.Terms(), nil
	case *sumPlan:
		return p.pairs() * float64(p.down.stride*p.across.stride*p.planes), nil
	case *scalarPlan:
		return p.pairs() * scalarValue * float64(p.patchLen()), nil
	}
	return 0, err
}
