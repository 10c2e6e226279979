// Package backend chooses what does the dense linear algebra: Cholesky factors,
// triangular solves, matrix products and symmetric eigenvalues.
//
// By default that is gonum, which is pure Go. OpenBLAS, or Accelerate on macOS,
// is several times faster. It is opened at run time, without cgo, and only on
// request:
//
//   - the environment variable CONVSPECTRA_BLAS names its file, which is opened
//     at the first computation; or
//   - the program calls [Use] with a file, or [Search] to look for one.
//
// A library must pass a small self-test before it is used. Results agree
// between back ends to rounding. The choice holds for the whole process, and
// may be changed at any time. OpenBLAS gets as many threads as GOMAXPROCS allows
// when it is opened, or fewer if OPENBLAS_NUM_THREADS or OMP_NUM_THREADS says so.
//
// Under ulimit -v or -d, OpenBLAS's buffers may take half of the room that is
// left. It gets fewer threads to keep to that, or is refused with [ErrNoRoom].
//
// Native libraries can be opened on Linux, macOS and Windows, on amd64 and
// arm64. The build tag noblas leaves the loader out, for a static executable.
package backend

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/convspectra/convspectra/internal/linalg"
)

// ErrNotFound is returned by [Search] when no usual place holds a library that
// works.
var ErrNotFound = errors.New("backend: no OpenBLAS found")

// ErrNoRoom is wrapped by the errors of [Use], [Search] and [Err] when the
// process's limit on address space or data is too low for OpenBLAS.
var ErrNoRoom = linalg.ErrNoRoom

// Use switches to the shared library in file, which must hold both BLAS and
// LAPACK. A name without a folder is looked up by the system's loader, and
// "none" stands for gonum. After an error the back end is as it was.
func Use(file string) error {
	if file == "" {
		return errors.New("backend: no file named")
	}
	if err := linalg.Use(file); err != nil {
		return fmt.Errorf("backend: %w", err)
	}
	return nil
}

// Search switches to the first library that works. If CONVSPECTRA_BLAS is set,
// it alone is tried, and its value "none" selects gonum. Otherwise the order is:
//
//  1. OpenBLAS in the active conda environment, $CONDA_PREFIX;
//  2. on Linux, libopenblasp.so.0 (the threaded build of Fedora and RHEL),
//     libopenblas.so.0 and then libopenblas.so, wherever the system's loader
//     finds them (LD_LIBRARY_PATH, then the system's folders);
//  3. on macOS, Homebrew's OpenBLAS under /opt/homebrew and /usr/local, that of
//     MacPorts under /opt/local, and then Accelerate;
//  4. on Windows, libopenblas.dll and openblas.dll, beside the program or in
//     the system's folders.
//
// The current folder is never searched. After an error the back end is as it
// was, and the program can carry on.
func Search() error {
	if file := os.Getenv(linalg.Variable); file != "" {
		if err := linalg.Use(file); err != nil {
			return fmt.Errorf("backend: %s: %w", linalg.Variable, err)
		}
		return nil
	}
	for _, file := range places(runtime.GOOS, os.Getenv("CONDA_PREFIX")) {
		switch err := linalg.Use(file); {
		case err == nil:
			return nil
		case errors.Is(err, ErrNoRoom):
			return fmt.Errorf("%w: %w", ErrNotFound, err)
		}
	}
	return ErrNotFound
}

func places(system, conda string) []string {
	var inConda string
	var files []string
	switch system {
	case "darwin":
		inConda = "lib/libopenblas.0.dylib"
		files = []string{
			"/opt/homebrew/opt/openblas/lib/libopenblas.dylib",
			"/usr/local/opt/openblas/lib/libopenblas.dylib",
			"/opt/local/lib/libopenblas.dylib",
			"/System/Library/Frameworks/Accelerate.framework/Accelerate",
		}
	case "windows":
		inConda = "Library/bin/openblas.dll"
		files = []string{"libopenblas.dll", "openblas.dll"}
	default:
		inConda = "lib/libopenblas.so.0"
		files = []string{"libopenblasp.so.0", "libopenblas.so.0", "libopenblas.so"}
	}
	if !filepath.IsAbs(conda) {
		return files
	}
	return append([]string{filepath.Join(conda, inConda)}, files...)
}

// SetThreads sets the number of threads of the OpenBLAS now in use. Call it
// between computations. It has no effect on gonum, which follows GOMAXPROCS,
// or on Accelerate.
func SetThreads(n int) { linalg.SetThreads(n) }

// Name says which back end is in use, such as "OpenBLAS 0.3.34", "Accelerate"
// or "gonum". It holds no path, so it can go into a published result.
func Name() string { return linalg.Name() }

// Err reports why the file named by CONVSPECTRA_BLAS is not in use. It is nil
// if the file is in use, if none is named, or if the program has chosen since.
func Err() error { return linalg.Err() }
