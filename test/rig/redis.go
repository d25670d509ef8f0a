package rig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
)

// Redis is a throwaway Redis server.
type Redis struct {
	// Addr is its HOST:PORT.
	Addr string

	dir     string
	process *Process
}

// StartRedis starts redis-server with its files in a new folder under parent,
// or under the system's temporary folder if parent is empty. It keeps nothing on
// disk unless options, such as "--appendonly", "yes", tell it to.
func StartRedis(ctx context.Context, parent string, options ...string) (*Redis, error) {
	addr, err := FreeAddr()
	if err != nil {
		return nil, err
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "redis-")
	if err != nil {
		return nil, err
	}
	args := append([]string{"--bind", host, "--port", port, "--dir", dir, "--save", ""}, options...)
	process, err := Start("redis-server", args...)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	r := &Redis{Addr: addr, dir: dir, process: process}

	err = process.WaitReady(ctx, func(ctx context.Context) error {
		reply, err := Run(ctx, "redis-cli", "-h", host, "-p", port, "PING")
		if err == nil && reply != "PONG" {
			return fmt.Errorf("PING answered %q", reply)
		}
		return err
	})
	if err != nil {
		process.Kill()
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return r, nil
}

// Stop ends the server and deletes its files.
func (r *Redis) Stop() error {
	return errors.Join(r.process.Stop(), os.RemoveAll(r.dir))
}
