package main

import (
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// parseKernel reads the spec given to a flag. A bad one is bad usage.
func parseKernel(flag, spec string, shape kernel.Shape) (kernel.Kernel, error) {
	if spec == precomputed {
		return nil, errOnlyOnData
	}
	k, err := kernel.Parse(spec, shape)
	if err != nil {
		return nil, usagef("%s: %w", flag, err)
	}
	return k, nil
}

// kernelFor returns the kernel of a spec, checked against the rows of x, and says what
// sigma=auto came to.
func (c *console) kernelFor(spec string, shape kernel.Shape, x *mat.Dense) (kernel.Kernel, error) {
	k, err := kernel.Parse(spec, shape)
	if errors.Is(err, kernel.ErrNeedsInputs) {
		if k, err = kernel.ParseFor(spec, shape, x); err == nil {
			c.logf("%s is %v, by the median distance between patches", spec, k)
		}
	}
	if err != nil {
		return nil, err
	}
	return kernel.Resolve(k, x.RawMatrix().Cols)
}

// warn prints what was found wrong with the kernel of a spec.
func (c *console) warn(spec string, warnings []regress.Warning) {
	for _, w := range warnings {
		c.logf("warning: %s: %v", spec, w)
	}
}

// parseShape reads the value of --shape, which may be empty.
func parseShape(text string) (kernel.Shape, error) {
	if text == "" {
		return kernel.Shape{}, nil
	}
	shape, err := kernel.ParseShape(text)
	if err != nil {
		return shape, usagef("--shape: %w", err)
	}
	return shape, nil
}
