package regress

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/repeats"
)

// mergeRepeats replaces each set of m points that the kernel cannot tell apart by one point, whose
// features and targets are √m times their means. That changes no fit, and leaving the one point
// out leaves them all out. scatter is the rest of their squared residuals, for each set and output: the
// sum of the targets' squared deviations from those means.
func mergeRepeats(gram mat.Symmetric, y mat.Matrix) (_ mat.Symmetric, _ mat.Matrix, sets repeats.Groups, scatter *mat.Dense) {
	points, outputs := y.Dims()
	sets = repeats.InGram(points, gram.At)
	scatter = mat.NewDense(len(sets), outputs, nil)
	if len(sets) == points {
		return gram, y, sets, scatter
	}
	merged, targets := mat.NewSymDense(len(sets), nil), mat.NewDense(len(sets), outputs, nil)
	for a, set := range sets {
		for b := a; b < len(sets); b++ {
			var sum float64
			for _, i := range set {
				for _, j := range sets[b] {
					sum += gram.At(i, j)
				}
			}
			merged.SetSym(a, b, sum/math.Sqrt(float64(len(set))*float64(len(sets[b]))))
		}
		for j := range outputs {
			var mean float64
			for _, i := range set {
				mean += y.At(i, j) / float64(len(set))
			}
			for _, i := range set {
				scatter.RawRowView(a)[j] += (y.At(i, j) - mean) * (y.At(i, j) - mean)
			}
			targets.Set(a, j, mean*math.Sqrt(float64(len(set))))
		}
	}
	return merged, targets, sets, scatter
}

// A ridgePath gives the leave-one-out residuals under every ridge. With A = (K + sI)⁻¹, the residual of
// point i is (A·y)ᵢ/Aᵢᵢ, so nothing is refitted. With K = V·D·Vᵀ on its
// range and N = I − V·Vᵀ the projector on its null space,
//
//	(K + sI)⁻¹ = V·(D + sI)⁻¹·Vᵀ + N/s.
type ridgePath struct {
	linalg.Range
	projected    *mat.Dense // Vᵀ·y
	null         *mat.Dense // N·y
	nullDiagonal []float64  // Nᵢᵢ, exactly 0 for a point independent of the rest
}

func newRidgePath(r linalg.Range, y mat.Matrix) ridgePath {
	points, _ := y.Dims()
	p := ridgePath{Range: r, null: mat.DenseCopyOf(y), nullDiagonal: make([]float64, points)}
	if r.Vectors == nil {
		floats.AddConst(1, p.nullDiagonal)
		return p
	}
	p.projected = linalg.Product(r.Vectors.T(), y)
	linalg.Mul(p.null, -1, r.Vectors, p.projected, 1)
	for i := range points {
		v := r.Vectors.RawRowView(i)
		if outside := 1 - floats.Dot(v, v); outside > 1e-10 {
			p.nullDiagonal[i] = outside
		}
	}
	return p
}

// residuals yields the residuals of each output, with a row for each point and a column for each
// shift s = Pλ. A shift of 0 gives the limit s → 0.
func (p ridgePath) residuals(shifts []float64) iter.Seq2[int, *mat.Dense] {
	points, outputs := p.null.Dims()
	// inverseTimes returns V·(D + sI)⁻¹·c for each shift, or the like with another matrix for V.
	inverseTimes := func(v mat.Matrix, c func(k int) float64) *mat.Dense {
		if p.Vectors == nil {
			return mat.NewDense(points, len(shifts), nil)
		}
		scaled := mat.NewDense(len(p.Values), len(shifts), nil)
		scaled.Apply(func(k, s int, _ float64) float64 { return c(k) / (p.Values[k] + shifts[s]) }, scaled)
		return linalg.Product(v, scaled)
	}
	var squares mat.Dense
	if p.Vectors != nil {
		squares.MulElem(p.Vectors, p.Vectors)
	}
	diagonal := inverseTimes(&squares, func(int) float64 { return 1 })
	return func(yield func(int, *mat.Dense) bool) {
		for j := range outputs {
			residuals := inverseTimes(p.Vectors, func(k int) float64 { return p.projected.At(k, j) })
			residuals.Apply(func(i, s int, weight float64) float64 {
				if outside := p.nullDiagonal[i]; outside > 0 {
					return (p.null.At(i, j) + shifts[s]*weight) / (outside + shifts[s]*diagonal.At(i, s))
				}
				return weight / diagonal.At(i, s)
			}, residuals)
			if !yield(j, residuals) {
				return
			}
		}
	}
}
