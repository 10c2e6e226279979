package gonb

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/convspectra/convspectra/scripts/tools/internal/child"
)

// The numbers that end the names of the kernel's sockets.
const (
	shellPort = iota + 1
	iopubPort
	stdinPort
	controlPort
	heartbeatPort
)

// A process is a running gonb, with a private folder for its sockets, its log
// and all the temporary files of it and of its cells.
type process struct {
	*child.Process
	temp string
}

func startProcess(ctx context.Context, dir, key string, env []string) (*process, error) {
	program, err := exec.LookPath("gonb")
	if err != nil {
		return nil, fmt.Errorf("%w; scripts/run builds it and puts it on the path", err)
	}
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	temp, err := child.TempDir()
	if err != nil {
		return nil, err
	}
	p := &process{temp: temp}
	if err := p.start(program, dir, key, strings.TrimSpace(string(goroot)), env); err != nil {
		_ = os.RemoveAll(temp)
		return nil, err
	}
	return p, nil
}

func (p *process) start(program, dir, key, goroot string, env []string) error {
	// Unix sockets in a private folder cannot clash with another kernel's ports.
	connection, err := json.Marshal(map[string]any{
		"transport": "ipc", "ip": filepath.Join(p.temp, "socket"), "key": key, "signature_scheme": "hmac-sha256",
		"shell_port": shellPort, "iopub_port": iopubPort, "stdin_port": stdinPort,
		"control_port": controlPort, "hb_port": heartbeatPort,
	})
	if err != nil {
		return err
	}
	file := filepath.Join(p.temp, "kernel-0.json")
	if err := os.WriteFile(file, connection, 0o600); err != nil {
		return err
	}
	cmd := exec.Command(program, "--kernel", file, "--raw_error")
	cmd.Dir = dir
	// GoNB starts gopls if it is on the path, outside its own process group,
	// and a headless run has no use for it. Start restores the path afterwards.
	cmd.Env = append(cmd.Environ(), "TMPDIR="+p.temp, "PATH="+filepath.Join(goroot, "bin"))
	cmd.Env = append(cmd.Env, env...)
	p.Process, err = child.Start(cmd, filepath.Join(p.temp, "log"))
	return err
}

func (p *process) socket(port int) string {
	return fmt.Sprintf("%s-%d", filepath.Join(p.temp, "socket"), port)
}

// stop ends the kernel and all that it started, and removes their files.
func (p *process) stop() {
	p.Kill()
	_ = os.RemoveAll(p.temp)
}
