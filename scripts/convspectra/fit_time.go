package main

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/regress"
)

// A stopFlag is the value of fit's --time.
type stopFlag struct {
	time  float64
	early bool // the flag is given, and is not infinite
}

func (s *stopFlag) UnmarshalText(text []byte) error {
	time, err := strconv.ParseFloat(string(text), 64)
	if err != nil || !(time >= 0) {
		return fmt.Errorf("%q is not one time from 0 up", text)
	}
	*s = stopFlag{time, !math.IsInf(time, 1)}
	return nil
}

func (s *stopFlag) fit(ctx context.Context, k kernel.Kernel, x, y mat.Matrix, ridge float64, options []kernel.Option) (*regress.Model, error) {
	flow, err := regress.FitFlow(ctx, k, x, y, ridge, options...)
	if err != nil {
		return nil, err
	}
	return flow.At(s.time)
}
