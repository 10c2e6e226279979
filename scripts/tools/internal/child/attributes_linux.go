package child

import "syscall"

// attributes gives the program its own process group, and SIGTERM if its parent is killed.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
