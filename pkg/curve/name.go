package curve

import (
	"crypto/sha256"
	"fmt"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/convspectra/convspectra/pkg/kernel"
)

// kernelName returns the text by which a store knows a resolved kernel: its
// spec, and whatever defines it that a spec leaves out.
func kernelName(k kernel.Kernel) (string, error) {
	switch k := k.(type) {
	case kernel.Local:
		return patchKernelName(k, k.Shape, k.Constituent)
	case kernel.Conv:
		return patchKernelName(k, k.Shape, k.Constituent)
	case kernel.CGPK:
		return fmt.Sprintf("%v on %v", k, k.Shape), nil
	case kernel.CNTK:
		return fmt.Sprintf("%v on %v", k, k.Shape), nil
	case kernel.Laplace, kernel.Chordal, kernel.Periodic, kernel.BiasNTK, kernel.GPK, kernel.NTK:
		return fmt.Sprint(k), nil
	case kernel.PowerLaw:
		return fmt.Sprintf("powerlaw:constant=%v,nu=%v", k.Constant, k.Nu), nil
	case kernel.Fourier:
		return fourierName(k), nil
	case *kernel.Local:
		return kernelName(*k)
	case *kernel.Conv:
		return kernelName(*k)
	case *kernel.CGPK:
		return kernelName(*k)
	case *kernel.CNTK:
		return kernelName(*k)
	case *kernel.Fourier:
		return kernelName(*k)
	case fmt.Stringer:
		// The type keeps a wrapper apart from the kernel whose String it inherits.
		return fmt.Sprintf("%T %s", k, k.String()), nil
	}
	return "", fmt.Errorf("curve: a store cannot tell one %T from another: use a kernel whose String method names all its parameters", k)
}

func patchKernelName(k kernel.Kernel, shape kernel.Shape, constituent kernel.Kernel) (string, error) {
	name := fmt.Sprintf("%v on %v", k, shape)
	switch constituent.(type) {
	case nil, kernel.Laplace, kernel.Chordal, kernel.Periodic, kernel.BiasNTK:
		return name, nil
	}
	inner, err := kernelName(constituent)
	return name + " of " + inner, err
}

func fourierName(k kernel.Fourier) string {
	hash := sha256.New()
	if dim, cutoff := k.Dims(); dim > 0 {
		lengths := make([]int, dim)
		for i := range lengths {
			lengths[i] = cutoff + 1
		}
		n := make([]int, dim)
		for grid := combin.NewCartesianGenerator(lengths); grid.Next(); {
			_, _ = fmt.Fprintln(hash, k.Coefficient(grid.Product(n))) // a hash does not fail
		}
	}
	return fmt.Sprintf("%v %x", k, hash.Sum(nil))
}
