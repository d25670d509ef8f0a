package rig

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// A Cable is the printer's end of a serial line, made of a pseudo-terminal.
type Cable struct {
	*os.File
	// Port is the box's end. It is held open, since a pseudo-terminal hangs up when a real line would not.
	Port *os.File
}

// NewCable returns a cable with nothing at either end.
func NewCable() (*Cable, error) {
	printer, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	number, err := unix.IoctlGetInt(int(printer.Fd()), unix.TIOCGPTN)
	unlocked := unix.IoctlSetPointerInt(int(printer.Fd()), unix.TIOCSPTLCK, 0)
	port, opened := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err := cmp.Or(err, unlocked, opened); err != nil {
		return nil, errors.Join(err, printer.Close())
	}
	return &Cable{printer, port}, nil
}

// URL returns the port's address, to which options can be added with &.
func (c *Cable) URL() string { return "serial://" + c.Port.Name() + "?baud=9600" }

// Close pulls the cable out, as when a USB adapter is unplugged.
func (c *Cable) Close() error { return errors.Join(c.File.Close(), c.Port.Close()) }
