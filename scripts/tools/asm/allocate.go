package main

import (
	"maps"
	"math"
	"slices"
)

// allocate returns the function's code, with a register for each variable. Where there are too
// few, it moves the variables that are read least to memory, one at a time.
func (f *function) allocate() []instruction {
	for {
		code, temporary := f.legalize()
		g := newConflicts(code, f.keepsFactors())
		stuck := g.colour(f.registers)
		if stuck == nil {
			return slices.DeleteFunc(code, func(in instruction) bool {
				return in.op == move && in.dst.memory == nil && in.sources[0].memory == nil && in.dst.register == in.sources[0].register
			})
		}
		var victim *value
		for _, v := range g.order {
			if (v == stuck || g.meets[stuck][v]) && !temporary[v] && (victim == nil || g.price(v) < g.price(victim)) {
				victim = v
			}
		}
		f.spill(victim)
	}
}

func (f *function) spill(v *value) {
	if v.memory = v.home; v.home != nil {
		f.start = slices.DeleteFunc(f.start, func(in instruction) bool { return in.dst == v })
		return
	}
	size := [2]int{wordBytes, vectorBytes()}[v.kind]
	offset := (f.frameBytes + size - 1) / size * size
	v.memory, f.frameBytes = &address{area: locals, offset: offset}, offset+size
}

// legalize returns the code with loads and stores for the operands that cannot stay in memory.
func (f *function) legalize() (code []instruction, temporary map[*value]bool) {
	temporary = map[*value]bool{}
	fresh := func(k kind) *value {
		v := &value{kind: k}
		temporary[v] = true
		return v
	}
	load := func(v *value) *value {
		if v.memory == nil {
			return v
		}
		own := fresh(v.kind)
		code = append(code, instruction{op: move, dst: own, sources: []*value{v}})
		return own
	}
	for _, in := range slices.Concat(f.start, f.code) {
		in = in.replace(load) // in the addresses
		stays := 0
		switch {
		case in.op == move && in.dst.memory != nil:
			stays = -1
		case in.op != move && in.op != broadcast:
			stays = f.fold(&in)
		}
		for i, v := range in.sources {
			if i != stays {
				in.sources[i] = load(v)
			}
		}
		if dst := in.dst; in.op != move && dst != nil && dst.memory != nil {
			in.dst = fresh(dst.kind)
			code, in = append(code, in), instruction{op: move, dst: dst, sources: []*value{in.dst}}
		}
		code = append(code, in)
	}
	return code, temporary
}

// reads returns the variables that an instruction reads.
func (in instruction) reads() (all []*value) {
	in.replace(func(v *value) *value {
		all = append(all, v)
		return v
	})
	return all
}

// writes returns the variable that an instruction sets, or nil.
func (in instruction) writes() *value {
	if in.dst == nil || in.dst.memory != nil {
		return nil
	}
	return in.dst
}

type set = map[*value]bool

// liveAfter returns, for each instruction, the variables whose values may be read later.
func liveAfter(code []instruction) []set {
	after, atLabel := make([]set, len(code)), map[int]set{}
	for changed := true; changed; {
		changed = false
		live := set{}
		for i, in := range slices.Backward(code) {
			if in.op == label {
				changed = changed || len(live) > len(atLabel[in.label])
				atLabel[in.label] = maps.Clone(live)
			} else {
				maps.Copy(live, atLabel[in.label])
			}
			after[i] = maps.Clone(live)
			delete(live, in.writes())
			for _, v := range in.reads() {
				live[v] = true
			}
		}
	}
	return after
}

// conflicts is the graph of the variables that cannot share a register.
type conflicts struct {
	order []*value // as they are first set
	meets map[*value]set
	// likes lists, for each variable, those whose register it could share to save a copy, best first.
	likes map[*value][]*value
	// uses counts reads and writes, more heavily in loops, and span the instructions that a variable outlives.
	uses, span map[*value]float64
}

func newConflicts(code []instruction, keepFactors bool) *conflicts {
	g := &conflicts{nil, map[*value]set{}, map[*value][]*value{}, map[*value]float64{}, map[*value]float64{}}
	for _, in := range code {
		if v := in.writes(); v != nil && g.meets[v] == nil {
			g.order, g.meets[v] = append(g.order, v), set{}
		}
	}
	meet := func(a, b *value) {
		if a != b && a.kind == b.kind && b.memory == nil {
			g.meets[a][b], g.meets[b][a] = true, true
		}
	}
	depths := loopDepths(code)
	for i, live := range liveAfter(code) {
		in, weight := code[i], math.Pow(8, float64(depths[i]))
		for _, v := range in.reads() {
			g.uses[v] += weight
		}
		dst := in.writes()
		for v := range live {
			if g.span[v]++; dst != nil {
				meet(dst, v)
			}
		}
		if dst == nil {
			continue
		}
		g.uses[dst] += 2 * weight
		for _, v := range slices.Backward(in.sources) {
			g.likes[dst] = append(g.likes[dst], v)
		}
		if in.op == move {
			g.likes[in.sources[0]] = slices.Insert(g.likes[in.sources[0]], 0, dst)
		}
		if in.op == timesPlus && keepFactors {
			meet(dst, in.sources[0])
			meet(dst, in.sources[1])
		}
	}
	return g
}

// loopDepths returns the number of loops round each instruction.
func loopDepths(code []instruction) []int {
	depths, places := make([]int, len(code)), map[int]int{}
	for i, in := range code {
		if in.op == label {
			places[in.label] = i
		} else if top, backward := places[in.label]; backward {
			for j := top; j <= i; j++ {
				depths[j]++
			}
		}
	}
	return depths
}

// price is the cost of spilling v, relative to the register time that this frees.
func (g *conflicts) price(v *value) float64 { return g.uses[v] / g.span[v] }

// colour gives each variable a register, or returns the first for which none is left.
func (g *conflicts) colour(registers [2]int) (stuck *value) {
	done := set{}
	for _, v := range g.order {
		var choices []int
		for _, u := range g.likes[v] {
			if done[u] && u.kind == v.kind {
				choices = append(choices, u.register)
			}
		}
		choices = append(choices, each(registers[v.kind], func(r int) int { return r })...)
		for u := range g.meets[v] {
			choices = slices.DeleteFunc(choices, func(r int) bool { return done[u] && r == u.register })
		}
		if len(choices) == 0 {
			return v
		}
		v.register, done[v] = choices[0], true
	}
	return nil
}
