//go:build !purego

package vector

import "golang.org/x/sys/cpu"

func assemblyPaths() (available []path) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		available = append(available, pathAVX512)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		available = append(available, pathAVX2)
	}
	return available
}
