package main

import (
	"context"
	"os"

	"github.com/tillbox/tillbox/test/rig"
)

// startTillbox sets up a new store as its owner would, and serves it with every
// default but the given flags.
func (b *bench) startTillbox(ctx context.Context, flags ...string) (*stack, error) {
	binary, err := b.binary(ctx, rig.Box)
	if err != nil {
		return nil, err
	}
	data, err := os.MkdirTemp(b.dir, "store-")
	if err != nil {
		return nil, err
	}
	if _, err := rig.Run(ctx, binary, "menu", "import", b.menuFile, "--data", data); err != nil {
		return nil, err
	}
	token, err := rig.Run(ctx, binary, "token", "--data", data)
	if err != nil {
		return nil, err
	}
	return b.serve(ctx, tillboxStack, token, binary, append([]string{"serve", "--data", data}, flags...)...)
}
