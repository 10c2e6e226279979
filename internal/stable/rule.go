package stable

import (
	"math"
	"slices"
)

// lastLogW is the logarithm of a W at which exp(−W) underflows.
const lastLogW = 6.7

// rule returns a quadrature rule, with the given step, for the
// one-sided stable law of index β in (0, 1]:
//
//	exp(−a^β) = Σ weights[i] · exp(−a · exp(logs[i])),  for all a ≥ 0,
//
// up to the mass of the law beyond exp(top). With a = r²/σ² and β = α/2 this
// writes exp(−(r/σ)^α) as a mixture of Gaussians.
//
// It is the trapezoid rule, which converges geometrically here, so every
// other node gives a rule with half the digits. As β nears 1 the law gathers
// into a peak of width w = (1−β)/β, and the nodes are spaced by w·step there,
// widening smoothly to step.
func (d stableDensity) rule(step, top float64) (logs, weights []float64) {
	beta := d.beta
	if beta == 1 {
		return []float64{0}, []float64{1}
	}
	w := (1 - beta) / beta
	peak := math.Log(beta) + w*math.Log(1-beta)
	// The density is down by exp(−eⁿ) at n widths left of the peak. A narrow
	// kernel on many pixels has all its mass out there.
	for i := math.Floor(-lastLogW * max(w, 1) / step); ; i++ {
		v := i * step
		t, dt := peak+v, 1.0
		if w < 1 {
			e := w * math.Exp(v)
			t, dt = peak+w*v+(1-w)*math.Log1p(e), w+(1-w)*e/(1+e)
		}
		logs, weights = append(logs, t), append(weights, d.at(t)*dt*step)
		if t > top {
			return logs, weights
		}
	}
}

// stableDensity is the density of the logarithm of a one-sided stable variable.
type stableDensity struct {
	beta float64
	// log A(φ) and dφ/π at the nodes of a rule for Zolotarev's integral.
	logA, dPhi []float64
}

// newStableDensity tabulates Kanter's function
//
//	A(φ) = (sin βφ / sin φ)^(1/(1−β)) · sin (1−β)φ / sin βφ
//
// on a midpoint rule in artanh(φ/π), fine enough that log A moves by less
// than 0.2 between nodes and that the peak exp(−Wβφ²/2) is resolved for any W,
// and as far as the integrand of at is not negligible.
func newStableDensity(beta float64) stableDensity {
	d := stableDensity{beta: beta}
	if beta == 1 { // the law is a point
		return d
	}
	step := min(0.1*(1-beta), 0.008/math.Sqrt(beta))
	for i := 0.5; ; i++ {
		phi := math.Pi * math.Tanh(i*step)
		rest := 2 * math.Pi / (math.Exp(2*i*step) + 1) // π − φ
		// sin βφ − sin φ, as a product: the two are close when β is near 1.
		gap := -2 * math.Cos((1+beta)*phi/2) * math.Sin((1-beta)*phi/2)
		logA := math.Log1p(gap/math.Sin(min(phi, rest)))/(1-beta) + math.Log(math.Sin((1-beta)*phi)/math.Sin(beta*phi))
		cosh := math.Cosh(i * step)
		d.logA, d.dPhi = append(d.logA, logA), append(d.dPhi, step/(cosh*cosh))
		if logA > math.Ln2/(1-beta)+5 {
			return d
		}
	}
}

// at returns the density at t. In the heavy tail, where q = exp(−βt) < 1/2, it
// sums the series Σ Γ(βk+1)/k! · sin(π(1−β)k) · q^k / π. Elsewhere it takes
// Zolotarev's integral, the mean over φ of W·exp(−W)/w for W = A(φ)·exp(−t/w).
func (d stableDensity) at(t float64) float64 {
	beta := d.beta
	var sum float64
	if q := math.Exp(-beta * t); q < 0.5 {
		for k, power := 1.0, 1.0; power > 0x1p-60; k, power = k+1, power*q {
			sum += math.Gamma(beta*k+1) / math.Gamma(k+1) * math.Sin(math.Pi*(1-beta)*k) * power
		}
		return sum * q / math.Pi
	}
	w := (1 - beta) / beta
	first, _ := slices.BinarySearch(d.logA, t/w-60)
	for i := first; i < len(d.logA) && d.logA[i]-t/w < lastLogW; i++ {
		logW := d.logA[i] - t/w
		sum += math.Exp(logW-math.Exp(logW)) * d.dPhi[i]
	}
	return sum / w
}
