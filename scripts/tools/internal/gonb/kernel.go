// Package gonb is a headless Jupyter client for the GoNB kernel.
package gonb

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/convspectra/convspectra/scripts/tools/internal/child"
	"github.com/convspectra/convspectra/scripts/tools/internal/ipynb"
)

const startTimeout = time.Minute

// A Kernel is a running GoNB. It executes one cell at a time.
type Kernel struct {
	// Language is the kernel's language_info, for a notebook's metadata.
	Language map[string]any

	process      *child.Process
	temp         string
	session      session
	shell, iopub zmq4.Socket
	messages     chan message
	broken       chan error
	disconnect   context.CancelFunc
}

// Start starts the gonb that is on the path, with dir as its working folder and
// env added to its environment.
func Start(ctx context.Context, dir string, env ...string) (*Kernel, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer in %v", startTimeout))
	defer cancel()
	s := session{id: rand.Text(), key: rand.Text()}
	temp, err := child.TempDir()
	if err != nil {
		return nil, fmt.Errorf("starting the kernel: %w", err)
	}
	p, err := startProcess(ctx, dir, temp, s.key, env)
	if err != nil {
		_ = os.RemoveAll(temp)
		return nil, fmt.Errorf("starting the kernel: %w", err)
	}
	alive, disconnect := context.WithCancel(context.WithoutCancel(ctx))
	quiet := zmq4.WithLogger(log.New(io.Discard, "", 0))
	k := &Kernel{
		process: p, temp: temp, session: s, disconnect: disconnect,
		shell:    zmq4.NewDealer(alive, quiet, zmq4.WithID(zmq4.SocketIdentity(s.id))),
		iopub:    zmq4.NewSub(alive, quiet),
		messages: make(chan message), broken: make(chan error, 2),
	}
	if err = k.connect(ctx); err == nil {
		go k.receive(alive, k.shell)
		go k.receive(alive, k.iopub)
		err = k.handshake(ctx)
	}
	if err == nil {
		err = k.Setenv(ctx, "PATH", os.Getenv("PATH"))
	}
	if err != nil {
		err = fmt.Errorf("starting the kernel: %w\n%s", err, p.Log())
		k.Close()
		return nil, err
	}
	return k, nil
}

// Close ends the kernel and every process that it started, and removes their files.
func (k *Kernel) Close() {
	k.disconnect()
	k.process.Kill()
	_ = os.RemoveAll(k.temp)
	_ = k.shell.Close() // Their other ends are gone.
	_ = k.iopub.Close()
}

func (k *Kernel) connect(ctx context.Context) error {
	// The heartbeat is the last socket that GoNB opens.
	for {
		if _, err := os.Stat(k.socket(heartbeatPort)); err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-k.process.Done():
			return k.exitError()
		case <-time.After(5 * time.Millisecond):
		}
	}
	return errors.Join(
		k.shell.Dial("ipc://"+k.socket(shellPort)),
		k.iopub.Dial("ipc://"+k.socket(iopubPort)),
		k.iopub.SetOption(zmq4.OptionSubscribe, ""),
	)
}

// handshake asks for the kernel's description until the answer comes with its
// broadcasts, which are lost for as long as the subscription has not arrived.
func (k *Kernel) handshake(ctx context.Context) error {
	for {
		attempt, cancel := context.WithTimeout(ctx, time.Second)
		reply, err := k.request(attempt, "kernel_info_request", struct{}{}, func(message) error { return nil })
		cancel()
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			continue
		}
		if err != nil {
			return err
		}
		var info struct {
			Language map[string]any `json:"language_info"`
		}
		err = json.Unmarshal(reply, &info)
		k.Language = info.Language
		return err
	}
}

