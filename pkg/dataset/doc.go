// Package dataset supplies points: drawn from a distribution, or read from files.
//
// # Layout
//
// A set of points is a matrix with one example in each row. An image is
// flattened by rows with its channels last: channel c of the pixel at row i and
// column j lies at (i·Width+j)·Channels+c.
//
// # Samplers
//
// A [Sampler] is a distribution of points, and [Sample] draws from one with the
// caller's random source. [Cube], [Sphere], [Torus] and [Multisphere] are the
// uniform distributions that the two papers use.
//
// # Files
//
// [Read] takes text tables (CSV, TSV and their dialects), NumPy's .npy and .npz
// files, IDX files such as MNIST's, and CIFAR-10's binary files, and returns a [Set].
// [Digits] is a small set of images that needs no file, and "convspectra download"
// fetches a large one.
//
// Whatever Read skips or assumes is reported in
// [Set.Notes]. A file that is broken, or that could be read in two ways, gives a
// [ReadError] with the line, the column, the cause and, where there is one, the
// field of [Options] that resolves it. NaN, infinities and missing values are
// errors.
//
// # Preparing a set
//
// [Set.Subset] and [Set.Slice] split a set, [Set.OneHot] turns its labels into
// targets for regression, and a [Scaler] standardises test data by the
// statistics of the training data.
package dataset
