package printer

import (
	"cmp"
	"net"

	"golang.org/x/sys/unix"
)

// unacknowledged returns how many bytes of a half-closed connection have yet to reach the other end.
func unacknowledged(conn *net.TCPConn) (n int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	closed := raw.Control(func(fd uintptr) {
		// A reset that follows the printer's own close never shows in a read.
		if errno, _ := unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_ERROR); errno != 0 {
			err = unix.Errno(errno)
			return
		}
		n, err = unix.IoctlGetInt(int(fd), unix.SIOCOUTQ)
	})
	return max(n-1, 0), cmp.Or(closed, err) // The half-close counts as a byte.
}
