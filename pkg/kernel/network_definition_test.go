package kernel

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/layer"
)

// A tensor holds both kernels between all the pixels of two inputs, with the first input's first.
type tensor struct {
	rows, cols int
	image      bool
	g, t       *mat.Dense
}

// networkByDefinition follows the layers with whole matrices, and shares nothing with the engine.
func networkByDefinition(k Network, x, y []float64) float64 {
	s := k.Shape
	pixels := mat.NewDense(2*s.pixels(), s.Channels, append(x[:len(x):len(x)], y...))
	in := tensor{s.rows(), s.Width, s.Height > 0, &mat.Dense{}, mat.NewDense(2*s.pixels(), 2*s.pixels(), nil)}
	in.g.Mul(pixels, pixels.T())
	in.g.Scale(1/float64(s.Channels), in.g)
	out := in.apply(k.Layers)
	if !k.Tangent {
		return out.g.At(0, 1)
	}
	return out.t.At(0, 1)
}

func (in tensor) apply(l layer.Layer) tensor {
	switch l := l.(type) {
	case layer.Stack:
		for _, l := range l {
			in = in.apply(l)
		}
		return in
	case layer.Repeat:
		for range l.N {
			in = in.apply(l.Layers)
		}
		return in
	case layer.Res:
		return in.apply(layer.Sum{nil, layer.Stack(l)})
	case layer.Sum:
		out := in.apply(l[0])
		for _, branch := range l[1:] {
			b := in.apply(branch)
			out = out.each(func(i, j int, g, t float64) (float64, float64) { return g + b.g.At(i, j), t + b.t.At(i, j) })
		}
		return out
	case layer.Dense:
		return in.apply(layer.Conv{Filter: 1, W: l.W, B: l.B})
	case layer.Conv:
		l = l.WithDefaults()
		return in.windows(l.Filter, l.Filter, l.Stride, l.Pad, false).each(func(_, _ int, g, t float64) (float64, float64) {
			return l.W*l.W*g + l.B*l.B, l.W*l.W*(t+g) + l.B*l.B
		})
	case layer.Local:
		out := in.apply(layer.Conv(l))
		return out.each(func(i, j int, g, t float64) (float64, float64) {
			if (i-j)%(out.rows*out.cols) != 0 {
				return 0, 0
			}
			return g, t
		})
	case layer.Pool:
		l = l.WithDefaults()
		return in.windows(l.Filter, l.Filter, l.Stride, l.Pad, true)
	case layer.Flatten:
		return in.windows(in.rows, in.cols, 1, layer.NoPad, false)
	case layer.GAP:
		return in.windows(in.rows, in.cols, 1, layer.NoPad, true)
	case layer.Pixel:
		return in.windows(1, 1, in.rows*in.cols, layer.NoPad, false)
	case layer.Norm:
		return in.each(func(i, j int, g, t float64) (float64, float64) {
			s := math.Sqrt((in.g.At(i, i) + layer.NormEpsilon) * (in.g.At(j, j) + layer.NormEpsilon))
			return g / s, t / s
		})
	}
	return in.each(func(i, j int, g, t float64) (float64, float64) {
		values, slopes := expectation(l, in.g.At(i, i), in.g.At(j, j), g)
		return values, t * slopes
	})
}

func expectation(f layer.Layer, a, b, c float64) (values, slopes float64) {
	if f, known := f.(layer.ClosedForm); known {
		return f.Expect(a, b, c)
	}
	if a*b == 0 {
		return 0, 0
	}
	// The two values have the same sign, or opposite signs.
	up, down, u := f.(layer.Activation).Slope(1), f.(layer.Activation).Slope(-1), c/math.Sqrt(a*b)
	if math.Abs(u) > 1-1e-14 {
		u = math.Round(u)
	}
	same, opposite := (up*up+down*down)/2, up*down
	return math.Sqrt(a*b) * (same*Kappa1(u) - opposite*Kappa1(-u)), same*Kappa0(u) + opposite*Kappa0(-u)
}

