//go:build tools

// Package tools keeps the assembly generator's dependency in go.mod.
package tools

import _ "github.com/mmcloughlin/avo/build"
