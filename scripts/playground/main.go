// Playground answers the requests of the book's playground, for which it is compiled to WebAssembly.
//
// It reads jobs as JSON from standard input, and writes a line of JSON for each event. It stops
// at the first error. worker.js connects those two streams to the page.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"time"

	"github.com/convspectra/convspectra/pkg/spectrum"
	"github.com/convspectra/convspectra/pkg/study"
)

// memoryLimit is what a phone's browser can be expected to give one tab. The library refuses a job that needs more.
const memoryLimit = 512 << 20

// A job is a subcommand with its flags, which have the names of a request's fields.
type job struct {
	Command string          `json:"command"`
	Flags   json.RawMessage `json:"flags"`
}

// An event has one of its fields set.
type event struct {
	Progress float64 `json:"progress,omitzero"` // the share of the trials that is done
	Answer   *answer `json:"answer,omitzero"`
	Error    string  `json:"error,omitzero"`
	// File is the last answer's figure in another format. These take longer, so they follow the last job.
	File *file `json:"file,omitzero"`
}

type answer struct {
	Request any          `json:"request"` // with its defaults filled in
	Notes   []study.Note `json:"notes"`
	CSV     string       `json:"csv"`
	SVG     string       `json:"svg"`
}

type file struct {
	Format string `json:"format"`
	Data   []byte `json:"data"`
}

func main() {
	debug.SetMemoryLimit(memoryLimit)
	out := json.NewEncoder(os.Stdout)
	send := func(e event) {
		if err := out.Encode(e); err != nil {
			panic(err)
		}
	}
	if err := serve(os.Stdin, send); err != nil {
		send(event{Error: err.Error()})
	}
}

func serve(in io.Reader, send func(event)) error {
	var jobs []job
	if err := json.NewDecoder(in).Decode(&jobs); err != nil {
		return err
	}
	options := study.Options{Progress: func(_ string, done, total int) {
		if done > 0 {
			send(event{Progress: float64(done) / float64(total)})
		}
	}}
	for i, j := range jobs {
		result, refused := j.run(options) // A spectrum of two kernels may have both.
		if result == nil {
			return refused
		}
		var csv, svg bytes.Buffer
		figure := result.Figure()
		if err := result.Table.WriteCSV(&csv); err != nil {
			return err
		}
		if err := figure.WriteSVG(&svg); err != nil {
			return err
		}
		send(event{Answer: &answer{result.Request, result.Notes, csv.String(), svg.String()}})
		if refused != nil {
			return refused
		}
		if i == len(jobs)-1 {
			return sendFiles(figure, send)
		}
	}
	return nil
}

func (j job) run(o study.Options) (*study.Result, error) {
	switch j.Command {
	case "spectrum":
		return ask(study.Spectrum, j.Flags, o)
	case "curve":
		return ask(study.Curve, j.Flags, o)
	}
	return nil, fmt.Errorf("the playground has no command %q", j.Command)
}

// ask reads flags as a request, and answers it within the flag budget.
func ask[Request any](answer func(context.Context, Request, study.Options) (*study.Result, error), flags []byte, o study.Options) (*study.Result, error) {
	var request Request
	if err := json.Unmarshal(flags, &request); err != nil {
		return nil, err
	}
	var limit struct{ Budget string }
	if err := json.Unmarshal(flags, &limit); err != nil {
		return nil, err
	}
	budget, err := time.ParseDuration(limit.Budget)
	if err != nil {
		return nil, err
	}
	return answer(spectrum.WithBudget(context.Background(), budget), request, o)
}

func sendFiles(figure study.Figure, send func(event)) error {
	for format, write := range map[string]func(io.Writer) error{"png": figure.WritePNG, "pdf": figure.WritePDF} {
		var data bytes.Buffer
		if err := write(&data); err != nil {
			return err
		}
		send(event{File: &file{format, data.Bytes()}})
	}
	return nil
}
