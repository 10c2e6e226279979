package tree

// A formula is a function of one value and its tangent, written as a unit of package units is.
// One with no inputs is that value itself.
type formula struct {
	id          int
	inputs      []*formula
	weights     []float64
	bias, total float64
	response    func(float64) (value, slope float64)
	carry       float64
	work        float64 // nanoseconds, without the inputs'
}

// A program is a formula and all that it reads, in an order in which they can be computed.
type program []instruction

type instruction struct {
	*formula
	from []int // the places of its inputs
}

// A state is a value, with the tangent gain·τ + own if the program was given the tangent τ.
type state struct{ value, gain, own float64 }

func compile(f *formula) (p program) {
	places := map[*formula]int{}
	var place func(f *formula) int
	place = func(f *formula) int {
		if _, ok := places[f]; !ok {
			step := instruction{formula: f}
			for _, in := range f.inputs {
				step.from = append(step.from, place(in))
			}
			places[f], p = len(p), append(p, step)
		}
		return places[f]
	}
	place(f)
	return p
}

// run needs a state of scratch for each instruction.
func (p program) run(value float64, scratch []state) state {
	scratch[0] = state{value, 1, 0}
	for i := 1; i < len(p); i++ {
		f := &p[i]
		s := state{value: f.bias, own: f.bias}
		for j, from := range f.from {
			in, w := scratch[from], f.weights[j]
			s = state{s.value + w*in.value, s.gain + w*in.gain, s.own + w*in.own}
		}
		s = state{s.value / f.total, s.gain / f.total, s.own / f.total}
		if f.response != nil {
			value, slope := f.response(s.value)
			s = state{value, slope * s.gain, slope*s.own + value}
		}
		s.own += f.carry * s.value
		scratch[i] = s
	}
	return scratch[len(p)-1]
}

func (p program) work() (work float64) {
	for _, f := range p {
		work += 5 + f.work
	}
	return work
}
