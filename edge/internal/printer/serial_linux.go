package printer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

var speeds = map[int]uint32{
	1200: unix.B1200, 2400: unix.B2400, 4800: unix.B4800, 9600: unix.B9600, 19200: unix.B19200,
	38400: unix.B38400, 57600: unix.B57600, 115200: unix.B115200, 230400: unix.B230400,
}

// check lets a missing path pass, since an adapter may be plugged in later.
func (s serial) check() error {
	if bad, ok := errors.AsType[*FieldError](s.isTerminal()); ok {
		return bad
	}
	return nil
}

// isTerminal judges the path without opening it, because opening alone sets some devices off, such as a watchdog.
func (s serial) isTerminal() error {
	var file unix.Stat_t
	if err := unix.Stat(s.path, &file); err != nil {
		return &os.PathError{Op: "find", Path: s.path, Err: err}
	}
	if file.Mode&unix.S_IFMT != unix.S_IFCHR || !isSerialPort(unix.Major(file.Rdev), unix.Minor(file.Rdev)) {
		return Invalid("path", "%s is not a serial port", s.path)
	}
	return nil
}

// isSerialPort accepts pseudo-terminals, which bridges to other links offer, but none of the machine's consoles.
func isSerialPort(major, minor uint32) bool {
	const firstPseudo, lastPseudo = 136, 143
	class, _ := os.Readlink(fmt.Sprintf("/sys/dev/char/%d:%d/subsystem", major, minor))
	console := major == 5 || major == 4 && minor < 64
	return firstPseudo <= major && major <= lastPseudo || filepath.Base(class) == "tty" && !console
}

func (s serial) Open(context.Context) (Link, error) {
	if err := s.isTerminal(); err != nil {
		return nil, err
	}
	port, err := openNode(s.path)
	if err != nil {
		return nil, err
	}
	if err := s.configure(int(port)); err != nil {
		return nil, errors.Join(fmt.Errorf("set up %s: %w", s.path, err), port.Close())
	}
	return serialLink{port, s.flow}, nil
}

func (s serial) configure(fd int) error {
	// This also refuses whatever took the terminal's place after it was judged.
	line, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	if err != nil {
		return err
	}
	if unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) != nil {
		return unix.EBUSY
	}
	// Bytes pass as they are. Without HUPCL the modem lines stay up on closing, since some printers reset when they drop.
	line.Iflag, line.Oflag, line.Lflag = unix.IGNBRK|unix.IGNPAR, 0, 0
	line.Cflag = speeds[s.baud] | unix.CS8 | unix.CREAD | unix.CLOCAL
	line.Cc[unix.VMIN], line.Cc[unix.VTIME], line.Cc[unix.VSTART], line.Cc[unix.VSTOP] = 1, 0, 0x11, 0x13
	if s.flow == flowXonXoff {
		line.Iflag |= unix.IXON
	}
	if s.flow == flowRtsCts {
		line.Cflag |= unix.CRTSCTS
	}
	if err := unix.IoctlSetTermios(fd, unix.TCSETS, line); err != nil {
		return err
	}
	return unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH)
}

type serialLink struct {
	node
	flow flow
}

// dsrBytes is how far the line may run ahead of DSR, and so how much the printer must still have room for.
const dsrBytes = 32

func (l serialLink) Write(data []byte) (int, error) {
	if l.flow != flowDsrDtr {
		return l.node.Write(data)
	}
	// The kernel obeys the other kinds of flow control by itself, but not this one.
	lines, err := unix.IoctlGetInt(int(l.node), unix.TIOCMGET)
	if err != nil || lines&unix.TIOCM_DSR == 0 {
		return 0, os.NewSyscallError("read DSR", err)
	}
	queued, err := l.Undelivered()
	if err != nil || queued >= dsrBytes {
		return 0, err
	}
	return l.node.Write(data[:min(len(data), dsrBytes-queued)])
}

func (l serialLink) Undelivered() (int, error) { return unix.IoctlGetInt(int(l.node), unix.TIOCOUTQ) }

// Close leaves it to the kernel to wait for the few bytes that are in the UART itself.
func (l serialLink) Close() error {
	if n, _ := l.Undelivered(); n > 0 {
		_ = unix.IoctlSetInt(int(l.node), unix.TCFLSH, unix.TCOFLUSH) // This fails only if the port is gone.
	}
	return l.node.Close()
}
