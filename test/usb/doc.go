// Package usb prints through a real kernel's USB stack, with no hardware.
//
// The test boots Debian's kernel in QEMU. Inside, a second copy of the test makes printers out of the kernel's USB
// gadgets, plugs them into a virtual host controller, and runs the real box against them.
package usb
