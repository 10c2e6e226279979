// Package study answers whole questions, as the command does: [Gram], [Spectrum], [Curve], [Fit] and [Predict].
//
// A request is plain data. Its fields are the command's flags, which docs/cli.md describes, and
// have their names in JSON. Arrays are passed beside it, in a [Source]. Kernels are the specs of [kernel.Parse].
// A [Result] has a table, the request as it was completed, notes, and a figure on demand.
// Nothing is printed. A message that points to a field gives its JSON name in backquotes, as in `ridge`.
//
// Call backend.Search first, to compute with OpenBLAS where there is one.
package study
