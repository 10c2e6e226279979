package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAllPairsHasTheBitsOfTheStridedSums(t *testing.T) {
	type sum func(dst, x, y View, s Size, count, step int)
	rng := rand.New(rand.NewPCG(8, 8))
	for trial := range 100 {
		count, pitch, difference := 2+rng.IntN(20), ColumnLanes+rng.IntN(3), trial%2 == 0
		x, _ := guarded(t, rng, count*RowLanes)
		y, _ := guarded(t, rng, count*ColumnLanes)
		got, check := guarded(t, rng, (RowLanes-1)*pitch+ColumnLanes)
		clear(got)
		all, strided := AllPairs, map[bool]sum{false: Dot, true: SquaredDistance}[difference]
		if trial%4 > 1 {
			all, strided = allPairsPlain, map[bool]sum{false: dotPlain, true: squaredDistancePlain}[difference]
		}
		first := 1 + rng.IntN(count-1)
		all(View{got, pitch}, x, y, first, difference)
		all(View{got, pitch}, x[first*RowLanes:], y[first*ColumnLanes:], count-first, difference)
		check()
		for i := range RowLanes {
			want, row := make([]float64, ColumnLanes), make([]float64, len(y))
			for c := range row {
				row[c] = x[c/ColumnLanes*RowLanes+i]
			}
			strided(View{Data: want}, View{Data: row}, View{Data: y}, Size{1, ColumnLanes}, count, ColumnLanes)
			if !slices.Equal(got[i*pitch:][:ColumnLanes], want) {
				t.Fatalf("trial %d, row %d: %v, want %v", trial, i, got[i*pitch:][:ColumnLanes], want)
			}
		}
	}
}

func TestExp(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	for n := 0; n <= 50*Lanes; n += Lanes {
		v, check := guarded(t, rng, n)
		for i := range v {
			v[i] = 1400 * math.Pow(rng.Float64(), 8)
		}
		in, twin := slices.Clone(v), slices.Clone(v)
		Exp(v, 0.5)
		expPlain(twin, 0.5*math.Log2E)
		check()
		for i, got := range v {
			if want := math.Exp(-in[i] / 2); !(max(math.Abs(got/want-1), math.Abs(twin[i]/want-1)) <= (2+in[i])*0x1p-52) {
				t.Fatalf("exp(−%v) = %v, and %v in the plain twin; want %v", in[i]/2, got, twin[i], want)
			}
		}
	}
}
