//go:build system

package usb

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tillbox/tillbox/test/rig"
)

// gadget is a simulated printer behind the kernel's device side of USB.
type gadget struct {
	*rig.Thermal
	t   *testing.T
	dir string
	// open opens the device side, which must be done anew after each plugging in.
	open    func() (io.ReadWriteCloser, error)
	serving sync.WaitGroup
}

var gadgets int

// newGadget describes a device with one function of some kind and settings, and takes that away when the test ends.
func newGadget(t *testing.T, id, serial, kind string, settings map[string]string) (g *gadget, function string) {
	t.Helper()
	gadgets++
	g = &gadget{Thermal: rig.NewThermal(), t: t, dir: fmt.Sprint("/sys/kernel/config/usb_gadget/", gadgets)}
	function = fmt.Sprintf("functions/%s.g%d", kind, gadgets)
	for _, dir := range []string{"", "strings/0x409", "configs/c.1", function} {
		must(t, os.Mkdir(filepath.Join(g.dir, dir), 0o700))
	}
	vendor, product, _ := strings.Cut(id, ":")
	g.set("idVendor", "0x"+vendor)
	g.set("idProduct", "0x"+product)
	g.set("strings/0x409/serialnumber", serial)
	for name, value := range settings {
		g.set(filepath.Join(function, name), value)
	}
	must(t, os.Symlink(filepath.Join(g.dir, function), filepath.Join(g.dir, "configs/c.1/function")))
	t.Cleanup(func() {
		g.unplug()
		g.serving.Wait()
		// The kernel has only four printer gadgets.
		must(t, errors.Join(os.Remove(filepath.Join(g.dir, "configs/c.1/function")), os.Remove(filepath.Join(g.dir, function))))
	})
	return g, function
}

func (g *gadget) set(name, value string) {
	g.t.Helper()
	must(g.t, os.WriteFile(filepath.Join(g.dir, name), []byte(value+"\n"), 0))
}

// plug puts the printer into one of the two sockets. Each has a bus of its own, so socket 0 is the port 1-1.
func (g *gadget) plug(socket int) {
	g.t.Helper()
	g.serving.Wait()
	// The host must have seen the last device go, and have configured this one: until then, its endpoints come and go.
	g.awaitHost(socket, false)
	g.set("UDC", fmt.Sprint("dummy_udc.", socket))
	g.awaitHost(socket, true)
	link, err := g.open()
	must(g.t, err)
	g.serving.Go(func() { g.Serve(link) })
}

func (g *gadget) awaitHost(socket int, configured bool) {
	g.t.Helper()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(fmt.Sprintf("/sys/bus/usb/devices/%d-1:1.0", socket+1)); (err == nil) == configured {
			return
		}
	}
	g.t.Fatalf("the host did not notice the change at socket %d", socket)
}

// unplug may be called from any goroutine, and when the printer is not plugged in.
func (g *gadget) unplug() {
	g.Drop()
	_ = os.WriteFile(filepath.Join(g.dir, "UDC"), []byte("\n"), 0)
}

// newClassPrinter returns a printer of the USB printer class, which usblp binds.
func newClassPrinter(t *testing.T, id, serial, ieee1284ID string) *gadget {
	t.Helper()
	before := printerGadgets
	printerGadgets++
	t.Cleanup(func() { printerGadgets-- })
	// The gadget drops the last two characters of the ID. A short queue makes it a slow printer.
	g, _ := newGadget(t, id, serial, "printer", map[string]string{"pnp_string": ieee1284ID + "CLS:PRINTER;", "q_len": "2"})
	g.open = func() (io.ReadWriteCloser, error) {
		return os.OpenFile(fmt.Sprint("/dev/g_printer", before), os.O_RDWR|unix.O_NONBLOCK, 0)
	}
	return g
}

// printerGadgets is how many there are, and so the number of the next one's device file.
var printerGadgets int

// newVendorPrinter returns a printer that no driver binds. Its data goes to its second interface, so that neither the
// interface nor the endpoints are those that a program might assume.
func newVendorPrinter(t *testing.T, id string) *gadget {
	t.Helper()
	g, function := newGadget(t, id, "", "ffs", nil)
	dir := t.TempDir()
	must(t, unix.Mount(strings.TrimPrefix(function, "functions/ffs."), dir, "functionfs", 0, ""))
	control, err := os.OpenFile(filepath.Join(dir, "ep0"), os.O_RDWR, 0)
	must(t, err)
	t.Cleanup(func() {
		g.unplug()
		g.serving.Wait()
		must(t, errors.Join(control.Close(), unix.Unmount(dir, unix.MNT_DETACH)))
	})
	for _, block := range [][]byte{vendorDescriptors(), functionFS(2, nil, 0, 0)} {
		_, err := control.Write(block)
		must(t, err)
	}
	g.open = func() (io.ReadWriteCloser, error) {
		out, err1 := unix.Open(filepath.Join(dir, "ep3"), unix.O_RDWR|unix.O_CLOEXEC, 0)
		in, err2 := unix.Open(filepath.Join(dir, "ep4"), unix.O_RDWR|unix.O_CLOEXEC, 0)
		return endpoints{os.NewFile(uintptr(out), "out"), os.NewFile(uintptr(in), "in"), g}, errors.Join(err1, err2)
	}
	return g
}

// vendorDescriptors has a storage-class decoy and then the printer, each with a bulk endpoint either way.
func vendorDescriptors() []byte {
	const fullAndHighSpeed, descriptorsEach = 3, 6
	var body []byte
	for _, packet := range []uint16{64, 512} {
		for number, class := range []byte{0x08, 0xff} {
			body = append(body, 9, 4, byte(number), 0, 2, class, 0xff, 0xff, 0)
			for _, address := range []byte{byte(2*number + 1), byte(2*number+2) | 0x80} {
				body = append(body, 7, 5, address, 2, byte(packet), byte(packet>>8), 0)
			}
		}
	}
	return functionFS(3, body, fullAndHighSpeed, descriptorsEach, descriptorsEach)
}

// functionFS frames a block as linux/usb/functionfs.h says: a magic number, the length, some counts and the body.
func functionFS(magic uint32, body []byte, counts ...uint32) []byte {
	header := slices.Concat([]uint32{magic, uint32(8 + 4*len(counts) + len(body))}, counts)
	block, _ := binary.Append(nil, binary.LittleEndian, header) // Numbers of a fixed size cannot fail.
	return append(block, body...)
}

// endpoints are the two bulk endpoints of a FunctionFS gadget.
type endpoints struct {
	out, in *os.File
	gadget  *gadget
}

func (e endpoints) Read(buf []byte) (int, error) { return e.out.Read(buf[:512]) }

func (e endpoints) Write(data []byte) (int, error) { return e.in.Write(data) }

// Close unplugs first, since nothing else ends a read.
func (e endpoints) Close() error {
	return errors.Join(os.WriteFile(filepath.Join(e.gadget.dir, "UDC"), []byte("\n"), 0), e.out.Close(), e.in.Close())
}
