package main

import (
	"context"

	"github.com/convspectra/convspectra/internal/download"
)

type downloadCommand struct {
	Name string `arg:"" enum:"cifar10" help:"The data set: cifar10."`
	Dir  string `arg:"" help:"The folder to put it in."`
	URL  string `name:"url" placeholder:"URL" help:"A mirror of the official archive. The SHA-256 must be the same."`
}

func (*downloadCommand) Help() string {
	return `Saves the binary archive of CIFAR-10 (170 MB) from the University of Toronto.
The other commands take the folder as it is: there is no need to unpack it. A
good copy that is already there is kept, and no partial file is left behind.

    convspectra download cifar10 data/cifar10`
}

func (d *downloadCommand) run(ctx context.Context, c *console) error {
	path, err := download.CIFAR10(ctx, d.Dir, d.URL, func(done, total int) { c.progress("downloading", done, total) })
	if err != nil {
		return err
	}
	c.statusf("%s is complete, and its SHA-256 is right", path)
	c.statusf("CIFAR-10 is by Krizhevsky, Nair and Hinton: cite Krizhevsky, Learning Multiple Layers of Features from Tiny Images (2009)")
	return nil
}
