package units

import (
	"errors"
	"math"

	"github.com/convspectra/convspectra/internal/graph"
	"github.com/convspectra/convspectra/internal/hermite"
	"github.com/convspectra/convspectra/pkg/layer"
)

const (
	hermiteDegree = 1024
	// hermiteNoise allows for the errors of a converged Hermite series, summed over its terms.
	hermiteNoise = 1e-12
)

// A Response is an activation σ at a known variance: κ(ρ) = E σ(u)σ(v) / E σ(u)², for
// Gaussians with the correlation ρ. Its Taylor coefficients are not negative, and κ(1) is exactly 1.
type Response struct {
	graph.Activation
	in, out float64 // the variances, apart from a rectifier's

	closed layer.ClosedForm
	terms  *hermite.Series // where there is no closed form
	// lumped says that the last term of a parity stands for all the later ones.
	lumped [2]bool
}

// ReLU is the response κ1, whose slope is κ0.
var ReLU = &Response{Activation: graph.Activation{Rectifier: true, Kink: 1}}

// Kappas returns κ0(u) and κ1(u). The sine is formed from 1−u and 1+u, one of
// which is exact near each end, where math.Acos squares u and loses digits.
func Kappas(u float64) (k0, k1 float64) {
	u = max(-1, min(1, u))
	sin := math.Sqrt((1 - u) * (1 + u))
	k0 = math.Atan2(sin, -u) / math.Pi
	return k0, u*k0 + sin/math.Pi
}

func newRectifier(f graph.Activation) *Response {
	if f.Linear == 0 {
		return ReLU
	}
	return &Response{Activation: f}
}

// newResponse is for an activation that is no rectifier.
func newResponse(f graph.Activation, variance float64) (*Response, error) {
	r := &Response{Activation: f, in: variance}
	if r.closed, _ = f.Func.(layer.ClosedForm); r.closed == nil {
		if err := r.tabulate(); err != nil {
			return nil, err
		}
	}
	var slopes float64
	if r.out, slopes = r.expect(1); !(r.out >= 0 && slopes >= 0 && r.out+slopes <= math.MaxFloat64) {
		return nil, errors.New("the mean square of its value or of its slope is negative or not finite")
	}
	return r, nil
}

func (r *Response) tabulate() error {
	table := hermite.For(r.Func, hermiteDegree)
	r.terms = new(hermite.Series)
	err := table.At(r.terms, r.in)
	for parity, terms := range r.terms.Terms {
		r.lumped[parity] = len(terms) > 1 && len(terms) == table.MaxTerms[parity]
	}
	return err
}

// At returns κ(ρ) and κ′(ρ). A correlation beyond ±1 counts as ±1.
func (r *Response) At(rho float64) (kappa, slope float64) {
	if !r.Rectifier {
		values, slopes := r.expect(max(-1, min(1, rho)))
		return values / r.out, slopes * r.in / r.out
	}
	k0, k1 := Kappas(rho)
	if r == ReLU {
		return k1, k0
	}
	total := r.Linear + r.Kink
	return (r.Linear*max(-1, min(1, rho)) + r.Kink*k1) / total, (r.Linear + r.Kink*k0) / total
}

func (r *Response) expect(rho float64) (values, slopes float64) {
	if r.closed != nil {
		return r.closed.Expect(r.in, r.in, r.in*rho)
	}
	means, p, slopes := hermite.Expect(r.terms, r.terms, rho)
	return means + r.in*rho*p, slopes
}

// expanded reports whether At sums a Hermite series.
func (r *Response) expanded() bool { return r.terms != nil }

// withoutTail returns an expanded response without its lumped terms, so that κ(1) may be below 1.
func (r *Response) withoutTail() *Response {
	cut, terms := *r, *r.terms
	for parity, lumped := range r.lumped {
		if lumped {
			terms.Terms[parity] = terms.Terms[parity][:len(terms.Terms[parity])-1]
		}
	}
	cut.terms = &terms
	return &cut
}

// Work estimates the nanoseconds of At.
func (r *Response) Work() float64 {
	if r.expanded() {
		return 20 + 3*float64(len(r.terms.Terms[0])+len(r.terms.Terms[1]))
	}
	return 45
}
