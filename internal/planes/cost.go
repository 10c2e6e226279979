package planes

// Terms returns the number of pairs of pixels, over all layers, that one value of the kernel takes.
func (p *Program) Terms() (terms float64) {
	for _, seg := range p.kernel.segments {
		for k := range seg.stages {
			var pairs [2]float64
			for axis, groups := range seg.groups {
				for _, g := range groups {
					pairs[axis] += float64(g.lists[k].len)
				}
			}
			if k == 0 && seg.stages[k].node == 0 {
				pairs[down] *= float64(p.graph.Channels)
			}
			terms += pairs[down] * pairs[across]
		}
	}
	return terms
}
