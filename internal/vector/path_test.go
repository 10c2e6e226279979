package vector

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// onEachPath runs a test on every path that this processor has, the plain twins included.
func onEachPath(t *testing.T, test func(*testing.T)) {
	defer func(before path) { active, Lanes = before, before.lanes }(active)
	for _, p := range paths {
		active, Lanes = p, p.lanes
		t.Run(p.name, test)
	}
}

// results returns what the routines that round make of fixed inputs. Their layout is the same at any number of lanes.
func results(t *testing.T) (all []float64) {
	rng, s := rand.New(rand.NewPCG(11, 11)), Size{3, 40}
	random := func(offset float64) []float64 {
		v, _ := guarded(t, rng, 3*s.Rows*s.Width)
		for i := range v {
			v[i] = offset + float64(rng.IntN(1<<30))/(1<<30)
		}
		return v
	}
	for _, f := range activations {
		p := Pairs{G: random(-0.5), T: random(0), Pitch: s.Width, X: random(1), Y: random(1), PixelPitch: s.Width, Step: s.Rows * s.Width}
		p.Old = p.T
		f.Prepare(p.X[:f.PixelPlanes()*p.Step])
		f.Prepare(p.Y[:f.PixelPlanes()*p.Step])
		f.Apply(p, s)
		all = slices.Concat(all, p.G, p.T)
	}
	view := func() View { return View{random(0), s.Width} }
	dot, distance, window, value, slope := view(), view(), view(), random(0), random(0)
	Dot(dot, view(), view(), s, 3, 1)
	SquaredDistance(distance, view(), view(), s, 3, 1)
	WindowSum(window, view(), s, 3, 1, 0.3, 0.1)
	PairedSeries(value[:40], slope[:40], random(0)[:40], random(0), random(0), 5, 40)
	Exp(dot.Data, 0.7)
	ExpRoot(distance.Data, 0.7)
	table, means := NewPatches([]int{8, 16}), random(0)
	table.Append(0, 8, 200, 208)
	table.Append(24, 0, 216, 200)
	table.MeanExp(means[:40], random(0), random(0), 0.7)
	table.MeanExpRoot(means[40:80], random(0), random(0), 0.7)
	table.MeanTangent(means[80:120], slices.Concat(random(-0.5)[:200], random(2)), slices.Concat(random(-0.5)[:200], random(2)), 0.5)
	return slices.Concat(all, means, dot.Data, distance.Data, window.Data, value, slope)
}

func TestPathsAgreeWithTheTwins(t *testing.T) {
	var all [][]float64
	onEachPath(t, func(t *testing.T) { all = append(all, results(t)) })
	twins := all[len(all)-1]
	for p, got := range all[:len(all)-1] {
		for i, want := range twins {
			if !(math.Abs(got[i]-want) <= 2e-15*(1+math.Abs(want))) {
				t.Fatalf("%s: result %d is %v, and %v in plain Go", paths[p].name, i, got[i], want)
			}
		}
	}
}

// No machine has both NEON and AVX, so they are held to one digest.
func TestVectorUnitsGiveTheSameBits(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		if active.name == pathPlain.name {
			return
		}
		if got := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, results(t)))); got != "1a9693bd498754bc" {
			t.Errorf("the digest of the results is %s; if the arithmetic has changed, it must be that on every unit", got)
		}
	})
}

func TestChoose(t *testing.T) {
	if p, err := choose(""); err != nil || p.name != paths[0].name {
		t.Errorf("by default: %s, %v", p.name, err)
	}
	if p, err := choose("Plain"); err != nil || p.name != "plain" {
		t.Errorf("by name: %s, %v", p.name, err)
	}
	if _, err := choose("sse"); err == nil || !strings.Contains(err.Error(), Variable) || !strings.Contains(err.Error(), "plain") {
		t.Errorf("an unknown name gave %v", err)
	}
}
