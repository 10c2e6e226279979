package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/convspectra/convspectra/scripts/tools/internal/child"
)

// A tab is a page of a headless Chromium. It speaks the DevTools protocol over a
// pair of pipes, which opens no port; the few calls needed here do not repay
// compiling bindings for the whole protocol in every lint and vet.
type tab struct {
	process *child.Process
	in, out *os.File
	replies *bufio.Reader
	session string
	calls   int
}

func findChromium(named string) (string, error) {
	if named != "" {
		return exec.LookPath(named)
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("found no Chromium; install it, or name it with --chromium")
}

// openTab starts Chromium, with its files in the folder temp.
func openTab(ctx context.Context, chromium, temp string) (*tab, error) {
	cmd := exec.Command(chromium, "--headless", "--remote-debugging-pipe", "--user-data-dir="+filepath.Join(temp, "profile"),
		"--disable-gpu", "--disable-quic", "--disable-dev-shm-usage", "--no-first-run", "--hide-scrollbars",
		"--disable-background-networking", "--disable-component-update", "--disable-sync")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // Chromium has no sandbox for root.
	}
	cmd.Env = append(cmd.Environ(), "TMPDIR="+temp)
	theirIn, out, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	in, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, out.Close())
	}
	defer theirOut.Close()
	cmd.ExtraFiles = []*os.File{theirIn, theirOut}
	p, err := child.Start(cmd, filepath.Join(temp, "chromium.log"))
	if err != nil {
		return nil, errors.Join(err, in.Close(), out.Close())
	}
	t := &tab{process: p, in: in, out: out, replies: bufio.NewReader(in)}
	if err := t.attach(ctx); err != nil {
		t.close()
		return nil, fmt.Errorf("starting Chromium: %w\n%s", err, p.Log())
	}
	return t, nil
}

type params = map[string]any

func (t *tab) attach(ctx context.Context) error {
	var ids struct{ TargetID, SessionID string }
	if err := t.call(ctx, "Target.createTarget", params{"url": "about:blank"}, &ids); err != nil {
		return err
	}
	if err := t.call(ctx, "Target.attachToTarget", params{"targetId": ids.TargetID, "flatten": true}, &ids); err != nil {
		return err
	}
	t.session = ids.SessionID
	return errors.Join(
		t.call(ctx, "Emulation.setDeviceMetricsOverride", params{"width": 1150, "height": 1600, "deviceScaleFactor": 1, "mobile": false}, nil),
		t.call(ctx, "Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil),
	)
}

func (t *tab) close() {
	t.process.Stop(5 * time.Second)
	_ = t.in.Close() // Their other ends are gone.
	_ = t.out.Close()
}

// call calls a method of the protocol, and stores its result unless that is nil.
func (t *tab) call(ctx context.Context, method string, args params, result any) error {
	defer context.AfterFunc(ctx, func() { _ = t.in.SetReadDeadline(time.Now()) })()
	t.calls++
	request := params{"id": t.calls, "method": method, "params": args}
	if t.session != "" {
		request["sessionId"] = t.session
	}
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if _, err := t.out.Write(append(data, 0)); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	for {
		data, err := t.replies.ReadBytes(0)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
		var reply struct {
			ID     int
			Result json.RawMessage
			Error  *struct{ Message string }
		}
		switch err := json.Unmarshal(data[:len(data)-1], &reply); {
		case err != nil:
			return err
		case reply.ID != t.calls: // An event.
		case reply.Error != nil:
			return fmt.Errorf("%s: %s", method, reply.Error.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
}

// evaluate awaits a JavaScript expression, and stores its value unless that is nil.
func (t *tab) evaluate(ctx context.Context, expression string, value any) error {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	err := t.call(ctx, "Runtime.evaluate", params{"expression": expression, "awaitPromise": true, "returnByValue": true}, &reply)
	switch {
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		return errors.New(reply.ExceptionDetails.Exception.Description)
	case value == nil:
		return nil
	}
	return json.Unmarshal(reply.Result.Value, value)
}

// screenshot saves what the window shows as a PNG file.
func (t *tab) screenshot(ctx context.Context, path string) error {
	var image struct{ Data []byte }
	if err := t.call(ctx, "Page.captureScreenshot", params{}, &image); err != nil {
		return err
	}
	return os.WriteFile(path, image.Data, 0o644)
}
