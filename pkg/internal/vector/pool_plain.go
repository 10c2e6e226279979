//go:build !amd64 || purego

package vector

var pool = poolPlain
