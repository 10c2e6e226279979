package main

import (
	"math"
	"slices"
)

// This file is the language in which the routines are described: operations on vectors and on
// words, which append instructions to the function at hand.

// f is the function that is being described.
var f *function

type function struct {
	target
	signature  signature
	start      []instruction // run once, before code
	code       []instruction
	labels     int
	frameBytes int
	constants  map[uint64]vec
	table      *[]float64 // the constants of all the target's functions
}

const wordBytes = 8

func vectorBytes() int { return f.lanes * wordBytes }

// A kind is a class of registers.
type kind int

const (
	wordKind kind = iota
	vectorKind
)

// A value is a variable, or else a place in memory.
type value struct {
	kind
	memory *address
	// home is a place that always holds the variable's value, if there is one.
	home     *address
	register int
}

// An address is base + index + offset, or an offset into an area.
type address struct {
	base, index *value
	area        area
	symbol      string // of an argument
	offset      int
}

type area int

const (
	anywhere area = iota
	arguments
	locals
	constants
)

type operation int

const (
	move operation = iota

	// On vectors.
	broadcast
	plus
	minus
	times
	over
	timesPlus
	root
	least
	greatest
	below
	and
	andNot
	xor
	toExponent

	// On words. An operation with one source takes its second from the instruction.
	setWord
	addWords
	multiplyWords
	jumpIfBelow
	jumpUnlessBelow

	label
	nextStage // see [pipeline]
	leave
)

type instruction struct {
	op      operation
	dst     *value
	sources []*value
	number  int // an immediate operand
	label   int
}

// replace returns the instruction with other variables for those that it reads.
func (in instruction) replace(by func(*value) *value) instruction {
	inAddress := func(v *value) *value {
		a := *v.memory
		if a.base != nil {
			a.base = by(a.base)
		}
		if a.index != nil {
			a.index = by(a.index)
		}
		return &value{kind: v.kind, memory: &a}
	}
	in.sources = slices.Clone(in.sources)
	for i, v := range in.sources {
		if v.memory != nil {
			in.sources[i] = inAddress(v)
		} else {
			in.sources[i] = by(v)
		}
	}
	if in.dst != nil && in.dst.memory != nil {
		in.dst = inAddress(in.dst)
	}
	return in
}

func emit(in instruction) { f.code = append(f.code, in) }

func compute(k kind, op operation, number int, sources ...*value) *value {
	dst := &value{kind: k}
	emit(instruction{op: op, dst: dst, sources: sources, number: number})
	return dst
}

// A vec is a vector of float64.
type vec struct{ *value }

func (a vec) apply(op operation, others ...vec) vec {
	sources := []*value{a.value}
	for _, b := range others {
		sources = append(sources, b.value)
	}
	return vec{compute(vectorKind, op, 0, sources...)}
}

func (a vec) copy() vec        { return a.apply(move) }
func (a vec) plus(b vec) vec   { return a.apply(plus, b) }
func (a vec) minus(b vec) vec  { return a.apply(minus, b) }
func (a vec) times(b vec) vec  { return a.apply(times, b) }
func (a vec) over(b vec) vec   { return a.apply(over, b) }
func (a vec) root() vec        { return a.apply(root) }
func (a vec) and(b vec) vec    { return a.apply(and, b) }
func (a vec) andNot(b vec) vec { return b.apply(andNot, a) }
func (a vec) xor(b vec) vec    { return a.apply(xor, b) }
func (a vec) sign() vec        { return a.and(constant(math.Copysign(0, -1))) }
func (a vec) abs() vec         { return a.andNot(constant(math.Copysign(0, -1))) }

// timesPlus is a·b + c, rounded once.
func (a vec) timesPlus(b, c vec) vec { return a.apply(timesPlus, b, c) }

// atMost and atLeast keep a NaN in a.
func (a vec) atMost(b vec) vec  { return b.apply(least, a) }
func (a vec) atLeast(b vec) vec { return b.apply(greatest, a) }

// below has all its bits set where a < b, and none elsewhere.
func (a vec) below(b vec) vec { return a.apply(below, b) }

// toExponent shifts the lowest bits of each lane into the place of the exponent.
func (a vec) toExponent() vec { return a.apply(toExponent) }

// set overwrites a variable, or stores to memory.
func (a vec) set(b vec) { emit(instruction{op: move, dst: a.value, sources: []*value{b.value}}) }

// constant returns v in all lanes. It stays in a register if there is one to spare.
func constant(v float64) vec {
	bits := math.Float64bits(v)
	if _, known := f.constants[bits]; !known {
		i := slices.IndexFunc(*f.table, func(u float64) bool { return math.Float64bits(u) == bits })
		if i < 0 {
			i, *f.table = len(*f.table), append(*f.table, v)
		}
		f.constants[bits] = vec{preload(vectorKind, address{area: constants, offset: i * f.copies * wordBytes})}
	}
	return f.constants[bits]
}

// preload returns a variable, never to be set, that is read from home when the function starts.
func preload(k kind, home address) *value {
	v := &value{kind: k, home: &home}
	f.start = append(f.start, instruction{op: move, dst: v, sources: []*value{{kind: k, memory: &home}}})
	return v
}

func argument(name string) *value {
	a, ok := f.signature.words[name]
	if !ok {
		panic(f.signature.name + " has no parameter " + name)
	}
	return &value{kind: wordKind, memory: &a}
}

// float returns a float64 parameter in all lanes.
func float(name string) vec {
	v := &value{kind: vectorKind}
	f.start = append(f.start, instruction{op: broadcast, dst: v, sources: []*value{argument(name)}})
	return vec{v}
}

// A word is an integer or a pointer.
type word struct{ *value }

// integer returns an int parameter, or a slice's pointer. To change it, take a copy.
func integer(name string) word { return word{preload(wordKind, *argument(name).memory)} }

// bytes returns a parameter that counts values, as a number of bytes.
func bytes(name string) word { return word{argument(name)}.scaled(wordBytes) }

func number(n int) word           { return word{compute(wordKind, setWord, n)} }
func (a word) copy() word         { return word{compute(wordKind, move, 0, a.value)} }
func (a word) plus(b word) word   { return word{compute(wordKind, addWords, 0, a.value, b.value)} }
func (a word) shifted(n int) word { return word{compute(wordKind, addWords, n, a.value)} }
func (a word) times(b word) word  { return word{compute(wordKind, multiplyWords, 0, a.value, b.value)} }
func (a word) scaled(n int) word  { return word{compute(wordKind, multiplyWords, n, a.value)} }

func (a word) set(b word) { emit(instruction{op: move, dst: a.value, sources: []*value{b.value}}) }
func (a word) add(b word) { a.set(a.plus(b)) }
func (a word) step(n int) { a.set(a.shifted(n)) }

// at is vector i from a pointer. It is read when it is used.
func (a word) at(i int) vec { return a.past(word{}, i) }

// past is vector i from a pointer that is moved on by so many bytes.
func (a word) past(bytes word, i int) vec {
	return vec{&value{kind: vectorKind, memory: &address{base: a.value, index: bytes.value, offset: i * vectorBytes()}}}
}

// field is word i from a pointer.
func (a word) field(i int) word {
	return word{&value{kind: wordKind, memory: &address{base: a.value, offset: i * wordBytes}}}
}

// spread returns the float64 that a word in memory holds, in all lanes.
func (a word) spread() vec { return vec{compute(vectorKind, broadcast, 0, a.value)} }
