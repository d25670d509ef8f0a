//go:build !linux

package printer

import (
	"context"
	"errors"
)

var errNeedsLinux = errors.New("serial and USB printers need Linux")

// unacknowledged cannot ask this kernel, so only a reset shows that a transfer broke.
func unacknowledged(int) (int, error) { return 0, nil }

func (serial) check() error { return Invalid("scheme", "%v", errNeedsLinux) }

func (serial) Open(context.Context) (Link, error) { return nil, errNeedsLinux }

func openUSBLP(string) (Link, error) { return nil, errNeedsLinux }

func openUSBFS(usbPrinter) (Link, error) { return nil, errNeedsLinux }
