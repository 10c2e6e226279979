// Package figure draws gonum plots in one publication style, and writes them
// as PNG, SVG or PDF.
//
// # Plots and series
//
// [Linear], [LogX], [LogY] and [LogLog] start a [Plot]. Each call that adds
// data returns a [Series], whose methods restyle it. Measurements are marks,
// predictions are lines:
//
//	p := figure.LogLog("The error falls as P^(−1/3)", "P", "ε")
//	s := p.Marks("simulated", sizes, errs).Band(stderrs)
//	p.Line("predicted", sizes, theory).Dashed().Like(s)
//	s.Slope("P^(−1/3)", -1.0/3)
//	err := p.Save("curve.pdf")
//
// Coordinates are slices of any integer or floating-point type, or gonum
// vectors, and are copied. A nil x stands for 0, 1, 2, …. A series with an
// empty label stays out of the legend. [Heat] and its variants draw a matrix,
// and [Panels] sets plots side by side.
//
// # Gonum's plots
//
// [Plot.Gonum] returns the plot.Plot beneath a Plot, for fonts, sizes and more
// plotters. [From] goes the other way, and makes a Plot of any plot.Plot.
//
// # Layout
//
// Ranges and ticks follow the data. The legend goes where it covers nothing:
// in a free corner, else in room made by extending the y axis, else beside the frame.
// Colours are safe for colour-blind readers, and marks differ in shape too.
//
// # Text
//
// Labels are Unicode, with ^ and _ for scripts: P^(−1/3), k^-3, x^{a+b}, λ_k,
// ε_local, b_{n,m}. An underscore after a word of several letters, as in
// sepal_length, is drawn as it stands, and a backslash before ^ or _ makes it
// literal. Nothing else is interpreted. Text is drawn as outlines, so all three
// formats look alike and need no installed font. The font is DejaVu Sans, which
// also has a bold and an italic face; any in gonum's font.DefaultCache can replace it.
//
// # Bad data
//
// A value that an axis cannot show (NaN, ±Inf, or at most zero on a logarithmic
// axis) is left out, and a note under the plot counts what is missing. Misuse,
// such as slices of unequal length, is reported when the figure is written, and so
// is anything on which gonum would panic.
package figure
