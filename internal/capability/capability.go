// Package capability asks a value for an optional interface.
package capability

import "reflect"

// Of returns v as the interface T, unless v embeds a field that has T's methods.
//
// A struct that embeds a kernel inherits methods that describe that kernel, and
// usually overrides Eval, so that they are untrue of the struct.
func Of[T any](v any) (T, bool) {
	var none T
	c, ok := v.(T)
	if !ok {
		return none, false
	}
	t := reflect.TypeOf(v)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() == reflect.Struct {
		want := reflect.TypeFor[T]()
		for i := range t.NumField() {
			if f := t.Field(i); f.Anonymous && (f.Type.Implements(want) || reflect.PointerTo(f.Type).Implements(want)) {
				return none, false
			}
		}
	}
	return c, true
}
