package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/convspectra/convspectra/pkg/kernel"
	"github.com/convspectra/convspectra/pkg/spectrum"
)

type spectrumCommand struct {
	Kernel string   `required:"" placeholder:"SPEC" help:"The kernel, such as ntk:depth=3, cntk:depth=2,q=3,head=gap or 'ntk[dense erf dense]'."`
	K      string   `name:"k" required:"" placeholder:"LIST" help:"The frequencies, between commas: degrees (0,1,2), multi-indices or wave vectors (2:0:1), and ranges (0..1000, 0..4:0..4)."`
	Zeta   *int     `placeholder:"N" help:"The dimension of the space that each sphere lies in: a pixel's channels (default: 3)."`
	Dim    *int     `placeholder:"D" help:"The number of pixels, or of the torus's coordinates (default: the length of the longest multi-index)."`
	Domain string   `enum:"sphere,multisphere,torus" default:"multisphere" help:"sphere, multisphere or torus. A multisphere of one pixel is a sphere."`
	Shape  string   `placeholder:"HxWxC" help:"The shape of an input, for an image. It takes the place of --dim and --zeta."`
	Output []string `short:"o" sep:"none" placeholder:"FILE" help:"Write a table (.csv, .tsv, .json, .npy) or a plot (.png, .svg, .pdf)."`

	budgetFlag
}

func (*spectrumCommand) Help() string {
	return `Prints k,eigenvalue,multiplicity,error. Eigenvalues are for the uniform probability measure. The error is absolute, and is 0 for an exact zero. Where it reads unknown (+Inf in an .npy file), the value means nothing. A short multi-index is padded with zeros. With head=gap or conv, all shifts of a multi-index name the same eigenfunctions, and the multiplicity counts those.

    convspectra spectrum --kernel ntk:depth=3 --zeta 3 --k 0..1000 -o ntk.png
    convspectra spectrum --kernel cntk:depth=2,q=2,head=gap --dim 4 --k 0..3:0..3
    convspectra spectrum --kernel 'ntk[2*[conv(2,pad=circular,b=0.1) gelu] gap dense]' --dim 6 --k 0..3:0..3
    convspectra spectrum --kernel conv:c=periodic,s=2 --domain torus --dim 9 --k 1:0,1:-1`
}

// maxFrequencyValues bounds the frequencies of one run, times their length.
const maxFrequencyValues = 1 << 22

func (s *spectrumCommand) run(ctx context.Context, c *console) error {
	ctx = s.withBudget(ctx)
	frequencies, err := parseFrequencies(s.K)
	if err != nil {
		return usagef("--k: %w", err)
	}
	shape, err := parseShape(s.Shape)
	if err != nil {
		return err
	}
	zeta, dim, err := s.sizes(shape, frequencies)
	if err != nil {
		return err
	}
	k, err := parseKernel("--kernel", s.Kernel, shape)
	if err != nil {
		return err
	}
	out, err := c.output(s.Output, plotFormats)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(frequencies, func(f []int) bool { return len(f) > 1 }); i >= 0 && out.npy() != "" {
		return notNumber(fmt.Sprint(frequencyCell(frequencies[i])))
	}

	var eigenvalues []spectrum.Eigenvalue
	where := fmt.Sprintf("ζ = %d, d = %d", zeta, dim)
	switch s.Domain {
	case "torus":
		waves := make([][]int, len(frequencies))
		for i, f := range frequencies {
			waves[i] = slices.Concat(f, make([]int, dim-len(f)))
		}
		where = fmt.Sprintf("torus, d = %d", dim)
		eigenvalues, err = spectrum.Torus(ctx, k, waves)
	case "sphere":
		eigenvalues, err = spectrum.Sphere(ctx, k, zeta, slices.Concat(frequencies...))
	default:
		eigenvalues, err = spectrum.Multisphere(ctx, k, zeta, dim, frequencies)
	}
	if err != nil {
		if ctx.Err() != nil || errors.Is(err, spectrum.ErrTooCostly) || errors.Is(err, spectrum.ErrUnknown) {
			return err
		}
		return usagef("%s with %s: %w", s.Kernel, where, err) // all its inputs come from the flags
	}
	if reach := reachOf(k); s.Dim == nil && s.Shape == "" && reach > dim {
		c.logf("note: the receptive field has %d pixels and the input %d, the length of the multi-index; --dim %[1]d would hold it", reach, dim)
	}

	r := spectrumTable(c, frequencies, eigenvalues)
	r.plot = func(w io.Writer, format string) error {
		title := fmt.Sprintf("%v (%s)", k, where)
		return writeFigure(w, plotSpectrum(title, frequencies, eigenvalues, s.Domain == "torus"), format)
	}
	return out.write(ctx, r)
}

// reachOf returns the side of a convolutional network's receptive field, and 0 for any other kernel.
func reachOf(k kernel.Kernel) int {
	switch k := k.(type) {
	case kernel.ArcCosine:
		return k.Layers().Reach
	case kernel.Network:
		return k.Reach()
	}
	return 0
}

