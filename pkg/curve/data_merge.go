package curve

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/repeats"
)

// merged is what a forecast keeps of the repeats that it merged. It is zero if there were none.
type merged struct {
	inputs     int     // the number of different inputs
	variance   float64 // of a target about the mean of its repeats, summed over the outputs
	noiseShare float64 // the part of a label's noise that is left in such a mean
}

// mergeRepeats returns the Gram matrix of one example from each group, and the groups' mean targets.
func mergeRepeats(gram mat.Symmetric, y mat.Matrix, groups repeats.Groups) (*mat.SymDense, *mat.Dense, merged) {
	examples, outputs := y.Dims()
	m, means, firsts := merged{inputs: len(groups)}, mat.NewDense(len(groups), outputs, nil), make([]int, len(groups))
	for g, group := range groups {
		mean, share := means.RawRowView(g), 1/float64(len(group))
		for _, i := range group {
			floats.AddScaled(mean, share, mat.Row(nil, i, y))
		}
		for _, i := range group {
			distance := floats.Distance(mean, mat.Row(nil, i, y), 2)
			m.variance += distance * distance / float64(examples)
		}
		firsts[g] = group[0]
		m.noiseShare += share / float64(len(groups))
	}
	var distinct mat.SymDense
	distinct.SubsetSym(gram, firsts)
	return &distinct, means, m
}

// renumbered returns groups of the same sizes, for their examples laid out one after another.
func renumbered(groups repeats.Groups) repeats.Groups {
	result, next := make(repeats.Groups, len(groups)), 0
	for g, group := range groups {
		for range group {
			result[g], next = append(result[g], next), next+1
		}
	}
	return result
}
