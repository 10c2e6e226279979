//go:build !amd64 || purego

package vector

const accelerated = false

var (
	dot             = dotPlain
	squaredDistance = squaredDistancePlain
	windowSum       = windowSumPlain
	spread          = spreadPlain
	expRoot         = expRootPlain
	arcCos          = arcCosPlain
	pool            = poolPlain
)
