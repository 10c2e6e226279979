// Package paper declares the figures of Favero, Cagnetta and Wyart (2021) as
// data, and measures, saves and draws them.
//
// # From a name to a picture
//
// [Declare] returns a [Figure]: panels of series, each a teacher, a student, a
// domain and the exponent that the theory predicts. [Measure] fills in their
// learning curves, and [Figure.Draw] plots them. The declaration is plain data,
// so a caller may select panels, or change a series, before measuring.
//
// # Settings
//
// Patches overlap and wrap around, and there is no ridge. The constituent is
// the Laplacian exp(−r/σ) with σ equal to the filter size, as in the authors'
// code, unless a figure says otherwise. The teacher's filter size is t, the
// student's s, and the dimension d. Each caption says which settings are ours
// and not the paper's.
//
// # Scales
//
// At the [Quick] scale a figure takes seconds, and P runs to 1024. At the [Full]
// scale P runs to 8192, as in the paper, and trials and test points are allotted
// so that each synthetic curve has a standard error of at most 0.5% at every P;
// a curve that misses that by chance gets more trials.
// Fig. S5, of finite networks, has one trial, and stops at P = 256 or 1024.
//
// A series' curve depends on the series, the scale, the seed and [Options].Subsets
// alone: not on the other figures measured with it, nor on threads or shards.
//
// # Files
//
// [Figure.Table] is a plain table with a row for each series and P, and
// [Load] reads it back. Every row carries the version of the format, the scale
// and the seed. [Figure.Differences] and [LoadDifferences] do the same for the
// differences between the exponents of Fig. S6, with their confidence intervals.
package paper
