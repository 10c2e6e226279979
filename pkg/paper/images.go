package paper

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/curve"
	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A task on images is written "source:a/b". The images of side a have the
// target +1 and those of side b have −1; a side lists its classes with "+".

const imageKernels = "Local kernels with Laplacian constituents on s×s patches, targets ±1, no ridge. β is fitted to the four largest sizes. " +
	"Pixels in [0, 1], the stride s/2, no padding, and σ equal to the root of the number of values in a patch are our choice"

// The caption of Fig. S6 has one of these.
const (
	firstImages  = "Each curve trains on the first P training images of the two classes, and tests on all their test images."
	randomImages = "Each point is a mean over random subsets of the largest training set, tested on all the test images of the two classes. " +
		"Standard errors come from resampling the subsets and the test images, and are largely common to the curves of a panel."
)

// describeSubsets updates the caption to say how the curves on CIFAR-10 were measured.
func (f *Figure) describeSubsets() {
	from, to := randomImages, firstImages
	if slices.ContainsFunc(f.Series(), func(s *Series) bool { return s.Curve != nil && s.Curve.StdErr != nil }) {
		from, to = to, from
	}
	f.Caption = strings.Replace(f.Caption, from, to, 1)
}

func figureS6(Scale) *Figure {
	shape := kernel.Shape{Height: 32, Width: 32, Channels: 3}
	return &Figure{
		Title:   "Local kernels on CIFAR-10",
		Caption: imageKernels + ", as is s = 16. " + firstImages,
		Columns: 2,
		Panels: []*Panel{
			panel("X", "Airplane against automobile", imageSeries("cifar10:airplane/automobile", shape, 8, 16, 32)),
			panel("Y", "Cat against dog", imageSeries("cifar10:cat/dog", shape, 8, 16, 32)),
		},
	}
}

func figureS6Digits(Scale) *Figure {
	shape := kernel.Shape{Height: 8, Width: 8, Channels: 1}
	return &Figure{
		Title:   "Local kernels on 8×8 digits, in place of CIFAR-10",
		Caption: imageKernels + ". Each trial trains on random digits, and tests on others. The digits are by Alpaydin and Kaynak (1998).",
		Columns: 2,
		Panels: []*Panel{
			panel("X", "Even against odd", imageSeries("digits:0+2+4+6+8/1+3+5+7+9", shape, 2, 4, 8)),
			panel("Y", "0 to 4 against 5 to 9", imageSeries("digits:0+1+2+3+4/5+6+7+8+9", shape, 2, 4, 8)),
		},
	}
}

func imageSeries(task string, shape kernel.Shape, filters ...int) []*Series {
	var all []*Series
	for _, s := range filters {
		laplace := kernel.Laplace{Sigma: float64(s) * math.Sqrt(float64(shape.Channels))}
		all = append(all, &Series{
			Label:     fmt.Sprintf("s = %d", s),
			Student:   kernel.Local{Constituent: laplace, Filter: s, Stride: s / 2, Pad: kernel.NoPad, Shape: shape},
			Task:      task,
			Predicted: math.NaN(),
		})
	}
	return all
}

// fitFrom returns the least size to which the series' exponent is fitted. On
// real data the paper fits the last decade, which holds four sizes.
func (s *Series) fitFrom() int {
	if s.Task == "" {
		return 0
	}
	return slices.Max(s.Curve.Sizes) / 8
}

// measureImages sets the curve of each series on real data.
func measureImages(ctx context.Context, o Options, scale Scale, series []*Series) error {
	var (
		task    string
		data    curve.Data
		options curve.Options
		err     error
	)
	for i, s := range series {
		if s.Task != task {
			if data, options, err = loadTask(s.Task, o.CIFAR, scale); err != nil {
				return fmt.Errorf("paper: %w", err)
			}
			task = s.Task
			options.Seed, options.Store, options.Shard, options.Workers = o.Seed, o.Store, o.Shard, o.Workers
		}
		options.Progress = progressRange(o.Progress, float64(i)/float64(len(series)), float64(i+1)/float64(len(series)))
		if s.resampled = nil; o.Subsets > 0 && data.TestX != nil {
			err = s.measureSubsets(ctx, o, data, options.Sizes, options.Progress)
		} else {
			s.Curve, err = curve.Measure(ctx, s.Student, data, options)
		}
		if err != nil && !errors.Is(err, kernel.ErrShardDone) {
			return err
		}
	}
	return err
}

// loadTask returns the examples of a task, and the sizes and trials to measure.
func loadTask(task, cifar string, scale Scale) (d curve.Data, o curve.Options, err error) {
	source, sides, _ := strings.Cut(task, ":")
	a, b, ok := strings.Cut(sides, "/")
	positive, negative := strings.Split(a, "+"), strings.Split(b, "+")
	switch {
	case ok && source == "digits":
		o = curve.Options{Sizes: octaves(32, 1024), Trials: map[Scale]int{Quick: 8, Full: 64}[scale]}
		if d.X, d.Y, err = twoSides("", dataset.Options{}, positive, negative); err == nil {
			d.X.Scale(1.0/16, d.X)
		}
	case ok && source == "cifar10" && cifar == "":
		err = errors.New("no folder of CIFAR-10 is given for Fig. S6; S6-digits needs none")
	case ok && source == "cifar10":
		largest := map[Scale]int{Quick: 1024, Full: 8192}[scale]
		o, d.InOrder = curve.Options{Sizes: octaves(128, largest)}, true
		if d.X, d.Y, err = twoSides(cifar, dataset.Options{Rows: largest}, positive, negative); err == nil {
			d.TestX, d.TestY, err = twoSides(cifar, dataset.Options{Split: dataset.Test}, positive, negative)
		}
	default:
		err = fmt.Errorf("unknown task %q", task)
	}
	return d, o, err
}

// twoSides returns the images of both sides, in the order of their files, with
// the targets ±1. Without a folder of CIFAR-10 they are the digits.
func twoSides(cifar string, o dataset.Options, positive, negative []string) (x, y *mat.Dense, err error) {
	var images *dataset.Set
	if o.Classes = slices.Concat(positive, negative); cifar == "" {
		images, err = dataset.Digits().Select(o.Classes...)
	} else {
		images, err = dataset.Read(cifar, o)
	}
	if err != nil {
		return nil, nil, err
	}
	y = mat.NewDense(images.Len(), 1, nil)
	for i, label := range images.Labels {
		y.Set(i, 0, -1)
		if slices.Contains(positive, label) || slices.Contains(positive, images.ClassNames[label]) {
			y.Set(i, 0, 1)
		}
	}
	return images.X, y, nil
}
