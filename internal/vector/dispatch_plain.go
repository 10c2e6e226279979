//go:build !amd64 || purego

package vector

const accelerated = false

var (
	dot             = dotPlain
	squaredDistance = squaredDistancePlain
	windowSum       = windowSumPlain
	spread          = spreadPlain
	expRoot         = expRootPlain
	slide           = slidePlain
	box             = boxPlain
	arcCos          = arcCosPlain
	arcSin          = arcSinPlain
	pairedSeries    = pairedSeriesPlain
	pool            = poolPlain
)
