// Package notebook produces the output of a GoNB cell: it shows figures, tables,
// Markdown and progress, provides seeded random streams, and settles claims by
// checks. Outside a kernel the same calls print text.
//
// # Cells
//
// GoNB runs every cell as a new process, so declarations carry over and values
// do not. Standard output and displays reach the page in either order; send
// everything through this package and it stays in order. The first cell of a
// notebook calls [Start].
//
// A cell cannot return an error. A failed check, or an error given to
// [Must], prints its cause on standard error and ends the process with status
// 1, which the kernel reports as a failed cell. [Require] does the same for a
// parameter that is out of range.
//
// # Checks
//
// A check compares a measured number with an expected one, and shows both with
// the tolerance. Consecutive checks share a table. There are five kinds:
//
//	c := notebook.Claim("geifman/A.7")
//	c.Near(…)            // must be met: the claim, or its repair
//	c.Proof().Near(…)    // must be met: a step of a proof in the text
//	c.Control().Near(…)  // must be missed: an assumption is broken on purpose
//	c.Printed().Near(…)  // must be missed: the statement as the paper prints it
//	c.Slip().Near(…)     // must be missed: a misprint that the claim survives
//
// A NaN or an infinity among the numbers fails a check of any kind. Checks that
// belong to no claim come from [Check]. [Checker.If] marks a check that holds only
// for some values of a parameter, and [Checker.ExactlyEqual] compares rationals.
//
// # Verdicts
//
// A claim's checks may span several cells, and end in one verdict.
// [Statement.Holds] and [Statement.Sharpened] need a check that was met.
// [Statement.Corrected] and [Statement.Refuted] need a printed form that was missed as well. No verdict
// is given while a check of the claim stands failed. A check is known by its
// label: running its cell again replaces the earlier result. If too few checks
// apply, the verdict is withheld, and that is no failure.
//
// Checks and verdicts are also written into the metadata of their displays,
// under the key "convspectra", where the headless runner reads them.
//
// # Environment
//
// CONVSPECTRA_SEED sets the seed; see [Seed].
package notebook
