package printer

import (
	"errors"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

var errUnplugged = errors.New("the printer was unplugged or switched off")

func unacknowledged(socket int) (int, error) { return unix.IoctlGetInt(socket, unix.SIOCOUTQ) }

// node is an open device file. It bypasses os.File, whose poller cannot tell an unplugged device from a quiet one.
type node int

func openNode(path string) (node, error) {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return node(fd), nil
}

// await returns those of events that happen within wait.
func (d node) await(events int16, wait time.Duration) (int16, error) {
	fds := []unix.PollFd{{Fd: int32(d), Events: events}}
	_, err := nonblocking(unix.Ppoll(fds, new(unix.NsecToTimespec(wait.Nanoseconds())), nil))
	if fds[0].Revents&unix.POLLHUP != 0 {
		return 0, errUnplugged
	}
	return fds[0].Revents, err
}

func (d node) ioctl(request uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(d), request, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

func (d node) Write(data []byte) (int, error) { return nonblocking(unix.Write(int(d), data)) }

func (d node) Read(buf []byte, wait time.Duration) (int, error) {
	if events, err := d.await(unix.POLLIN, wait); events == 0 {
		return 0, err
	}
	return nonblocking(unix.Read(int(d), buf))
}

func (d node) Close() error { return unix.Close(int(d)) }
