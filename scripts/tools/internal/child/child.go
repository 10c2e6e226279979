// Package child starts programs so that they can be ended together with their descendants.
package child

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// A Process is a program in a process group of its own, so that Ctrl-C reaches
// only its parent, which then ends it together with its descendants.
type Process struct {
	cmd  *exec.Cmd
	log  string
	done chan struct{}
}

// Start starts cmd, and sends what it prints to the file log.
func Start(cmd *exec.Cmd, log string) (*Process, error) {
	f, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	cmd.Stdout, cmd.Stderr = f, f
	cmd.SysProcAttr = attributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, log: log, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Ending reports the state.
		close(p.done)
	}()
	return p, nil
}

// Done returns a channel that is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Ending waits for the program to end, and says how it did.
func (p *Process) Ending() string {
	<-p.done
	return p.cmd.ProcessState.String()
}

// Log returns what the program has printed.
func (p *Process) Log() string {
	text, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(string(text))
}

// Stop asks the program to end, gives it the time to, and then calls Kill.
func (p *Process) Stop(grace time.Duration) {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
	select {
	case <-p.done:
	case <-time.After(grace):
	}
	p.Kill()
}

// Kill ends the program and its process group.
func (p *Process) Kill() {
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // The group may be empty already.
	<-p.done
}

// TempDir makes a private temporary folder, with a path short enough for Unix
// sockets, whose addresses hold about 100 bytes.
func TempDir() (string, error) {
	parent := os.TempDir()
	if len(parent) > 50 {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "convspectra")
}
