package regress

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/memory"
)

// Field draws centred Gaussian random fields with the given covariance, which
// is usually a teacher kernel's Gram matrix and may be singular. The result has
// a row for each point and a column for each independent draw. Asking for more
// draws does not change the earlier ones.
func Field(rng *rand.Rand, covariance mat.Symmetric, draws int) (*mat.Dense, error) {
	if err := checkMatrix(covariance); err != nil {
		return nil, err
	}
	if rng == nil {
		return nil, errors.New("regress: a field needs a source of randomness")
	}
	if draws < 1 {
		return nil, fmt.Errorf("regress: cannot draw %d fields", draws)
	}
	points := covariance.SymmetricDim()
	what := fmt.Sprintf("drawing %d fields on %d points", draws, points)
	if err := memory.Check(what, 8*float64(points)*(float64(points)+3*float64(draws))); err != nil {
		return nil, err
	}
	f, err := Factorize(covariance, 0)
	if err != nil {
		return nil, err
	}
	noise := make([]float64, draws*points)
	for i := range noise {
		noise[i] = rng.NormFloat64()
	}
	return f.Root(mat.NewDense(draws, points, noise).T())
}
