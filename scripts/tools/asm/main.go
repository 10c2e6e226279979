// Asm generates the AVX2 routines of internal/vector with avo. Run it as
//
//	go generate ./internal/vector
//
// The comments in that package say what each routine computes.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 4
	valueBytes  = 8
	vectorBytes = lanes * valueBytes
)

func main() {
	polynomials := flag.String("polynomials", "polynomials.go", "Go file for the polynomials' coefficients")
	avo.ConstraintExpr("!purego")
	pairSum("dotAVX2", false)
	pairSum("squaredDistanceAVX2", true)
	windowSum()
	spread()
	pairTile("dotTileAVX2", false)
	pairTile("squaredDistanceTileAVX2", true)
	exponentials()
	slide()
	box()
	activations()
	pairedSeries()
	pool()
	avo.Generate()
	if err := writePolynomials(*polynomials); err != nil {
		log.Fatal(err)
	}
}

// function starts a routine that keeps none of its pointers.
func function(name, signature string) {
	avo.TEXT(name, avo.NOSPLIT, signature)
	avo.Pragma("noescape")
}

func finish() {
	avo.VZEROUPPER()
	avo.RET()
}

// integer loads an int or pointer parameter.
func integer(name string) reg.Register { return avo.Load(avo.Param(name), avo.GP64()) }

// byteCount loads a parameter that counts values, as a number of bytes.
func byteCount(name string) reg.Register {
	r := integer(name)
	avo.SHLQ(operand.U8(3), r)
	return r
}

// broadcast loads a float64 parameter into all lanes.
func broadcast(name string) reg.VecVirtual {
	param, err := avo.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	v := avo.YMM()
	avo.VBROADCASTSD(param.Addr, v)
	return v
}

func clone(r reg.Register) reg.GPVirtual {
	c := avo.GP64()
	avo.MOVQ(r, c)
	return c
}

// at addresses vector i from a pointer.
func at(pointer reg.Register, i int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: i * vectorBytes}
}

// advance moves the pointers on by n vectors.
func advance(pointers []reg.Register, n int) {
	for _, p := range pointers {
		avo.ADDQ(operand.U32(n*vectorBytes), p)
	}
}

func load(m operand.Mem) reg.VecVirtual {
	v := avo.YMM()
	avo.VMOVUPD(m, v)
	return v
}

// vectors returns n new registers.
func vectors(n int) []reg.VecVirtual {
	v := make([]reg.VecVirtual, n)
	for i := range v {
		v[i] = avo.YMM()
	}
	return v
}

// constants declares a table with each value in all lanes, and returns its entries.
func constants(name string, values ...float64) []operand.Mem {
	table := avo.GLOBL(name, avo.RODATA|avo.NOPTR)
	entries := make([]operand.Mem, len(values))
	for i, v := range values {
		for l := range lanes {
			avo.DATA(i*vectorBytes+l*valueBytes, operand.U64(math.Float64bits(v)))
		}
		entries[i] = table.Offset(i * vectorBytes)
	}
	return entries
}

// sweep emits loops that use up the values counted by left. They take as many
// vectors at a time as each of the widths in turn, and
// advance the pointers. A body interleaves its vectors to hide their latencies.
func sweep(left reg.Register, pointers []reg.Register, widths []int, body func(n int)) {
	for _, n := range widths {
		loop, done := fmt.Sprint("by", n), fmt.Sprint("doneBy", n)
		avo.CMPQ(left, operand.U32(n*lanes))
		avo.JLT(operand.LabelRef(done))
		avo.Label(loop)
		body(n)
		advance(pointers, n)
		avo.SUBQ(operand.U32(n*lanes), left)
		avo.CMPQ(left, operand.U32(n*lanes))
		avo.JGE(operand.LabelRef(loop))
		avo.Label(done)
	}
}
