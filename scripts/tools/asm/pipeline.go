package main

import "slices"

// A pipeline runs a long formula on one vector after another.
//
// A processor cannot look far enough ahead to overlap whole formulas, so the formula is cut into
// stages, by calls of [endStage]. Each turn of the loop runs every stage, on successive vectors, and
// the stages of one turn do not wait for one another. A later stage may read any value of an earlier one.
//
// The stages between the first and the last run on zeros while the pipeline fills, and so
// must not touch memory. The last is skipped until a vector reaches it.
type pipeline struct {
	later  []instruction // the stages after the first
	stages int
}

func endStage() { emit(instruction{op: nextStage}) }

// await ends a stage whose result has a latency of that many turns. Instructions that used it sooner would fill
// the processor's queue while they waited.
func await(turns int) {
	for range turns {
		endStage()
	}
}

// turn emits one turn of the loop. The formula gets a copy of offset, which travels with the vector.
func (p *pipeline) turn(offset word, formula func(at word)) {
	before := len(f.code)
	at := offset.copy()
	formula(at)
	stages := [][]instruction{nil}
	for _, in := range f.code[before:] {
		if in.op == nextStage {
			stages = append(stages, nil)
		} else {
			stages[len(stages)-1] = append(stages[len(stages)-1], in)
		}
	}
	f.code = f.code[:before]
	last, skip := len(stages)-1, newLabel()
	stages[last] = slices.Concat(
		[]instruction{{op: jumpIfBelow, sources: []*value{at.value}, label: skip}}, stages[last], []instruction{{op: label, label: skip}})
	carry(stages)

	// The last stage goes first, so that each value is read before the next vector's replaces it.
	slices.Reverse(stages)
	p.later, p.stages = slices.Concat(stages[:last]...), len(stages)
	f.code = slices.Concat(f.code, p.later, stages[last])
}

// drain finishes the vectors that are still in the pipeline.
func (p *pipeline) drain() {
	repeat(number(p.stages-1), func() {
		labels := f.labels
		for _, in := range p.later {
			if in.label > 0 {
				in.label += labels
			}
			emit(in)
		}
		f.labels *= 2
	})
}

// carry hands each value that a later stage reads from stage to stage, in a copy for each.
// The copies start as zeros, or as −1 if they are words.
func carry(stages [][]instruction) {
	born := map[*value]int{}
	for s, stage := range slices.Backward(stages) {
		for _, in := range stage {
			if in.dst != nil && !slices.ContainsFunc(f.code, func(early instruction) bool { return early.dst == in.dst }) {
				born[in.dst] = s
			}
		}
	}
	type delayed struct {
		*value
		stage int
	}
	held, handOver := map[delayed]*value{}, make([][]instruction, len(stages))
	var seenIn func(v *value, stage int) *value
	seenIn = func(v *value, stage int) *value {
		if s, inside := born[v]; !inside || s >= stage {
			return v
		}
		if key := (delayed{v, stage}); held[key] == nil {
			own := v
			if stage > born[v]+1 {
				own = &value{kind: v.kind}
				earlier := seenIn(v, stage-1)
				handOver[stage-1] = append(handOver[stage-1], instruction{op: move, dst: own, sources: []*value{earlier}})
			}
			first := instruction{op: setWord, dst: own, number: -1}
			if v.kind == vectorKind {
				first = instruction{op: move, dst: own, sources: []*value{{kind: vectorKind, memory: constant(0).home}}}
			}
			held[key], f.start = own, append(f.start, first)
		}
		return held[delayed{v, stage}]
	}
	for s, stage := range stages {
		for i, in := range stage {
			stage[i] = in.replace(func(v *value) *value { return seenIn(v, s) })
		}
	}
	for s := range stages {
		stages[s] = append(stages[s], handOver[s]...)
	}
}
