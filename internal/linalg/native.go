//go:build (linux || darwin || windows) && (amd64 || arm64) && !noblas

package linalg

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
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
	dpotrf, dsyevd         uintptr
	setCount               uintptr // 0 outside OpenBLAS
	setOpenMP              uintptr // 0 outside its OpenMP builds

	count atomic.Int64  // the threads of one call
	turns chan struct{} // if not nil, its capacity bounds count and the calls at a time
}

// open loads a library. It is never closed: its threads may outlive any use.
func open(file string, plan threadPlan) (routines, error) {
	handle, err := load(file)
	if err != nil {
		return nil, err
	}
	lib := &native{
		title:     filepath.Base(file),
		setCount:  symbol(handle, "openblas_set_num_threads"),
		setOpenMP: symbol(handle, "omp_set_num_threads"),
	}
	for _, r := range []struct {
		name    string
		address *uintptr
	}{
		{"dgemm", &lib.gemm}, {"dsyrk", &lib.syrk}, {"dtrmm", &lib.trmm}, {"dtrsm", &lib.trsm},
		{"dpotrf", &lib.dpotrf}, {"dsyevd", &lib.dsyevd},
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
	if plan.most > 0 {
		lib.turns = make(chan struct{}, plan.most)
		mapBuffers(handle, 2*plan.most-plan.threads)
	}
	lib.setThreads(plan.threads)
	return lib, nil
}

// mapBuffers has OpenBLAS map n more buffers now, which it keeps for later calls.
// Otherwise it would ask for them when the matrices have taken the room.
func mapBuffers(handle uintptr, n int) {
	take, release := symbol(handle, "blas_memory_alloc"), symbol(handle, "blas_memory_free")
	if take == 0 || release == 0 {
		return
	}
	buffers := make([]uintptr, n)
	for i := range buffers {
		buffers[i], _, _ = purego.SyscallN(take, 0)
	}
	for _, buffer := range buffers {
		purego.SyscallN(release, buffer)
	}
}

// call passes every argument by reference, followed by the hidden length of
// each character argument. Integers are stored in 64 bits: on these
// little-endian machines a library of either integer width reads them rightly.
func (l *native) call(routine uintptr, args ...any) {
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
	if l.turns != nil {
		l.turns <- struct{}{}
		defer func() { <-l.turns }()
	}
	if l.setOpenMP != 0 {
		// OpenMP keeps a count for each calling thread, and before 0.3.34
		// OpenBLAS heeds no other.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		purego.SyscallN(l.setOpenMP, uintptr(l.threads()))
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
	l.call(l.gemm, rune(tB), rune(tA), n, m, k, alpha, b, ldb, a, lda, beta, c, ldc)
}

func (l *native) Dsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	l.call(l.syrk, otherTriangle(ul), pick(t == blas.NoTrans, 'T', 'N'), n, k, alpha, a, lda, beta, c, ldc)
}

func (l *native) Dtrmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	l.call(l.trmm, otherSide(s), otherTriangle(ul), rune(tA), rune(d), n, m, alpha, a, lda, b, ldb)
}

func (l *native) Dtrsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	l.call(l.trsm, otherSide(s), otherTriangle(ul), rune(tA), rune(d), n, m, alpha, a, lda, b, ldb)
}

func (l *native) potrf(n int, a []float64, lda int) int {
	info := []int{0}
	l.call(l.dpotrf, 'L', n, a, lda, info)
	if info[0] != 0 {
		return max(int(int32(info[0]))-1, 0)
	}
	return n
}

func (l *native) syev(vectors bool, n int, a, w []float64) bool {
	job, info := pick(vectors, 'V', 'N'), []int{0}
	work, indices := []float64{0}, []int{0}
	l.call(l.dsyevd, job, 'L', n, a, n, w, work, -1, indices, -1, info)
	work, indices = make([]float64, max(int(work[0]), 1)), make([]int, max(indices[0], 1))
	l.call(l.dsyevd, job, 'L', n, a, n, w, work, len(work), indices, len(indices), info)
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

func (l *native) threads() int { return int(l.count.Load()) }

func (l *native) setThreads(n int) {
	if l.turns != nil {
		n = min(n, cap(l.turns))
	}
	l.count.Store(int64(n))
	if l.setCount != 0 {
		purego.SyscallN(l.setCount, uintptr(n))
	}
}
