//go:build !linux

package memory

import "math"

// Limits on mappings are read on Linux alone.
func ulimitHeadroom(float64) float64 { return math.Inf(1) }

func largestFreeBlock() float64 { return 0 }
