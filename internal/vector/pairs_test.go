package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestAllPairsHasTheBitsOfTheStridedSums(t *testing.T) {
	onEachPath(t, testAllPairsHasTheBitsOfTheStridedSums)
}

func testAllPairsHasTheBitsOfTheStridedSums(t *testing.T) {
	type sum func(dst, x, y View, s Size, count, step int)
	rng := rand.New(rand.NewPCG(8, 8))
	columns := ColumnLanes()
	for trial := range 100 {
		count, pitch, difference := 2+rng.IntN(20), columns+rng.IntN(3), trial%2 == 0
		x, _ := guarded(t, rng, count*RowLanes)
		y, _ := guarded(t, rng, count*columns)
		got, check := guarded(t, rng, (RowLanes-1)*pitch+columns)
		clear(got)
		strided := map[bool]sum{false: Dot, true: SquaredDistance}[difference]
		first := 1 + rng.IntN(count-1)
		AllPairs(View{got, pitch}, x, y, first, difference)
		AllPairs(View{got, pitch}, x[first*RowLanes:], y[first*columns:], count-first, difference)
		check()
		for i := range RowLanes {
			want, row := make([]float64, columns), make([]float64, len(y))
			for c := range row {
				row[c] = x[c/columns*RowLanes+i]
			}
			strided(View{Data: want}, View{Data: row}, View{Data: y}, Size{1, columns}, count, columns)
			if !slices.Equal(got[i*pitch:][:columns], want) {
				t.Fatalf("trial %d, row %d: %v, want %v", trial, i, got[i*pitch:][:columns], want)
			}
		}
	}
}

func TestOnePair(t *testing.T) { onEachPath(t, testOnePair) }

func testOnePair(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	var s Summer
	for n := range 140 {
		x, _ := guarded(t, rng, n)
		y, _ := guarded(t, rng, n)
		dot, distance := s.OnePair(x, y, false), math.Sqrt(s.OnePair(x, y, true))
		if !(math.Abs(dot-floats.Dot(x, y))+math.Abs(distance-floats.Distance(x, y, 2)) <= 1e-13) {
			t.Fatalf("%d values: the product is %v, and the distance %v", n, dot, distance)
		}
	}
}
