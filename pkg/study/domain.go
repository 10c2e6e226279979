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
	spheres := name == "multisphere"
	if d.dim, d.zeta, err = r.sizesOfShape(spheres, dim, zeta); err != nil {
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
		"gaussian":    dataset.Gaussian{Dim: d.dim},
	}[name]
	switch {
	case d.points == nil:
		return d, badRequest("`domain` must be cube, sphere, torus, multisphere or gaussian, not %q", name)
	case d.dim == 0:
		return d, badRequest("`%s` needs `dim`, of at least 1", field)
	case !spheres && d.zeta != 0:
		return d, badRequest("`zeta` is for `domain` multisphere")
	case d.points.Dims() < 1:
		return d, badRequest("there is no multisphere with `dim` %d and `zeta` %d", d.dim, d.zeta)
	}
	return d, nil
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

var errNeedsData = badRequest("the settings that describe data, such as `target` and `classify`, need `data`")

// isZero reports whether all the values are those of fields that were left out.
func isZero(values ...any) bool {
	return !slices.ContainsFunc(values, func(v any) bool { return !reflect.ValueOf(v).IsZero() })
}