// unknownError is the cell of an error that is not known. An .npy file has +Inf for it.
const unknownError = "unknown"

// spectrumTable lays out the eigenvalues, with a note on those that are not to be trusted.
func spectrumTable(c *console, frequencies [][]int, eigenvalues []spectrum.Eigenvalue) result {
	r := result{header: []string{"k", "eigenvalue", "multiplicity", "error"}}
	var unknown, unresolved int
	for i, e := range eigenvalues {
		var bound any = e.Error
		if math.IsInf(e.Error, 1) {
			bound = unknownError
			unknown++
		} else if e.Error > math.Abs(e.Value)/10 {
			unresolved++
		}
		r.rows = append(r.rows, []any{frequencyCell(frequencies[i]), e.Value, e.Multiplicity, bound})
	}
	if unknown > 0 {
		c.logf("note: %d of %d eigenvalues are unknown, since the kernel is too narrow to integrate on these pixels; "+
			"their values mean nothing, and a plot leaves them out", unknown, len(eigenvalues))
	}
	if unresolved > 0 {
		c.logf("note: %d of %d eigenvalues are not resolved to 10%%; see the error column", unresolved, len(eigenvalues))
	}
	return r
}

// sizes returns the channels of a pixel, and the number of pixels or, on the torus, of coordinates.
func (s *spectrumCommand) sizes(shape kernel.Shape, frequencies [][]int) (zeta, dim int, err error) {
	longest := len(slices.MaxFunc(frequencies, func(a, b []int) int { return cmp.Compare(len(a), len(b)) }))
	zeta, dim = 3, longest
	torus := s.Domain == "torus"
	if s.Shape != "" {
		dim = max(shape.Height, 1) * shape.Width
		if torus {
			dim *= shape.Channels
		} else if shape.Channels > 1 {
			zeta = shape.Channels
		}
	}
	switch {
	case s.Dim != nil && s.Shape != "" && *s.Dim != dim:
		return 0, 0, usagef("--dim is %d, and --shape %s makes it %d", *s.Dim, s.Shape, dim)
	case s.Zeta != nil && torus:
		return 0, 0, usagef("--zeta is for spheres; the torus takes --dim")
	case s.Zeta != nil && shape.Channels > 1 && *s.Zeta != zeta:
		return 0, 0, usagef("--zeta is %d, and --shape %s has %d channels", *s.Zeta, s.Shape, zeta)
	}
	zeta, dim = *cmp.Or(s.Zeta, &zeta), *cmp.Or(s.Dim, &dim)
	switch {
	case dim < longest:
		return 0, 0, usagef("--k has a multi-index of length %d, and the input's size is %d", longest, dim)
	case s.Domain == "sphere" && dim != 1:
		return 0, 0, usagef("a sphere is one pixel, with --zeta for its dimension and single degrees in --k; for %d pixels use --domain multisphere", dim)
	case torus && dim > maxFrequencyValues/len(frequencies):
		return 0, 0, usagef("%d wave vectors of length %d are more than %d numbers", len(frequencies), dim, maxFrequencyValues)
	}
	return zeta, dim, nil
}

// parseFrequencies reads multi-indices between commas. Their entries lie between
// colons, and each may be a range lo..hi, of which the last runs fastest.
func parseFrequencies(text string) (frequencies [][]int, err error) {
	var size float64
	for item := range strings.SplitSeq(text, ",") {
		var first, spans []int
		count := 1.0
		for entry := range strings.SplitSeq(item, ":") {
			loText, hiText, isRange := strings.Cut(entry, "..")
			if !isRange {
				hiText = loText
			}
			lo, loErr := strconv.ParseInt(strings.TrimSpace(loText), 10, 32)
			hi, hiErr := strconv.ParseInt(strings.TrimSpace(hiText), 10, 32)
			if loErr != nil || hiErr != nil {
				return nil, fmt.Errorf("cannot read %q: write whole numbers (0,1,2), multi-indices (2:0:1) or ranges (0..1000, 0..4:0..4)", item)
			}
			if hi < lo {
				return nil, fmt.Errorf("the range %s is empty: put the lower end first", entry)
			}
			first, spans, count = append(first, int(lo)), append(spans, int(hi-lo+1)), count*float64(hi-lo+1)
		}
		if size += count * float64(len(first)); size > maxFrequencyValues {
			return nil, fmt.Errorf("the frequencies come to %.3g numbers or more, and the limit is %d", size, maxFrequencyValues)
		}
		for _, index := range combin.Cartesian(spans) {
			for i, lo := range first {
				index[i] += lo
			}
			frequencies = append(frequencies, index)
		}
	}
	return frequencies, nil
}

func frequencyCell(index []int) any {
	if len(index) == 1 {
		return index[0]
	}
	entries := make([]string, len(index))
	for i, k := range index {
		entries[i] = strconv.Itoa(k)
	}
	return strings.Join(entries, ":")
}
