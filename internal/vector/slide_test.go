package vector

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSlide(t *testing.T) { onEachPath(t, testSlide) }

func testSlide(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	for range 200 {
		lines, table := 1+rng.IntN(11), Table{Stride: 1 + rng.IntN(3)}
		var runs []Run
		for range 1 + rng.IntN(4) {
			r := Run{rng.IntN(5), rng.IntN(5), 1 + rng.IntN(4), 1 + rng.IntN(4), rng.IntN(2) == 0}
			runs = append(runs, r)
			table.Append(r)
		}
		src, dst := Lines{nil, rng.IntN(40), rng.IntN(40)}, Lines{nil, Lanes, lines * Lanes}
		src.Data, _ = guarded(t, rng, (lines-1)*src.Pitch+(table.reads-1)*src.Step+Lanes)
		var check func()
		dst.Data, check = guarded(t, rng, table.writes*dst.Step)
		want := slices.Clone(dst.Data)
		for _, r := range runs {
			for at := range r.N * dst.Step {
				i, line, lane, to := at/dst.Step, at%dst.Step/Lanes, at%Lanes, r.To*dst.Step+at
				if !r.Add {
					want[to] = 2
				}
				for k := range r.Taps {
					want[to] += 0.3 * src.Data[line*src.Pitch+(r.From+i*table.Stride+k)*src.Step+lane]
				}
			}
		}
		Slide(dst, src, &table, lines, 0.3, 2)
		check()
		for i, got := range dst.Data {
			if !(math.Abs(got-want[i]) <= 1e-14) {
				t.Fatalf("%v on %d lines: element %d is %v, want %v", runs, lines, i, got, want[i])
			}
		}
	}
}

func TestBox(t *testing.T) { onEachPath(t, testBox) }

func testBox(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for range 100 {
		rows, cols := 1+rng.IntN(5), 1+rng.IntN(9)
		src, _ := guarded(t, rng, rows*cols*Lanes)
		dst, check := guarded(t, rng, len(src))
		zeros, _ := guarded(t, rng, cols*Lanes)
		clear(zeros)
		Box(dst, Boxes{G: src, Zeros: zeros, Scale: 0.3, Shift: 2}, Size{rows, cols * Lanes})
		check()
		for i, got := range dst {
			want, row, col := 2.0, i/Lanes/cols, i/Lanes%cols
			for r := max(0, row-1); r < min(rows, row+2); r++ {
				for c := max(0, col-1); c < min(cols, col+2); c++ {
					want += 0.3 * src[(r*cols+c)*Lanes+i%Lanes]
				}
			}
			if !(math.Abs(got-want) <= 1e-14) {
				t.Fatalf("%d×%d: element %d is %v, want %v", rows, cols, i, got, want)
			}
		}
	}
}
