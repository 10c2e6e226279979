package study

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/convspectra/convspectra/pkg/dataset"
	"github.com/convspectra/convspectra/pkg/kernel"
)

// A domain is the distribution from which a request draws points.
type domain struct {
	name      string
	dim, zeta int // as a [CurveRequest] has them
	points    dataset.Sampler
	shape     kernel.Shape // of a point
}

func (d domain) String() string {
	if d.name == "gaussian" {
		return fmt.Sprintf("Gaussian inputs, d = %d", d.dim)
	}
	return fmt.Sprintf("the %s, d = %d", d.name, d.dim)
}

// newDomain completes the sizes of a domain, for the field that needs its points.
func (r *run) newDomain(name string, dim, zeta int, field string) (d domain, err error) {
	d = domain{name: name, shape: r.shape}
	spheres := name == "multisphere" || name == "hypercube"
	if d.dim, d.zeta, err = r.sizesOfShape(spheres, dim, zeta); err != nil {
		return d, err
	}
	if d.name, d.zeta, err = r.orHypercube(name, d.zeta); err != nil {
		return d, err
	}
	if spheres {
		d.zeta = cmp.Or(d.zeta, defaultZeta)
		d.shape.Width, d.shape.Channels = cmp.Or(d.shape.Width, d.dim), d.zeta
	}
	d.points = map[string]dataset.Sampler{
		"cube":        dataset.Cube{Dim: d.dim},
		"sphere":      dataset.Sphere{Dim: d.dim},
		"torus":       dataset.Torus{Dim: d.dim},
		"multisphere": dataset.Multisphere{Pixels: d.dim, Zeta: d.zeta},
		"hypercube":   dataset.Hypercube(d.dim),
		"gaussian":    dataset.Gaussian{Dim: d.dim},
	}[name]
	switch {
	case d.points == nil:
		return d, badRequest("`domain` must be cube, sphere, torus, multisphere, hypercube or gaussian, not %q", name)
	case d.dim == 0:
		return d, badRequest("`%s` needs `dim`, of at least 1", field)
	case !spheres && d.zeta != 0:
		return d, badRequest("`zeta` is for `domain` multisphere")
	case d.points.Dims() < 1:
		return d, badRequest("there is no multisphere with `dim` %d and `zeta` %d", d.dim, d.zeta)
	}
	return d, nil
}

// orHypercube gives the hypercube its one channel, and a multisphere of one channel that name.
func (r *run) orHypercube(name string, zeta int) (string, int, error) {
	switch {
	case name == "hypercube" && zeta > 1 && zeta == r.shape.Channels:
		return "", 0, badRequest("a pixel of the hypercube has one channel, and `shape` %s has %d; for an image write the channel last, as in 4x4x1", r.shapeText, zeta)
	case name == "hypercube" && zeta > 1:
		return "", 0, badRequest("a pixel of the hypercube has one channel, and `zeta` is %d; leave it out, or use `domain` multisphere", zeta)
	case name == "hypercube", name == "multisphere" && zeta == 1:
		return "hypercube", 1, nil
	}
	return name, zeta, nil
}

// kernelOnDomain reads the spec in a field, and checks that it fits the domain's points. For sigma=auto it draws
// points of its own, which do not follow the seed.
func (r *run) kernelOnDomain(d domain, field, spec string) (kernel.Kernel, error) {
	k, err := kernel.Parse(spec, d.shape)
	if errors.Is(err, kernel.ErrNeedsInputs) {
		var x *mat.Dense
		if x, err = dataset.Sample(rand.New(rand.NewPCG(1, 1)), d.points, 256); err == nil {
			k, err = r.kernelFor(spec, d.shape, x)
		}
	}
	if err == nil {
		k, err = dataset.KernelOn(k, d.points)
	}
	if h, ok := k.(kernel.Harmonic); ok && err == nil && h.Shape.Channels == 1 && d.name != "hypercube" {
		err = fmt.Errorf("a harmonic needs pixels of at least 2 channels, or `domain` hypercube, and the shape is %v", h.Shape)
	}
	if err != nil {
		return nil, badRequest("`%s`: %w", field, err)
	}
	return k, nil
}

// sizesOfShape completes the size of a domain's points from the request's shape, if it has one. On
// spheres, dim counts the pixels and zeta their channels; elsewhere dim counts the coordinates. A size that is
// still unknown is 0.
func (r *run) sizesOfShape(spheres bool, dim, zeta int) (_, _ int, err error) {
	if dim < 0 || zeta < 0 {
		return 0, 0, badRequest("`dim` and `zeta` cannot be negative")
	}
	if r.shapeText == "" {
		return dim, zeta, nil
	}
	size := max(r.shape.Height, 1) * r.shape.Width
	if namesChannels := strings.ContainsAny(r.shapeText, "xX×"); !spheres {
		size *= r.shape.Channels
	} else if namesChannels {
		if zeta != 0 && zeta != r.shape.Channels {
			return 0, 0, badRequest("`zeta` is %d, and `shape` %s has %d channels", zeta, r.shapeText, r.shape.Channels)
		}
		zeta = r.shape.Channels
	}
	if dim != 0 && dim != size {
		return 0, 0, badRequest("`dim` is %d, and `shape` %s makes it %d", dim, r.shapeText, size)
	}
	return size, zeta, nil
}

const defaultZeta = 3

var (
	errNeedsData    = badRequest("the settings that describe data, such as `target` and `classify`, need `data`")
	errNegativeRows = badRequest("`spectrum-rows` cannot be negative")
)

// isZero reports whether all the values are those of fields that were left out.
func isZero(values ...any) bool {
	return !slices.ContainsFunc(values, func(v any) bool { return !reflect.ValueOf(v).IsZero() })
}
