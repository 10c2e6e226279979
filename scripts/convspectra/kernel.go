package main

import (
	"github.com/convspectra/convspectra/pkg/kernel"
)

// parseKernel reads the spec given to a flag. A bad one is bad usage.
func parseKernel(flag, spec string, shape kernel.Shape) (kernel.Kernel, error) {
	k, err := kernel.Parse(spec, shape)
	if err != nil {
		return nil, usagef("%s: %w", flag, err)
	}
	return k, nil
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
