package printer

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// transferBytes is the most that goes in one USB transfer. Only a whole one shows as progress, so it is about what
	// a slow printer takes in a second.
	transferBytes = 2000

	lpGetStatus = 0x060b
)

// usblpLink goes through the kernel's printer driver, which has one transfer in flight and does not say if it failed.
type usblpLink struct {
	node
	inFlight int
	// hasStatus is whether the printer answers the printer class's request for its status.
	hasStatus bool
}

func openUSBLP(path string) (Link, error) {
	device, err := openNode(path)
	if err != nil {
		return nil, err
	}
	l := &usblpLink{node: device}
	l.hasStatus = l.ping() == nil
	return l, nil
}

func (l *usblpLink) ping() error { return l.ioctl(lpGetStatus, unsafe.Pointer(new(int32))) }

func (l *usblpLink) Write(data []byte) (int, error) {
	n, err := l.node.Write(data[:min(len(data), transferBytes)])
	if n > 0 {
		l.inFlight = n
	}
	return n, err
}

func (l *usblpLink) Undelivered() (int, error) {
	if l.inFlight == 0 {
		return 0, nil
	}
	if events, err := l.await(unix.POLLOUT, 0); events&unix.POLLOUT == 0 {
		return l.inFlight, err
	}
	// A transfer that an unplugging cut short ends just as a good one does. Only a further request shows it.
	if l.hasStatus && l.ping() != nil {
		return l.inFlight, errUnplugged
	}
	l.inFlight = 0
	return 0, nil
}
