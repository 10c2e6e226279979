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
	exp             = expPlain
	allPairs        = allPairsPlain
	box             = boxPlain
	arcCos          = arcCosPlain
	arcSin          = arcSinPlain
	pairedSeries    = pairedSeriesPlain
	pool            = poolPlain
)
