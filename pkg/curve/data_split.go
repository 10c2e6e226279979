package curve

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/convspectra/convspectra/internal/repeats"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// groups returns the sets of examples that a split must keep together. They depend on the
// student only if it is precomputed, since the rows of X are then just numbers of examples.
func (d Data) groups(student kernel.Kernel) repeats.Groups {
	n := rowsOf(d.X)
	if d.TestX != nil {
		return repeats.None(n)
	}
	if k, ok := student.(*kernel.Precomputed); ok {
		return repeats.InGram(n, func(i, j int) float64 { return k.Eval(d.X.RawRowView(i), d.X.RawRowView(j)) })
	}
	return repeats.InRows(d.X)
}

// groupsDigest tells one grouping from another. It is empty if no example repeats.
func groupsDigest(groups repeats.Groups) string {
	if len(groups) == groups.Examples() {
		return ""
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Append(nil, groups)))
}

func shuffled(groups repeats.Groups, rng *rand.Rand) repeats.Groups {
	result := make(repeats.Groups, len(groups))
	for i, g := range rng.Perm(len(groups)) {
		result[i] = groups[g]
	}
	return result
}

// firstExamples returns the groups of the first n examples. The last group may be cut short.
func firstExamples(groups repeats.Groups, n int) (first repeats.Groups) {
	for ; n > 0 && len(groups) > 0; groups = groups[1:] {
		first = append(first, groups[0][:min(n, len(groups[0]))])
		n -= len(groups[0])
	}
	return first
}

// checkRepeats makes sure that a group can be left out of a training set of that size.
func checkRepeats(groups repeats.Groups, size int) error {
	n := groups.Examples()
	smallest := len(slices.MinFunc(groups, func(a, b []int) int { return len(a) - len(b) }))
	switch {
	case len(groups) == 1:
		return fmt.Errorf("curve: all %d examples have the same inputs, so there are no others to test on", n)
	case size > n-smallest:
		return fmt.Errorf("curve: the %d examples have only %d different inputs, and training on %d leaves none to test on: use sizes up to %d",
			n, len(groups), size, n-smallest)
	}
	return nil
}

// split returns the rows that the trial trains on, and those that it tests on.
//
// It trains on the first groups of a random order, and tests on the last. A group is passed over
// for testing if that would leave too few examples to train on, so with repeats there may be
// fewer test rows than were asked for.
func (s *subsets) split(t trial) (train, test []int) {
	order := func(groups repeats.Groups, purpose string) repeats.Groups {
		if s.InOrder {
			return slices.Clone(groups)
		}
		return shuffled(groups, t.rand(purpose))
	}
	groups := order(s.groups, "train")
	if s.TestX != nil {
		test = slices.Concat(order(repeats.None(rowsOf(s.TestX)), "test")...)
		return slices.Concat(groups...)[:t.largest()], test[len(test)-t.testPoints:]
	}
	maxTest := rowsOf(s.X) - t.largest()
	for g := len(groups) - 1; g >= 0 && len(test) < t.testPoints; g-- {
		if len(test)+len(groups[g]) <= maxTest {
			test, groups[g] = append(test, groups[g]...), nil
		}
	}
	test = test[:min(len(test), t.testPoints)]
	slices.Reverse(test)
	return slices.Concat(groups...)[:t.largest()], test
}
