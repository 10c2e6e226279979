package vector

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestPoolByHand(t *testing.T) { onEachPath(t, testPoolByHand) }

func testPoolByHand(t *testing.T) {
	tile := Tile{W: make([]float64, 2*TileUnits), V: make([]float64, 2*TileUnits)}
	const h = 5
	tile.W[h], tile.W[TileUnits+h] = 1, -1
	tile.V[h], tile.V[TileUnits+h] = 10, 100
	tile.A[h] = 2
	got, want := make([]float64, 2*TileUnits), make([]float64, 2*TileUnits)
	// The patches give z = 2, −1, 0 and 1.
	Pool(got, make([]float64, 5*TileUnits), &tile, []float64{3, 1, 0, 1, 7, 7, 5, 4})
	want[h], want[TileUnits+h] = 2*(3+5)+3*10, 2*(1+4)+3*100
	if !floats.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPoolMatchesPlain(t *testing.T) { onEachPath(t, testPoolMatchesPlain) }

func testPoolMatchesPlain(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		count, size := 1+rng.IntN(12), 1+rng.IntN(12)
		var tile Tile
		tile.W, _ = guarded(t, rng, size*TileUnits)
		tile.V, _ = guarded(t, rng, size*TileUnits)
		a, _ := guarded(t, rng, TileUnits)
		copy(tile.A[:], a)
		patches, _ := guarded(t, rng, count*size)
		got, checkResult := guarded(t, rng, size*TileUnits)
		scratch, checkScratch := guarded(t, rng, (count+1)*TileUnits)
		Pool(got, scratch, &tile, patches)
		checkResult()
		checkScratch()
		want := make([]float64, len(got))
		poolPlain(want, nil, tile.W, tile.V, a, patches, count, size)
		if !floats.EqualApprox(got, want, 1e-13) {
			t.Fatalf("%d patches of %d values: got %v, want %v", count, size, got, want)
		}
	}
}

func TestPoolRefusesMisfits(t *testing.T) {
	rows := func(n int) []float64 { return make([]float64, n*TileUnits) }
	tile := &Tile{W: rows(2), V: rows(2)}
	for name, call := range map[string]func(){
		"short result":  func() { Pool(rows(1), rows(2), tile, make([]float64, 2)) },
		"short scratch": func() { Pool(rows(2), rows(2), tile, make([]float64, 4)) },
		"broken patch":  func() { Pool(rows(2), rows(2), tile, make([]float64, 3)) },
		"short V":       func() { Pool(rows(2), rows(2), &Tile{W: rows(2), V: rows(1)}, make([]float64, 2)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
