package kernel

import (
	"regexp"
	"slices"
	"strings"
)

// Fill returns spec with key=value added, if its kernel has that key and the spec leaves it out or gives it as auto.
// Any other spec, a faulty one included, comes back as it is. So a program can have defaults of its own, as package model does.
func Fill(spec, key, value string) string {
	if open, end := strings.Index(spec, "["), strings.LastIndex(spec, "]"); 0 <= open && open < end {
		if name := strings.TrimSpace(spec[:open]); name == "gpk" || name == "ntk" {
			return spec // Layers have no keys.
		}
		return spec[:open+1] + Fill(spec[open+1:end], key, value) + spec[end:]
	}
	name, list, _ := strings.Cut(spec, ":")
	name = strings.TrimSpace(name)
	f, err := splitFields(name, list)
	if err != nil || !slices.Contains(keysOf(name), key) || f.values["c"] == "ntk" {
		return spec
	}
	switch given, ok := f.values[key]; {
	case given == "auto":
		return regexp.MustCompile(key+`\s*=\s*auto`).ReplaceAllLiteralString(spec, key+"="+value)
	case ok:
		return spec
	case len(f.values) == 0:
		return name + ":" + key + "=" + value
	}
	return spec + "," + key + "=" + value
}

// keysOf returns the keys of a name, or nil if there is no such name.
func keysOf(name string) []string {
	for _, s := range specKeys {
		if s.name == name {
			return s.keys
		}
	}
	return nil
}
