package dataset

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/internal/datafile"
	"github.com/convspectra/convspectra/internal/table"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A record of CIFAR-10 is a label byte, then the red, green and blue planes.
const (
	cifarSide   = 32
	cifarPlane  = cifarSide * cifarSide
	cifarRecord = 1 + 3*cifarPlane

	cifarFolder  = "cifar-10-batches-bin" // in the archive
	cifarArchive = "cifar-10-binary.tar.gz"
)

var cifarClasses = []string{"airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"}

// A batch is one file of records.
type batch struct {
	name string
	data []byte
}

func cifarFiles(split Split) []string {
	if split == Test {
		return []string{"test_batch.bin"}
	}
	return []string{"data_batch_1.bin", "data_batch_2.bin", "data_batch_3.bin", "data_batch_4.bin", "data_batch_5.bin"}
}

// readCIFARFolder reads the batches in dir, or in the folder or archive in dir.
func readCIFARFolder(dir string, o Options) (*Set, error) {
	names := cifarFiles(o.Split)
	for _, folder := range []string{dir, filepath.Join(dir, cifarFolder)} {
		var batches []batch
		for _, name := range names {
			file := filepath.Join(folder, name)
			data, err := datafile.Load(file)
			if err == nil {
				batches = append(batches, batch{file, data})
			} else if !errors.Is(err, os.ErrNotExist) {
				return nil, datafile.In(file, err)
			}
		}
		if batches != nil {
			return readCIFARSplit(batches, o)
		}
	}
	archive := filepath.Join(dir, cifarArchive)
	data, err := datafile.Load(archive)
	if errors.Is(err, os.ErrNotExist) {
		return nil, datafile.Errorf("it is a folder, but has neither %s nor %s: a folder must hold the binary version of CIFAR-10, or IDX files such as train-images-idx3-ubyte", names[0], cifarArchive)
	} else if err != nil {
		return nil, datafile.In(archive, err)
	}
	return readCIFARArchive(data, o)
}

func isTar(data []byte) bool {
	const magicAt = 257
	return len(data) > magicAt+6 && string(data[magicAt:magicAt+5]) == "ustar" && data[magicAt-1] == 0
}

func readCIFARArchive(data []byte, o Options) (*Set, error) {
	names := cifarFiles(o.Split)
	var batches []batch
	source := bytes.NewReader(data)
	for archive := tar.NewReader(source); ; {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, datafile.Damaged(err)
		}
		if name := path.Base(h.Name); slices.Contains(names, name) && h.Typeflag == tar.TypeReg {
			rest := data[len(data)-source.Len():]
			if h.Size > int64(len(rest)) {
				return nil, datafile.Errorf("the archive claims %d bytes for %s, and only %d follow", h.Size, name, len(rest))
			}
			if slices.ContainsFunc(batches, func(b batch) bool { return b.name == name }) {
				return nil, datafile.Errorf("the archive holds %s twice", name)
			}
			batches = append(batches, batch{name, rest[:h.Size]})
		}
	}
	if batches == nil {
		return nil, datafile.Errorf("the archive has no %s: only the binary version of CIFAR-10 can be read", names[0])
	}
	slices.SortFunc(batches, func(a, b batch) int { return strings.Compare(a.name, b.name) })
	return readCIFARSplit(batches, o)
}

// readCIFARSplit reads the batches of a split, and adds a note if some are missing.
func readCIFARSplit(batches []batch, o Options) (*Set, error) {
	s, err := readCIFAR(batches, o)
	if all := len(cifarFiles(o.Split)); err == nil && len(batches) < all {
		s.notef("found only %d of the %d training batches", len(batches), all)
	}
	return s, err
}

// readCIFAR converts the records that o picks, and no others. Pixels are scaled to [0, 1].
func readCIFAR(batches []batch, o Options) (*Set, error) {
	if err := o.checkImages(); err != nil {
		return nil, err
	}
	var records [][]byte
	var labels []string
	for _, b := range batches {
		in := ""
		if len(batches) > 1 || filepath.Base(b.name) == "test_batch.bin" {
			in = "in " + filepath.Base(b.name) + ", "
		}
		if len(b.data) == 0 || len(b.data)%cifarRecord != 0 {
			return nil, datafile.Errorf("%s%d bytes are not a whole number of CIFAR-10 records of %d: the file is cut short, or of another kind", in, len(b.data), cifarRecord)
		}
		for i := range len(b.data) / cifarRecord {
			r := b.data[i*cifarRecord:][:cifarRecord]
			if int(r[0]) >= len(cifarClasses) {
				return nil, datafile.Errorf("%srecord %d has the label %d, and those of CIFAR-10 run from 0 to 9", in, i+1, r[0])
			}
			records, labels = append(records, r), append(labels, strconv.Itoa(int(r[0])))
		}
	}

	o.Classes = slices.Clone(o.Classes)
	for i, class := range o.Classes {
		if j := slices.Index(cifarClasses, strings.ToLower(class)); j >= 0 {
			o.Classes[i] = strconv.Itoa(j)
		} else if !table.IsNumber(class) {
			return nil, datafile.Errorf("CIFAR-10 has no class %s; its classes are 0 to 9, or %s", datafile.Quote(class), strings.Join(cifarClasses, ", "))
		}
	}
	rows, err := o.pick(len(records), labels)
	if err != nil {
		return nil, err
	}
	if err := datafile.CheckMemory(len(rows), 3*cifarPlane); err != nil {
		return nil, err
	}
	s := &Set{
		X:      mat.NewDense(len(rows), 3*cifarPlane, nil),
		Y:      mat.NewDense(len(rows), 1, nil),
		Labels: elements(labels, rows),
		Shape:  kernel.Shape{Height: cifarSide, Width: cifarSide, Channels: 3},
	}
	s.ClassNames = map[string]string{}
	for i, name := range cifarClasses {
		s.ClassNames[strconv.Itoa(i)] = name
	}
	for i, row := range rows {
		s.Y.Set(i, 0, float64(records[row][0]))
		x := s.X.RawRowView(i)
		for k, b := range records[row][1:] {
			x[k%cifarPlane*3+k/cifarPlane] = float64(b) / 255
		}
	}
	return s, nil
}

// checkImages refuses the options that do not apply to a collection of labelled images.
func (o Options) checkImages() error {
	if len(o.Target) > 0 || len(o.Ignore) > 0 || o.TargetFile != "" {
		return datafile.Errorf("these images come with their labels, so no target or column can be chosen")
	}
	return nil
}
