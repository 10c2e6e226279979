package paper

import "slices"

// Exponents returns the fitted and the predicted exponent of each series, in the
// order of [Figure.Series].
func (f *Figure) Exponents() (fitted, predicted []float64) {
	for _, s := range f.Series() {
		fitted, predicted = append(fitted, s.Fit.Exponent), append(predicted, s.Predicted)
	}
	return fitted, predicted
}

// Overlap returns the errors of f and of g wherever both have measured one: in the
// same panel, under the same label and at the same P.
func (f *Figure) Overlap(g *Figure) (inF, inG []float64) {
	for _, p := range f.Panels {
		for _, s := range p.Series {
			other := g.Panel(p.Letter).find(s.Label)
			if s.Curve == nil || other == nil {
				continue
			}
			for i, size := range s.Curve.Sizes {
				if j := slices.Index(other.Curve.Sizes, size); j >= 0 {
					inF, inG = append(inF, s.Curve.Error[i]), append(inG, other.Curve.Error[j])
				}
			}
		}
	}
	return inF, inG
}

// find returns the measured series with the given label, if p has one.
func (p *Panel) find(label string) *Series {
	if p != nil {
		for _, s := range p.Series {
			if s.Label == label && s.Curve != nil {
				return s
			}
		}
	}
	return nil
}