func (k *Kernel) receive(ctx context.Context, socket zmq4.Socket) {
	for {
		raw, err := socket.Recv()
		var m message
		if err == nil {
			m, err = k.session.decode(raw.Frames)
		}
		if err != nil {
			k.broken <- err
			return
		}
		select {
		case k.messages <- m:
		case <-ctx.Done():
			return
		}
	}
}

// request sends a request and passes its broadcasts to handle. It returns the
// reply, once that has come and the kernel is idle again.
func (k *Kernel) request(ctx context.Context, kind string, content any, handle func(message) error) (json.RawMessage, error) {
	frames, id, err := k.session.encode(kind, content)
	if err != nil {
		return nil, err
	}
	if err := k.shell.SendMulti(zmq4.NewMsgFrom(frames...)); err != nil {
		return nil, k.connectionError(err)
	}
	var reply json.RawMessage
	for idle := false; !idle || reply == nil; {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-k.process.Done():
			return nil, k.exitError()
		case err := <-k.broken:
			return nil, k.connectionError(err)
		case m := <-k.messages:
			switch {
			case m.parent != id:
			case strings.HasSuffix(m.kind, "_reply"):
				reply = m.content
			case m.kind == "status":
				var status struct {
					State string `json:"execution_state"`
				}
				err = json.Unmarshal(m.content, &status)
				idle = status.State == "idle"
			default:
				err = handle(m)
			}
			if err != nil {
				return nil, fmt.Errorf("reading the kernel's %s: %w", m.kind, err)
			}
		}
	}
	return reply, nil
}

func (k *Kernel) exitError() error {
	return fmt.Errorf("the kernel died (%s)", k.process.Ending())
}

// connectionError explains a broken connection. Most often the kernel has exited.
func (k *Kernel) connectionError(err error) error {
	select {
	case <-k.process.Done():
		return k.exitError()
	case <-time.After(2 * time.Second):
		return fmt.Errorf("lost the kernel: %w", err)
	}
}

// Execute runs a cell and returns its outputs, among which is any error of the
// cell's own. If the context ends or the kernel dies first, it returns the
// outputs so far and an error, and the kernel is of no more use.
func (k *Kernel) Execute(ctx context.Context, code string) ([]*ipynb.Output, error) {
	return k.execute(ctx, code, true)
}

// Setenv sets an environment variable for the cells to come.
func (k *Kernel) Setenv(ctx context.Context, name, value string) error {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(value)
	_, err := k.execute(ctx, `%env `+name+` "`+quoted+`"`, false)
	return err
}

func (k *Kernel) execute(ctx context.Context, code string, counted bool) ([]*ipynb.Output, error) {
	c := collector{displays: map[string]*ipynb.Output{}}
	_, err := k.request(ctx, "execute_request", map[string]any{
		"code": code, "silent": false, "store_history": counted,
		"user_expressions": struct{}{}, "allow_stdin": false, "stop_on_error": false,
	}, c.add)
	return c.outputs, err
}

// A collector turns a cell's broadcasts into its outputs, as a front end would.
type collector struct {
	outputs  []*ipynb.Output
	displays map[string]*ipynb.Output
}

func (c *collector) add(m message) error {
	switch m.kind {
	case "stream", "display_data", "update_display_data", "execute_result", "error":
	default:
		return nil
	}
	var content struct {
		ipynb.Output
		Transient struct {
			ID string `json:"display_id"`
		} `json:"transient"`
	}
	if err := json.Unmarshal(m.content, &content); err != nil {
		return err
	}
	o, id := &content.Output, content.Transient.ID
	o.Type = m.kind
	switch last := len(c.outputs) - 1; {
	case m.kind == "update_display_data":
		if shown := c.displays[id]; shown != nil {
			shown.Data, shown.Metadata = o.Data, o.Metadata
		}
	case m.kind == "stream" && last >= 0 && c.outputs[last].Name == o.Name:
		c.outputs[last].Text += o.Text
	default:
		c.outputs = append(c.outputs, o)
		c.displays[id] = o
	}
	return nil
}
