package rig

import (
	"context"
	"fmt"
	"net"
)

// FreeAddr returns a loopback address, as HOST:PORT, on which nothing listens.
// It is for a child that must be told its port, or must come back on the same
// one after a crash.
func FreeAddr() (string, error) {
	listener, err := listen()
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func listen() (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("listen on loopback: %w", err)
	}
	return listener, nil
}
