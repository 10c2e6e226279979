package model

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/atomicfile"
	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/npy"
	"github.com/convspectra/convspectra/internal/subsample"
)

const (
	formatPrefix = "convspectra-model/"
	version      = 2
)

// Save is [Predictor.Encode] to a file, which appears whole or not at all.
func (p *Predictor) Save(path string) error { return atomicfile.Write(path, p.Encode) }

// Encode writes the predictor in the package's format. The kernel must be one that a spec
// describes. The fit's warnings are not kept.
func (p *Predictor) Encode(w io.Writer) error {
	h, err := p.header()
	if err != nil {
		return fmt.Errorf("model: %w", err)
	}
	text, err := json.Marshal(h)
	if err != nil {
		return fmt.Errorf("model: %w", err)
	}
	archive := zip.NewWriter(w)
	for _, array := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"header", func(w io.Writer) error { return npy.WriteText(w, text) }},
		{"points", matrixWriter(p.Fit.Points())},
		{"weights", matrixWriter(p.Fit.Weights)},
	} {
		// With a fixed date, equal models are equal files.
		member, err := archive.CreateHeader(&zip.FileHeader{Name: array.name + ".npy", Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err != nil {
			return err
		}
		if err := array.write(member); err != nil {
			return err
		}
	}
	return archive.Close()
}

func matrixWriter(m *mat.Dense) func(io.Writer) error {
	return func(w io.Writer) error { return npy.Write(w, m) }
}

// Load reads a file that [Predictor.Save] wrote. On the same machine and back end, the result
// predicts what the saved one did, to the bit.
func Load(path string) (p *Predictor, err error) {
	data, err := datafile.Load(path)
	if err == nil {
		p, err = decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Decode is [Load] for what [Predictor.Encode] wrote.
func Decode(r io.Reader) (*Predictor, error) {
	data, err := datafile.Inflate(r, 0)
	if err != nil {
		return nil, err
	}
	return decode(data)
}

func decode(data []byte) (*Predictor, error) {
	if !npy.IsArchive(data) {
		return nil, errors.New("it is not a model, or it is damaged: it does not start as an .npz file does")
	}
	archive, err := npy.OpenArchive(data)
	if err != nil {
		return nil, err
	}
	h, err := readHeader(archive)
	if err != nil {
		return nil, err
	}
	points, err := readMatrix(archive, "points")
	if err != nil {
		return nil, err
	}
	weights, err := readMatrix(archive, "weights")
	if err != nil {
		return nil, err
	}
	p, err := h.predictor(points, weights)
	if err != nil {
		return nil, fmt.Errorf("the model is damaged, or comes from a later release: %w", err)
	}
	return p, nil
}

// readHeader looks at the version first, since a later one may differ in all else.
func readHeader(archive *npy.Archive) (*header, error) {
	if !slices.Contains(archive.Names, "header") {
		return nil, fmt.Errorf("it is not a model, or it is damaged: it has no header, and its arrays are %s", datafile.List(archive.Names))
	}
	a, err := archive.Array("header")
	if err != nil {
		return nil, err
	}
	text := []byte(a.Strings(0)[0])
	var first struct {
		Format string `json:"format"`
	}
	err = json.Unmarshal(text, &first)
	number, ours := strings.CutPrefix(first.Format, formatPrefix)
	switch v, _ := strconv.Atoi(number); {
	case err != nil || !ours || v < 1:
		return nil, fmt.Errorf("it is not a model: its header does not name the format %s%d", formatPrefix, version)
	case v > version:
		return nil, fmt.Errorf("the model has format version %d, and this release reads up to %d; install a later one", v, version)
	}
	h := new(header)
	if err := json.Unmarshal(text, h); err != nil {
		return nil, fmt.Errorf("the model's header is damaged: %w", err)
	}
	return h, nil
}

func readMatrix(archive *npy.Archive, name string) (*mat.Dense, error) {
	if !slices.Contains(archive.Names, name) {
		return nil, fmt.Errorf("the model is damaged: it has no %s", name)
	}
	a, err := archive.Array(name)
	if err != nil {
		return nil, err
	}
	if a.IsText() || len(a.Shape) != 2 {
		return nil, fmt.Errorf("the model is damaged: its %s are not a matrix of numbers", name)
	}
	m, err := a.Matrix(subsample.All(a.Shape[0]), subsample.All(a.Shape[1]))
	if err != nil {
		return nil, fmt.Errorf("the model's %s: %w", name, err)
	}
	return m, nil
}
