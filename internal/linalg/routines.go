package linalg

import (
	"gonum.org/v1/gonum/blas"
	gonumblas "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/lapack"
	gonumlapack "gonum.org/v1/gonum/lapack/gonum"
)

// routines is what a back end provides. Matrices are row-major; the BLAS
// methods are those of [blas.Float64Level3], and the LAPACK ones work on the
// upper triangle.
type routines interface {
	Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int)
	Dsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int)
	Dtrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int)
	Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int)

	// potrf returns the number of pivots that were positive, n on success.
	potrf(n int, a []float64, lda int) int
	// syev puts the eigenvalues of the unstrided a in w, smallest first, and
	// if asked the eigenvectors in the columns of a.
	syev(vectors bool, n int, a, w []float64) (ok bool)

	// name identifies the back end and holds no path.
	name() string
	// threads is the number of threads that one call may use.
	threads() int
	setThreads(n int)
}

// pure is the back end written in Go.
type pure struct{ gonumblas.Implementation }

func (pure) name() string { return "gonum" }

// gonum's goroutines share GOMAXPROCS with the rest of the program.
func (pure) threads() int   { return 1 }
func (pure) setThreads(int) {}

func (pure) potrf(n int, a []float64, lda int) int {
	if (gonumlapack.Implementation{}).Dpotrf(blas.Upper, n, a, lda) {
		return n
	}
	// Dpotrf leaves the pivot that stopped it on the diagonal.
	valid := 0
	for valid < n-1 && a[valid*lda+valid] > 0 {
		valid++
	}
	return valid
}

func (pure) syev(vectors bool, n int, a, w []float64) bool {
	job := lapack.EVNone
	if vectors {
		job = lapack.EVCompute
	}
	var impl gonumlapack.Implementation
	work := []float64{0}
	impl.Dsyev(job, blas.Upper, n, a, n, w, work, -1)
	work = make([]float64, max(int(work[0]), 3*n))
	return impl.Dsyev(job, blas.Upper, n, a, n, w, work, len(work))
}
