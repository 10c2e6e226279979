package study

import (
	"reflect"
	"slices"
	"strings"
)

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
