//go:build !((linux || darwin || windows) && (amd64 || arm64)) || noblas

package linalg

import "errors"

func open(string, threadPlan) (routines, error) {
	return nil, errors.New("this build cannot open native libraries")
}
