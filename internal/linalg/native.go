//go:build (linux || darwin || windows) && (amd64 || arm64) && !noblas

package linalg

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"gonum.org/v1/gonum/blas"
)

// native calls the Fortran interface of a shared library. Fortran reads a
// row-major matrix as its transpose, so each method swaps sides, triangles and
// dimensions, and no data is moved.
type native struct {
	title                  string
	gemm, syrk, trmm, trsm uintptr
	dpotrf, dtrtri, dsyevd uintptr
	getCount, setCount     uintptr // 0 outside OpenBLAS
}

// open loads a library. It is never closed: its threads may outlive any use.
func open(file string) (routines, error) {
	handle, err := load(file)
	if err != nil {
		return nil, err
	}
	lib := &native{
		title:    filepath.Base(file),
		getCount: symbol(handle, "openblas_get_num_threads"),
		setCount: symbol(handle, "openblas_set_num_threads"),
	}
	for _, r := range []struct {
		name    string
		address *uintptr
	}{
		{"dgemm", &lib.gemm}, {"dsyrk", &lib.syrk}, {"dtrmm", &lib.trmm}, {"dtrsm", &lib.trsm},
		{"dpotrf", &lib.dpotrf}, {"dtrtri", &lib.dtrtri}, {"dsyevd", &lib.dsyevd},
	} {
		if *r.address = symbol(handle, r.name+"_"); *r.address == 0 {
			return nil, fmt.Errorf("it lacks the routine %s; both BLAS and LAPACK are needed", r.name)
		}
	}
	if address := symbol(handle, "openblas_get_config"); address != 0 {
		var config func() string
		purego.RegisterFunc(&config, address)
		if words := strings.Fields(config()); len(words) >= 2 {
			lib.title = words[0] + " " + words[1]
		}
	}
	return lib, nil
}

// call passes every argument by reference, followed by the hidden length of
// each character argument. Integers are stored in 64 bits: on these
// little-endian machines a library of either integer width reads them rightly.
func call(routine uintptr, args ...any) {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	var words, lengths []uintptr
	for _, arg := range args {
		var p unsafe.Pointer
		switch v := arg.(type) {
		case rune:
			p = unsafe.Pointer(&v)
			lengths = append(lengths, 1)
		case int:
			p = unsafe.Pointer(&v)
		case float64:
			p = unsafe.Pointer(&v)
		case []int:
			p = unsafe.Pointer(unsafe.SliceData(v))
		case []float64:
			p = unsafe.Pointer(unsafe.SliceData(v))
		default:
			panic(fmt.Sprintf("linalg: cannot pass a %T to Fortran", arg))
		}
		pinner.Pin(p)
		words = append(words, uintptr(p))
	}
	purego.SyscallN(routine, append(words, lengths...)...)
}

// pick returns the option letter yes or no.
func pick(condition bool, yes, no rune) rune {
	if condition {
		return yes
	}
	return no
}

func otherSide(s blas.Side) rune      { return pick(s == blas.Left, 'R', 'L') }
func otherTriangle(ul blas.Uplo) rune { return pick(ul == blas.Upper, 'L', 'U') }

func (l *native) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	call(l.gemm, rune(tB), rune(tA), n, m, k, alpha, b, ldb, a, lda, beta, c, ldc)
}

func (l *native) Dsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	call(l.syrk, otherTriangle(ul), pick(t == blas.NoTrans, 'T', 'N'), n, k, alpha, a, lda, beta, c, ldc)
}

func (l *native) Dtrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	call(l.trmm, otherSide(s), otherTriangle(ul), rune(tA), rune(d), n, m, alpha, a, lda, b, ldb)
}

func (l *native) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	call(l.trsm, otherSide(s), otherTriangle(ul), rune(tA), rune(d), n, m, alpha, a, lda, b, ldb)
}

func (l *native) potrf(n int, a []float64, lda int) int {
	info := []int{0}
	call(l.dpotrf, 'L', n, a, lda, info)
	if info[0] != 0 {
		return max(int(int32(info[0]))-1, 0)
	}
	return n
}

func (l *native) trtri(n int, a []float64, lda int) {
	call(l.dtrtri, 'L', 'N', n, a, lda, []int{0})
}

func (l *native) syev(vectors bool, n int, a, w []float64) bool {
	job, info := pick(vectors, 'V', 'N'), []int{0}
	work, indices := []float64{0}, []int{0}
	call(l.dsyevd, job, 'L', n, a, n, w, work, -1, indices, -1, info)
	work, indices = make([]float64, max(int(work[0]), 1)), make([]int, max(indices[0], 1))
	call(l.dsyevd, job, 'L', n, a, n, w, work, len(work), indices, len(indices), info)
	if vectors {
		transpose(n, a)
	}
	return info[0] == 0
}

// transpose transposes an n×n matrix in place, in tiles that stay in cache.
func transpose(n int, a []float64) {
	const tile = 32
	for i0 := 0; i0 < n; i0 += tile {
		for j0 := i0; j0 < n; j0 += tile {
			for i := i0; i < min(i0+tile, n); i++ {
				for j := max(j0, i+1); j < min(j0+tile, n); j++ {
					a[i*n+j], a[j*n+i] = a[j*n+i], a[i*n+j]
				}
			}
		}
	}
}

func (l *native) name() string { return l.title }

func (l *native) threads() int {
	if l.getCount == 0 {
		return 1
	}
	n, _, _ := purego.SyscallN(l.getCount)
	return int(int32(n))
}

func (l *native) setThreads(n int) {
	if l.setCount != 0 {
		purego.SyscallN(l.setCount, uintptr(n))
	}
}
