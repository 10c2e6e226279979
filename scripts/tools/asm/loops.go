package main

func newLabel() int {
	f.labels++
	return f.labels
}

func place(l int) { emit(instruction{op: label, label: l}) }

func jump(op operation, a word, n, l int) {
	emit(instruction{op: op, sources: []*value{a.value}, number: n, label: l})
}

// ifAtLeast runs body if a ≥ n.
func ifAtLeast(a word, n int, body func()) {
	end := newLabel()
	jump(jumpIfBelow, a, n, end)
	body()
	place(end)
}

// ifBelow runs body if a < n.
func ifBelow(a word, n int, body func()) {
	end := newLabel()
	jump(jumpUnlessBelow, a, n, end)
	body()
	place(end)
}

// useUp runs body and takes n from left, until less than n is left. It runs at least once.
func useUp(left word, n int, body func()) {
	top := newLabel()
	place(top)
	body()
	left.step(-n)
	jump(jumpUnlessBelow, left, n, top)
}

// repeat runs body n ≥ 1 times.
func repeat(n word, body func()) { useUp(n.copy(), 1, body) }

// inGroups emits one loop for each of the sizes in turn. The loop for the size n runs body(n) and subtracts n·unit
// from left, while that much is left.
func inGroups(left word, unit int, sizes []int, body func(n int)) {
	for _, n := range sizes {
		ifAtLeast(left, n*unit, func() { useUp(left, n*unit, func() { body(n) }) })
	}
}

// sweep runs body over so many values, on as many vectors at a time as each of the sizes in
// turn, and advances the pointers. A body interleaves its vectors to hide their latencies.
func sweep(values word, pointers []word, sizes []int, body func(n int)) {
	inGroups(values.copy(), f.lanes, sizes, func(n int) {
		body(n)
		for _, p := range pointers {
			p.step(n * vectorBytes())
		}
	})
}

// each returns get(0) to get(n−1).
func each[T any](n int, get func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = get(i)
	}
	return all
}

func copies(words []word) []word {
	return each(len(words), func(i int) word { return words[i].copy() })
}
