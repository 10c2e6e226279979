package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// startChromium starts a headless Chromium, at path unless that is empty, and
// returns the context of its tab. chromedp speaks to it over pipes, so no port
// is opened, and turns its sandbox off only for root, who cannot have one.
func startChromium(ctx context.Context, path, temp string) (tab context.Context, stop func(), err error) {
	tab, stop = chromedp.NewContext(ctx, chromedp.WithAllocatorOptions(
		chromedp.ExecPath(path), chromedp.Env("TMPDIR="+temp), chromedp.DisableGPU,
		// With the default flags, these stop Chromium's own use of the network.
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
	))
	err = chromedp.Do(tab, chromedp.EmulateViewport(1150, 1600))
	if err == nil {
		_, err = chromedp.Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
	if err != nil {
		stop()
		return nil, nil, fmt.Errorf("starting Chromium (install it, or name it with --chromium): %w", err)
	}
	return tab, stop, nil
}

// step awaits a call of one of the steps in page.js, and returns its value.
func step[T any](tab context.Context, format string, args ...any) (T, error) {
	value, err := chromedp.Run(tab, chromedp.Evaluate[T]("steps."+fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if errors.Is(err, context.DeadlineExceeded) {
		err = context.Cause(tab)
	}
	return value, err
}
