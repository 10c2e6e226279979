//go:build (!amd64 && !arm64) || purego

package vector

func assemblyPaths() []path { return nil }
