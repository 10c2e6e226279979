//go:build !purego

package vector

import (
	"math"

	"golang.org/x/sys/cpu"
)

var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA

func dot(dst, x, y View, s Size, count, step int) {
	if !accelerated {
		dotPlain(dst, x, y, s, count, step)
		return
	}
	dotAVX2(&dst.Data[0], &x.Data[0], &y.Data[0], dst.Pitch, x.Pitch, s.Rows, s.Width, count, step)
}

func squaredDistance(dst, x, y View, s Size, count, step int) {
	if !accelerated {
		squaredDistancePlain(dst, x, y, s, count, step)
		return
	}
	squaredDistanceAVX2(&dst.Data[0], &x.Data[0], &y.Data[0], dst.Pitch, x.Pitch, s.Rows, s.Width, count, step)
}

func windowSum(dst, src View, s Size, count, step int, scale, shift float64) {
	if !accelerated {
		windowSumPlain(dst, src, s, count, step, scale, shift)
		return
	}
	windowSumAVX2(&dst.Data[0], &src.Data[0], dst.Pitch, src.Pitch, s.Rows, s.Width, count, step, scale, shift)
}

func spread(dst, src []float64, width int) {
	if !accelerated {
		spreadPlain(dst, src, width)
		return
	}
	spreadAVX2(&dst[0], &src[0], len(dst)/width, width)
}

func expRoot(v []float64, rate float64) {
	if !accelerated || len(v) == 0 {
		expRootPlain(v, rate)
		return
	}
	expRootAVX2(&v[0], len(v), -rate, 1023/rate)
}

func exp(v []float64, rate float64) {
	if !accelerated || len(v) == 0 {
		expPlain(v, rate)
		return
	}
	expAVX2(&v[0], len(v), -rate, 1023/rate)
}

func allPairs(dst View, x, y []float64, count int, difference bool) {
	if !accelerated {
		allPairsPlain(dst, x, y, count, difference)
		return
	}
	for i := 0; i < RowLanes; i += RowLanes / 2 {
		if difference {
			squaredDistanceTileAVX2(&dst.Data[i*dst.Pitch], &x[i], &y[0], dst.Pitch, count)
		} else {
			dotTileAVX2(&dst.Data[i*dst.Pitch], &x[i], &y[0], dst.Pitch, count)
		}
	}
}

func slide(dst, src Lines, t *Table, lines int, scale, shift float64) {
	if !accelerated {
		slidePlain(dst, src, t, lines, scale, shift)
		return
	}
	slideAVX2(&dst.Data[0], &src.Data[0], &t.runs[0][0], len(t.runs), lines, t.Stride*src.Step, dst.Pitch, dst.Step, src.Pitch, src.Step, scale, shift)
}

func box(dst, src, zeros []float64, rows, cols int, scale, shift float64) {
	if !accelerated {
		boxPlain(dst, src, zeros, rows, cols, scale, shift)
		return
	}
	boxAVX2(&dst[0], &src[0], &zeros[0], rows, cols, scale, shift)
}

func arcCos(g, t, old, s []float64, linear, kink float64) {
	switch {
	case !accelerated || len(g) == 0:
		arcCosPlain(g, t, old, s, linear, kink)
	case t == nil:
		arcCosAVX2(&g[0], &s[0], len(g), linear+kink/2, kink, kink/math.Pi)
	default:
		arcCosTangentAVX2(&g[0], &t[0], &old[0], &s[0], len(g), linear+kink/2, kink, kink/math.Pi)
	}
}

func arcSin(g, t, old, s []float64) {
	switch {
	case !accelerated || len(g) == 0:
		arcSinPlain(g, t, old, s)
	case t == nil:
		arcSinAVX2(&g[0], &s[0], len(g))
	default:
		arcSinTangentAVX2(&g[0], &t[0], &old[0], &s[0], len(g))
	}
}

func pairedSeries(value, slope, u, x, y []float64, terms, step int) {
	if !accelerated {
		pairedSeriesPlain(value, slope, u, x, y, terms, step)
		return
	}
	last := (terms - 1) * step
	pairedSeriesAVX2(&value[0], &slope[0], &u[0], &x[last], &y[last], len(u), terms, step)
}

func pool(dst, scratch []float64, t *Tile, patches []float64, size int) {
	if !accelerated {
		poolPlain(dst, scratch, t, patches, size)
		return
	}
	poolAVX2(&dst[0], &scratch[0], &t.W[0], &t.V[0], &t.A[0], &patches[0], len(patches)/size, size)
}
