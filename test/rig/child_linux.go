package rig

import "syscall"

// childAttributes has the kernel kill a child whose parent is gone: a test that
// panics or times out runs no clean-up.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