func (in tensor) each(f func(i, j int, g, t float64) (float64, float64)) tensor {
	out := tensor{in.rows, in.cols, in.image, mat.DenseCopyOf(in.g), mat.DenseCopyOf(in.t)}
	out.g.Apply(func(i, j int, g float64) float64 {
		g, t := f(i, j, g, in.t.At(i, j))
		out.t.Set(i, j, t)
		return g
	}, in.g)
	return out
}

// windows averages through one selection matrix for each place in a window, or through their mean.
func (in tensor) windows(tall, wide, stride int, pad layer.Padding, pooled bool) tensor {
	if !in.image {
		tall = 1
	}
	axis := func(n, q int) (count int, at func(w, i int) int) {
		if count = (n + stride - 1) / stride; pad == layer.NoPad {
			count = (n-q)/stride + 1
		}
		return count, func(w, i int) int {
			p := w*stride + i - max(0, (count-1)*stride+q-n)/2
			if pad == layer.Circular {
				return (p + 100*n) % n
			} else if p >= n {
				return -1
			}
			return p
		}
	}
	rows, row := axis(in.rows, tall)
	cols, col := axis(in.cols, wide)
	n, size := 2*rows*cols, float64(tall*wide)
	var selections []*mat.Dense
	for i := range tall * wide {
		if i == 0 || !pooled {
			selections = append(selections, mat.NewDense(n, 2*in.rows*in.cols, nil))
		}
		for s, w := selections[len(selections)-1], 0; w < n; w++ {
			if r, c := row(w/cols%rows, i/wide), col(w%cols, i%wide); r >= 0 && c >= 0 {
				from := (w/(rows*cols)*in.rows+r)*in.cols + c
				s.Set(w, from, s.At(w, from)+1)
			}
		}
	}
	if pooled {
		size *= size
	}
	mean := func(m *mat.Dense) *mat.Dense {
		sum := mat.NewDense(n, n, nil)
		for _, s := range selections {
			var term mat.Dense
			term.Product(s, m, s.T())
			sum.Add(sum, &term)
		}
		sum.Scale(1/size, sum)
		return sum
	}
	return tensor{rows, cols, in.image, mean(in.g), mean(in.t)}
}

// randomNetwork draws valid networks with those activations. Three channels keep patches
// from being nearly parallel by chance.
func randomNetwork(rng *rand.Rand, activations ...layer.Layer) Network {
	pad := func() layer.Padding { return pick(rng, layer.ZeroPad, layer.Circular, layer.NoPad) }
	weights := func() layer.Layer {
		c := layer.Conv{Filter: 1 + rng.IntN(4), Stride: pick(rng, 1, 1, 1, 2, 3), Pad: pad(), W: pick(rng, 1, 1.4), B: pick(rng, 0, 0, 0.3)}
		return pick[layer.Layer](rng, c, c, c, layer.Local(c), layer.Dense{W: c.W, B: c.B})
	}
	var stack func(n int) layer.Stack
	stack = func(n int) (s layer.Stack) {
		for range n {
			switch rng.IntN(8) {
			case 0:
				s = append(s, layer.Pool{Filter: 1 + rng.IntN(3), Stride: rng.IntN(4), Pad: pad()})
			case 1:
				s = append(s, layer.Res(stack(n/2)), weights())
			case 2:
				s = append(s, layer.Sum{stack(n / 2), stack(n / 2)})
			case 3:
				s = append(s, pick[layer.Layer](rng, layer.Norm{}, weights()))
			default:
				s = append(s, pick(rng, activations...), weights())
			}
		}
		return s
	}
	for {
		k := Network{Tangent: rng.IntN(4) > 0, Shape: Shape{Height: pick(rng, 0, 0, 1, 3, 4), Width: 1 + rng.IntN(7), Channels: 3}}
		k.Layers = layer.Stack{
			pick(rng, weights(), weights(), layer.Layer(layer.Stack{layer.Pool{Filter: 2, Pad: pad()}, weights()})),
			stack(1 + rng.IntN(4)), pick(rng, activations...),
			pick[layer.Layer](rng, layer.GAP{}, layer.GAP{}, layer.Flatten{}, layer.Pixel{}),
			layer.Stack{layer.Dense{B: 0.1}, pick(rng, activations...), layer.Dense{}}[:rng.IntN(4)],
		}
		if _, err := Resolve(k, k.Shape.values()); err == nil {
			return k
		}
	}
}
