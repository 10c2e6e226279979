//go:build !purego

package vector

// Every arm64 processor has NEON.
func assemblyPaths() []path { return []path{pathNEON} }
