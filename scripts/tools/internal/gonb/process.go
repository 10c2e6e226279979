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

// startProcess starts gonb. Its sockets, its log and all the temporary files of
// it and of its cells go into the private folder temp.
func startProcess(ctx context.Context, dir, temp, key string, env []string) (*child.Process, error) {
	program, err := exec.LookPath("gonb")
	if err != nil {
		return nil, fmt.Errorf("%w; scripts/run builds it and puts it on the path", err)
	}
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	// Unix sockets in a private folder cannot clash with another kernel's ports.
	connection, err := json.Marshal(map[string]any{
		"transport": "ipc", "ip": filepath.Join(temp, "socket"), "key": key, "signature_scheme": "hmac-sha256",
		"shell_port": shellPort, "iopub_port": iopubPort, "stdin_port": stdinPort,
		"control_port": controlPort, "hb_port": heartbeatPort,
	})
	if err != nil {
		return nil, err
	}
	file := filepath.Join(temp, "kernel-0.json")
	if err := os.WriteFile(file, connection, 0o600); err != nil {
		return nil, err
	}
	cmd := exec.Command(program, "--kernel", file, "--raw_error")
	cmd.Dir = dir
	// GoNB starts gopls if it is on the path, outside its own process group,
	// and a headless run has no use for it. Start restores the path afterwards.
	cmd.Env = append(cmd.Environ(), "TMPDIR="+temp, "PATH="+filepath.Join(strings.TrimSpace(string(goroot)), "bin"))
	cmd.Env = append(cmd.Env, env...)
	return child.Start(cmd, filepath.Join(temp, "log"))
}

// socket returns the path of one of the kernel's sockets.
func (k *Kernel) socket(port int) string {
	return fmt.Sprintf("%s-%d", filepath.Join(k.temp, "socket"), port)
}
