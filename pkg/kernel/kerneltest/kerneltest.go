// Package kerneltest checks that a kernel of your own is valid, and that its optional methods agree with its Eval.
package kerneltest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/linalg"
	"github.com/convspectra/convspectra/internal/parallel"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

// tolerance is how far two routes to one value may differ, relative to the kernel's largest value.
const tolerance = 1e-7

// Check tries k on 24 points of a domain, and returns every fault that it finds, joined.
//
// Eval must leave its arguments as they are, and be symmetric and positive semi-definite. The
// matrices of package kernel, which use several goroutines and a [kernel.Batch]'s Cross, must
// agree with it. So must these, on their own domains:
//
//	DotProduct, SphereSpectrum   on a dataset.Sphere
//	MultiDotProduct              on a dataset.Multisphere
//	FourierSeries                on a dataset.Torus
//
// A pass is evidence, and not a proof.
func Check(ctx context.Context, k kernel.Kernel, domain dataset.Sampler) (err error) {
	defer parallel.Recover(&err, "kerneltest: the kernel")
	x, err := dataset.Sample(rand.New(rand.NewPCG(1, 1)), domain, 24)
	if err != nil {
		return err
	}
	if _, err := kernel.Resolve(k, domain.Dims()); err != nil {
		return err
	}
	original := mat.DenseCopyOf(x)
	c := checker{x: x, values: pairwise(x, k.Eval)}
	if !mat.Equal(x, original) {
		return errors.New("kerneltest: Eval changes its arguments")
	}
	gram, err := kernel.Gram(ctx, k, x, kernel.Workers(4))
	if err != nil {
		return err
	}
	faults := []error{c.agrees("Eval with its arguments exchanged", c.values.T()), c.agrees("kernel.Gram", gram), checkPositive(gram)}
	switch d := domain.(type) {
	case dataset.Sphere:
		if dot, ok := k.(kernel.DotProduct); ok {
			faults = append(faults, c.agrees("At", pairwise(x, func(u, v []float64) float64 { return dot.At(cosines(u, v, d.Dim)[0]) })))
		}
		if _, ok := k.(kernel.SphereSpectrum); ok {
			faults = append(faults, checkSpectrum(ctx, "SphereEigenvalue", k, d, "0", "1", "2", "3"))
		}
	case dataset.Multisphere:
		if multi, ok := k.(kernel.MultiDotProduct); ok {
			faults = append(faults, c.agrees("At", pairwise(x, func(u, v []float64) float64 { return multi.At(cosines(u, v, d.Zeta)) })))
		}
	case dataset.Torus:
		if _, ok := k.(kernel.FourierSeries); ok {
			faults = append(faults, checkSpectrum(ctx, "Coefficient", k, d, "0", "1", "-1"))
		}
	}
	return errors.Join(faults...)
}

// A checker holds the values of Eval between the rows of x.
type checker struct{ x, values *mat.Dense }

func pairwise(x *mat.Dense, f func(u, v []float64) float64) *mat.Dense {
	n, _ := x.Dims()
	m := mat.NewDense(n, n, nil)
	m.Apply(func(i, j int, _ float64) float64 { return f(x.RawRowView(i), x.RawRowView(j)) }, m)
	return m
}

// cosines returns the dot product of each unit pixel. Equal pixels have exactly 1.
func cosines(u, v []float64, zeta int) (t []float64) {
	for i := 0; i < len(u); i += zeta {
		t = append(t, 1-math.Pow(floats.Distance(u[i:i+zeta], v[i:i+zeta], 2), 2)/2)
	}
	return t
}

func (c checker) agrees(name string, other mat.Matrix) error {
	scale := floats.Norm(c.values.RawMatrix().Data, math.Inf(1))
	for i, want := range c.values.RawMatrix().Data {
		n, _ := c.values.Dims()
		if got := other.At(i/n, i%n); !(math.Abs(got-want) <= tolerance*scale) {
			return fmt.Errorf("kerneltest: %s gives %v where Eval gives %v, at %.4g and %.4g", name, got, want, c.x.RawRowView(i/n), c.x.RawRowView(i%n))
		}
	}
	return nil
}

func checkPositive(gram *mat.SymDense) error {
	values, err := linalg.Eigenvalues(gram)
	if err == nil && slices.Min(values) < -tolerance*slices.Max(values) {
		err = fmt.Errorf("kerneltest: it is not positive semi-definite: a Gram matrix has eigenvalues from %.3g to %.3g", slices.Min(values), slices.Max(values))
	}
	return err
}

// checkSpectrum compares the eigenvalues that k states with integrals of its Eval.
func checkSpectrum(ctx context.Context, method string, k kernel.Kernel, domain dataset.Sampler, indices ...spectrum.Index) error {
	stated, err := spectrum.Of(ctx, k, domain, indices...)
	if err != nil {
		return err
	}
	integrated, err := spectrum.Of(ctx, kernel.Func(k.Eval), domain, indices...)
	for i, want := range integrated {
		if got := stated[i]; !(math.Abs(got.Value-want.Value) <= got.Error+want.Error+tolerance*math.Abs(integrated[0].Value)) {
			return fmt.Errorf("kerneltest: %s gives %v at %s, and Eval integrates to %v ± %.1g", method, got.Value, indices[i], want.Value, want.Error)
		}
	}
	return err
}
