package vector

import (
	"math"
	"sync"

	"github.com/convspectra/convspectra/pkg/layer"
)

// The plain Go rectifier and erf follow the methods that scripts/tools/asm/activations.go derives. They take all
// the roots and quotients of a block first, so that their latency does not delay the polynomials.
const plainBlock = 64

// A block is consecutive pairs, with room for their results.
type block struct {
	g, x, y []float64
	sums    [plainBlock]float64 // room for g
	values  [plainBlock]float64
	slopes  [plainBlock]float64
	z       [plainBlock]float64 // of a rectifier
}

// blocks saves an allocation in each call: a block that is passed to a formula cannot stay on the stack.
var blocks = sync.Pool{New: func() any { return new(block) }}

// activatePlain has a formula fill in the values and slopes of one block after another. It
// lowers each lane of lowest, if that is given, to the least z.
func activatePlain(p Pairs, s Size, formula func(*block, kinks), k kinks, lowest []float64) {
	b := blocks.Get().(*block)
	defer blocks.Put(b)
	clear(b.z[:]) // which only a rectifier writes
	for r := range s.Rows {
		for start := 0; start < s.Width; start += plainBlock {
			n, at, pixel := min(s.Width-start, plainBlock), r*p.Pitch+start, r*p.PixelPitch+start
			b.g, b.x, b.y = p.G[at:][:n], p.X[pixel:][:n], p.Y[pixel:][:n]
			if formula(b, k); p.T != nil {
				t := p.T[at:][:n]
				for i, old := range p.Old[at:][:n] {
					t[i] = b.slopes[i]*old + b.values[i]
				}
			}
			copy(b.g, b.values[:n])
			for i := 0; i < n && lowest != nil; i++ {
				if z := b.z[i]; z < lowest[i%plainLanes] {
					lowest[i%plainLanes] = z
				}
			}
		}
	}
}

func plainActivation(formula func(*block, kinks)) activationRoutine {
	return func(p Pairs, s Size, k kinks) { activatePlain(p, s, formula, k, nil) }
}

func plainBoxActivation(formula func(*block, kinks)) boxActivationRoutine {
	return func(p Pairs, s Size, k kinks, b Boxes, lowest []float64) {
		if boxPlain(p.G, b, s); b.T != nil {
			b.G = b.T
			boxPlain(p.T, b, s)
		}
		for i := range lowest {
			lowest[i] = 1
		}
		activatePlain(p, s, formula, k, lowest)
	}
}

func rectifierPlain(b *block, k kinks) {
	r := &octantPolynomial
	for i, c := range b.g {
		s, c := float64(b.x[i]*b.y[i]), math.Abs(c)
		w, p := s-c, s+c
		if w < 0x1p-48*c {
			w = 0
		}
		w, p = math.Sqrt(w*p), p+0x1p-1022
		b.values[i], b.z[i] = w*k.kinkOverPi, (p-w*(math.Sqrt2+1))/(p+w*(math.Sqrt2-1))
	}
	for i, c := range b.g {
		z := b.z[i]
		y := z * z
		y2 := y * y
		y4 := y2 * y2
		p := r[4] + y*r[5] + y2*(r[6]+y*r[7]) + y4*(r[8]+y*r[9])
		p = r[0] + y*r[1] + y2*(r[2]+y*r[3]) + y4*p
		slope := k.middle + math.Copysign(k.kink, c)*(0.25+z*(0.25+(y-1)*p))
		b.values[i], b.slopes[i] = c*slope+b.values[i], slope
	}
}

func erfPlain(b *block, _ kinks) {
	r := &arctanPolynomial
	for i, c := range b.g {
		s := float64(b.x[i] * b.y[i])
		w := math.Sqrt((s - c) * (s + c))
		b.slopes[i], b.values[i] = 2/math.Pi/w, c/(s+w)
	}
	for i, z := range b.values[:len(b.g)] {
		y := z * z
		y2 := y * y
		y4 := y2 * y2
		p := r[16] + y*r[17] + y2*r[18]
		p = r[12] + y*r[13] + y2*(r[14]+y*r[15]) + y4*p
		p = r[8] + y*r[9] + y2*(r[10]+y*r[11]) + y4*p
		p = r[4] + y*r[5] + y2*(r[6]+y*r[7]) + y4*p
		p = r[0] + y*r[1] + y2*(r[2]+y*r[3]) + y4*p
		b.values[i] = 4 * z * (0.25 + (y-1)*p)
	}
}

func geluPlain(b *block, _ kinks) {
	for i, c := range b.g {
		b.values[i], b.slopes[i] = layer.GELU{}.Expect(b.x[i], b.y[i], c)
	}
}

func sinPlain(b *block, _ kinks) {
	for i, c := range b.g {
		b.values[i], b.slopes[i] = layer.Sin{}.Expect(b.x[i], b.y[i], c)
	}
}

func pairedSeriesPlain(value, slope, u, x, y []float64, terms, step int) {
	for i := 0; i < len(u); i += plainLanes {
		var v, d [plainLanes]float64
		point := (*[plainLanes]float64)(u[i:])
		for n := terms - 1; n >= 0; n-- {
			at := i + n*step
			a, b := (*[plainLanes]float64)(x[at:]), (*[plainLanes]float64)(y[at:])
			for l := range v {
				d[l] = d[l]*point[l] + v[l]
				v[l] = v[l]*point[l] + a[l]*b[l]
			}
		}
		copy(value[i:], v[:])
		copy(slope[i:], d[:])
	}
}
