package printer

import (
	"errors"
	"fmt"
	"runtime"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// urb is struct usbdevfs_urb of linux/usbdevice_fs.h.
type urb struct {
	kind, endpoint       uint8
	status               int32
	_                    uint32
	buffer               *byte
	length, actualLength int32
	_                    [4]int32
	_                    uintptr
}

// The requests of that header, as x86, ARM and RISC-V number them: direction, size of the argument, 'U' and a serial.
const (
	submitURB      = 2<<30 | unsafe.Sizeof(urb{})<<16 | 'U'<<8 | 10
	reapURBNoDelay = 1<<30 | unsafe.Sizeof(uintptr(0))<<16 | 'U'<<8 | 13
	claimInterface = 2<<30 | unsafe.Sizeof(uint32(0))<<16 | 'U'<<8 | 15
	clearHalt      = 2<<30 | unsafe.Sizeof(uint32(0))<<16 | 'U'<<8 | 21

	bulk = 3
	// replyBytes is a whole number of packets at any speed, so that no packet overflows it.
	replyBytes = 1024
)

// transfer is one direction of a link. While it is busy, the kernel holds its address.
type transfer struct {
	urb
	data [max(transferBytes, replyBytes)]byte
	busy bool
}

// usbfsLink drives the endpoints itself. Its transfers are asynchronous, because a blocking one that times out does
// not say how much of it arrived.
type usbfsLink struct {
	device  node
	out, in transfer
	unread  []byte
	pinner  runtime.Pinner
}

func openUSBFS(p usbPrinter) (Link, error) {
	device, err := openNode(p.usbfs)
	if err != nil {
		return nil, err
	}
	if err := device.ioctl(claimInterface, unsafe.Pointer(&p.number)); err != nil {
		return nil, errors.Join(fmt.Errorf("claim %s: %w", p.usbfs, err), device.Close())
	}
	l := &usbfsLink{device: device}
	l.out.endpoint, l.in.endpoint = p.out, p.in
	l.pinner.Pin(l)
	return l, nil
}

func (l *usbfsLink) submit(t *transfer, length int) error {
	t.urb = urb{kind: bulk, endpoint: t.endpoint, buffer: &t.data[0], length: int32(length)}
	err := l.device.ioctl(submitURB, unsafe.Pointer(&t.urb))
	t.busy = err == nil
	return err
}

// reap collects the transfers that have ended.
func (l *usbfsLink) reap() error {
	for {
		var ended uintptr
		if err := l.device.ioctl(reapURBNoDelay, unsafe.Pointer(&ended)); errors.Is(err, unix.EAGAIN) {
			return nil
		} else if err != nil {
			return errUnplugged
		}
		t := &l.out
		if ended == uintptr(unsafe.Pointer(&l.in.urb)) {
			t, l.unread = &l.in, l.in.data[:l.in.actualLength]
		}
		if t.busy = false; t.status == 0 {
			continue
		}
		cause := unix.Errno(-t.status)
		if cause == unix.EPIPE {
			_ = l.device.ioctl(clearHalt, unsafe.Pointer(new(uint32(t.endpoint)))) // If it fails, so will the next link.
		}
		return fmt.Errorf("a USB transfer failed: %w", cause)
	}
}

func (l *usbfsLink) Write(data []byte) (int, error) {
	if err := l.reap(); err != nil || l.out.busy {
		return 0, err
	}
	n := copy(l.out.data[:], data)
	if err := l.submit(&l.out, n); err != nil {
		return 0, err
	}
	return n, nil
}

func (l *usbfsLink) Read(buf []byte, wait time.Duration) (int, error) {
	if len(l.unread) == 0 {
		if err := l.listen(wait); err != nil {
			return 0, err
		}
	}
	n := copy(buf, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

func (l *usbfsLink) listen(wait time.Duration) error {
	if l.in.endpoint != 0 && !l.in.busy {
		if err := l.submit(&l.in, replyBytes); err != nil {
			return err
		}
	}
	// For usbfs, POLLOUT means that a transfer has ended.
	if _, err := l.device.await(unix.POLLOUT, wait); err != nil {
		return err
	}
	return l.reap()
}

func (l *usbfsLink) Undelivered() (int, error) {
	if err := l.reap(); err != nil || l.out.busy {
		return int(l.out.length), err
	}
	return 0, nil
}

// Close also cancels the transfers and releases the interface.
func (l *usbfsLink) Close() error {
	defer l.pinner.Unpin()
	return l.device.Close()
}
