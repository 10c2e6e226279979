//go:build !unix

package main

// keepPrivate does nothing on a system with no umask, where a file takes its permissions from its folder.
func (*files) keepPrivate() (restore func()) { return func() {} }
