package main

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/alecthomas/kong"
)

// subjects are the placeholders of the flags that say what to work on. Two
// values of one look like a request for both, so the last may not simply win.
var subjects = []string{"SPEC", "FILE", "DIR", "URL", "LIST"}

// A recorder decodes a flag that takes one value, and remembers each that it is
// given, where kong keeps only the last.
type recorder struct {
	kong.Mapper
	isBool bool
	// values are in one spelling, and texts as they were typed.
	values, texts []string
}

func (r *recorder) IsBool() bool { return r.isBool }

func (r *recorder) Decode(ctx *kong.DecodeContext, target reflect.Value) error {
	text := ctx.Scan.Peek().String()
	if err := r.Mapper.Decode(ctx, target); err != nil {
		return err
	}
	// kong decodes a default or a variable into the field, and an argument into a copy.
	if target != ctx.Value.Target {
		value := fmt.Sprint(reflect.Indirect(target))
		if r.isBool {
			text = value
		}
		r.values, r.texts = append(r.values, value), append(r.texts, text)
	}
	return nil
}

// recordFlags gives a [recorder] to every flag that takes one value.
func recordFlags(k *kong.Kong) error {
	return kong.Visit(k.Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && flag.Target.Kind() != reflect.Slice {
			flag.Mapper = &recorder{Mapper: flag.Mapper, isBool: flag.IsBool()}
		}
		return next(nil)
	})
}

// checkRepeats refuses two different values of a flag that names a spec, a file
// or a list, and warns that the last counts for any other.
func (c *console) checkRepeats(flags []*kong.Flag) error {
	for _, flag := range flags {
		r, ok := flag.Mapper.(*recorder)
		if !ok {
			continue
		}
		last := len(r.values) - 1
		other := slices.IndexFunc(r.values, func(value string) bool { return value != r.values[last] })
		switch {
		case other < 0:
		case slices.Contains(subjects, flag.PlaceHolder):
			return usagef("--%s takes one value, and is given both %q and %q: run the command once for each", flag.Name, r.texts[other], r.texts[last])
		default:
			c.warnf("--%s is given both %q and %q; only the last counts", flag.Name, r.texts[other], r.texts[last])
		}
	}
	return nil
}
