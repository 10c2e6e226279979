package layer

import (
	"fmt"
	"math"
)

// An Activation is a continuous function that a layer applies to every value. Its methods
// must be safe for concurrent use. The String of your own type must name all its parameters,
// and change whenever its values do: stored results are known by it.
//
// [ReLU], [Leaky], [Abs] and any [ClosedForm] have exact kernels. Any other is expanded in
// Hermite polynomials; kernel.Network says how accurately.
type Activation interface {
	Layer
	// At returns the function's value at z.
	At(z float64) float64
	// Slope returns the derivative of At. Its value at a kink does not matter.
	Slope(z float64) float64
}

// A ClosedForm is an activation σ that knows its Gaussian expectations.
type ClosedForm interface {
	Activation
	// Expect returns the means of σ(u)·σ(v) and of σ′(u)·σ′(v), for centred Gaussians
	// with the variances a and b and the covariance c. Either variance may be 0.
	Expect(a, b, c float64) (values, slopes float64)
}

// Func makes an [Activation] of a function and its derivative. It is printed as its name,
// which [Parse] does not know. Both functions must always give the same values, so make a
// new Func for each value of a parameter.
//
// Nothing can tell whether two functions are the same in different runs, so a store of trials or tiles
// refuses a Func. For that, write a type whose String names all its parameters.
func Func(name string, value, slope func(z float64) float64) Activation {
	return &function{name, value, slope}
}

// A function is held by pointer, so that it equals only itself.
type function struct {
	name         string
	value, slope func(float64) float64
}

func (f *function) String() string          { return f.name }
func (f *function) At(z float64) float64    { return f.value(z) }
func (f *function) Slope(z float64) float64 { return f.slope(z) }

// The activations that a spec can name, each by its name in lower case.
type (
	// ReLU is max(z, 0), with no factor √2.
	ReLU struct{}
	// Leaky is z above 0, and A·z below. Its spec is leaky(a).
	Leaky struct{ A float64 }
	// Abs is |z|.
	Abs struct{}
	// Erf is the error function.
	Erf struct{}
	// GELU is z·Φ(z), where Φ is the normal distribution function.
	GELU struct{}
	// Sin is the sine.
	Sin struct{}
	// Tanh is the hyperbolic tangent.
	Tanh struct{}
	// Sigmoid is 1/(1 + exp(−z)).
	Sigmoid struct{}
	// Softplus is log(1 + exp(z)).
	Softplus struct{}
	// SiLU is z times its sigmoid.
	SiLU struct{}
)

func (ReLU) String() string     { return "relu" }
func (l Leaky) String() string  { return fmt.Sprintf("leaky(%v)", l.A) }
func (Abs) String() string      { return "abs" }
func (Erf) String() string      { return "erf" }
func (GELU) String() string     { return "gelu" }
func (Sin) String() string      { return "sin" }
func (Tanh) String() string     { return "tanh" }
func (Sigmoid) String() string  { return "sigmoid" }
func (Softplus) String() string { return "softplus" }
func (SiLU) String() string     { return "silu" }

// At returns max(z, 0).
func (ReLU) At(z float64) float64 { return max(z, 0) }

// Slope returns 1 above 0, and otherwise 0.
func (ReLU) Slope(z float64) float64 { return Leaky{}.Slope(z) }

// At returns z or A·z.
func (l Leaky) At(z float64) float64 { return z * l.Slope(z) }

// Slope returns 1 above 0, and otherwise A.
func (l Leaky) Slope(z float64) float64 {
	if z > 0 {
		return 1
	}
	return l.A
}

// At returns |z|.
func (Abs) At(z float64) float64 { return math.Abs(z) }

// Slope returns 1 above 0, and otherwise −1.
func (Abs) Slope(z float64) float64 { return Leaky{-1}.Slope(z) }

// At returns erf z.
func (Erf) At(z float64) float64 { return math.Erf(z) }

// Slope returns 2·exp(−z²)/√π.
func (Erf) Slope(z float64) float64 { return 2 / math.SqrtPi * math.Exp(-z*z) }

// Expect is Williams' arcsine kernel, and its derivative in c.
func (Erf) Expect(a, b, c float64) (values, slopes float64) {
	root := determinantRoot(a, b, c, a/2+b/2+0.25)
	return 2 / math.Pi * math.Atan2(c, root), 2 / math.Pi / root
}

// At returns z·Φ(z).
func (GELU) At(z float64) float64 { return z * math.Erfc(-z/math.Sqrt2) / 2 }

// Slope returns Φ(z) + z·Φ′(z).
func (GELU) Slope(z float64) float64 {
	return math.Erfc(-z/math.Sqrt2)/2 + z*math.Exp(-z*z/2)/(math.Sqrt2*math.SqrtPi)
}

// Expect follows from the chance that two Gaussians, each with a unit noise added, are both positive.
func (GELU) Expect(a, b, c float64) (values, slopes float64) {
	root, p, q := determinantRoot(a, b, c, a+b+1), 1/(1+a), 1/(1+b)
	both := 0.25 + math.Atan2(c, root)/(2*math.Pi)
	return c*both + ((c*p)*(c*q)/root+(a*p)*(b*q)*root)/(2*math.Pi), both + c/root*(p+q+1/(root*root))/(2*math.Pi)
}

// determinantRoot returns √(ab − c² + more), even where ab overflows. The conversions
// forbid a fused product, so that ab − c² is exactly 0 on a diagonal.
func determinantRoot(a, b, c, more float64) float64 {
	if a*b < 1e300 {
		return math.Sqrt(max(0, float64(a*b)-float64(c*c)) + more)
	}
	m := max(a, b)
	a, b, c = a/m, b/m, c/m
	return math.Hypot(m*math.Sqrt(max(0, float64(a*b)-float64(c*c))), math.Sqrt(more))
}

// At returns sin z.
func (Sin) At(z float64) float64 { return math.Sin(z) }

// Slope returns cos z.
func (Sin) Slope(z float64) float64 { return math.Cos(z) }

// Expect returns exp(−(a+b)/2) times sinh c and cosh c, without overflow.
func (Sin) Expect(a, b, c float64) (values, slopes float64) {
	half, fall := math.Exp(min(0, math.Abs(c)-(a+b)/2))/2, math.Expm1(-2*math.Abs(c))
	return math.Copysign(half*fall, c), half * (2 + fall)
}

// At returns tanh z.
func (Tanh) At(z float64) float64 { return math.Tanh(z) }

// Slope returns 1/cosh² z.
func (Tanh) Slope(z float64) float64 { return 4 * Sigmoid{}.Slope(2*z) }

// At returns 1/(1 + exp(−z)).
func (Sigmoid) At(z float64) float64 { return 1 / (1 + math.Exp(-z)) }

// Slope returns the product of the sigmoids of z and −z.
func (Sigmoid) Slope(z float64) float64 {
	e := math.Exp(-math.Abs(z))
	return e / ((1 + e) * (1 + e))
}

// At returns log(1 + exp(z)).
func (Softplus) At(z float64) float64 { return max(z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }

// Slope returns the sigmoid of z.
func (Softplus) Slope(z float64) float64 { return Sigmoid{}.At(z) }

// At returns z times its sigmoid.
func (SiLU) At(z float64) float64 { return z * Sigmoid{}.At(z) }

// Slope returns the derivative of At.
func (SiLU) Slope(z float64) float64 { return Sigmoid{}.At(z) + z*Sigmoid{}.Slope(z) }
