package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"time"

	"github.com/convspectra/convspectra/scripts/tools/internal/child"
)

// labURL matches only an address on loopback, with a token.
var labURL = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/\S*\?token=\w+\s`)

// startLab starts the scripts/lab of the checkout at root, with its settings in
// temp, and waits until it refuses a request without the token. It returns the
// address that the script prints, which has the token.
func startLab(ctx context.Context, root, temp string) (url string, stop func(), err error) {
	// JupyterLab draws only the cells in view, unless it is told to draw all.
	settings := filepath.Join(temp, "settings")
	file := filepath.Join(settings, "@jupyterlab", "notebook-extension", "tracker.jupyterlab-settings")
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return "", nil, err
	}
	if err := os.WriteFile(file, []byte(`{"windowingMode": "none"}`), 0o644); err != nil {
		return "", nil, err
	}
	cmd := exec.Command(filepath.Join(root, "scripts", "lab"), "--no-browser", "--expose-app-in-browser")
	cmd.Env = append(cmd.Environ(), "JUPYTERLAB_SETTINGS_DIR="+settings, "JUPYTERLAB_WORKSPACES_DIR="+filepath.Join(temp, "workspaces"))
	p, err := child.Start(cmd, filepath.Join(temp, "lab.log"))
	if err != nil {
		return "", nil, err
	}
	stop = func() { p.Stop(30 * time.Second) } // The time to shut its kernels down.
	for {
		if m := labURL.FindStringSubmatch(p.Log()); m != nil {
			if err := needsToken(ctx, m[1]); err == nil {
				return m[0][:len(m[0])-1], stop, nil
			} else if !errors.Is(err, syscall.ECONNREFUSED) { // It prints the address before it listens.
				stop()
				return "", nil, err
			}
		}
		select {
		case <-p.Done():
			return "", nil, fmt.Errorf("scripts/lab ended (%s):\n%s", p.Ending(), p.Log())
		case <-ctx.Done():
			stop()
			return "", nil, fmt.Errorf("scripts/lab did not start: %w\n%s", context.Cause(ctx), p.Log())
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// needsToken returns an error unless the server refuses a request without the token.
func needsToken(ctx context.Context, origin string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+"/api/contents", nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusForbidden {
		return fmt.Errorf("JupyterLab answers %q to a request without its token", response.Status)
	}
	return nil
}
