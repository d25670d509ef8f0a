//go:build !linux

package printer

import "net"

// unacknowledged cannot ask this kernel, so only a reset shows that a transfer broke.
func unacknowledged(*net.TCPConn) (int, error) { return 0, nil }
