//go:build !linux

package rig

import "syscall"

// childAttributes cannot tie a child's life to its parent's on this system.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }
