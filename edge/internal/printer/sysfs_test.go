package printer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// plant writes files, each given as PATH=CONTENT, or as PATH>TARGET for a link.
func plant(t *testing.T, dir string, files ...string) {
	t.Helper()
	for _, file := range files {
		i := strings.IndexAny(file, "=>")
		path := filepath.Join(dir, file[:i])
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if file[i] == '>' {
			must(t, os.Symlink(file[i+1:], path))
		} else {
			must(t, os.WriteFile(path, []byte(file[i+1:]+"\n"), 0o600))
		}
	}
}

// plug adds a USB device whose one interface has a bulk OUT endpoint, and whatever more files say.
func plug(t *testing.T, m machine, port, class string, files ...string) {
	t.Helper()
	plant(t, filepath.Join(string(m), "sys/bus/usb/devices", port), append([]string{
		"idVendor=0416", "idProduct=5011", "busnum=1", "devnum=12",
		"1:1.0/bInterfaceClass=" + class, "1:1.0/ep_03/bEndpointAddress=03", "1:1.0/ep_03/type=Bulk",
	}, files...)...)
}

func urls(m machine) (all []string) {
	for _, found := range m.discover() {
		all = append(all, found.Address.String())
	}
	return all
}

func pick(t *testing.T, m machine, url string) (usbPrinter, error) {
	t.Helper()
	a, err := Parse(url)
	must(t, err)
	return a.Transport.(usb).pick(m.usbPrinters())
}

func TestFault10EndpointsAreDiscovered(t *testing.T) {
	m := machine(t.TempDir())
	plug(t, m, "1-1", "ff", "bDeviceClass=02", "1:1.1/bInterfaceClass=07", "1:1.1/bInterfaceNumber=01",
		"1:1.1/ep_03/bEndpointAddress=03", "1:1.1/ep_03/type=Bulk", "1:1.1/ep_81/bEndpointAddress=81", "1:1.1/ep_81/type=Interrupt",
		"1:1.1/ep_84/bEndpointAddress=84", "1:1.1/ep_84/type=Bulk")
	p, err := pick(t, m, "usb://0416:5011")
	must(t, err)
	equal(t, []any{p.number, p.out, p.in, p.usblp, p.usbfs}, []any{uint32(1), uint8(0x03), uint8(0x84), "", string(m) + "/dev/bus/usb/001/012"})
}

func TestFault11TheKernelsDriverIsUsedNotFought(t *testing.T) {
	m := machine(t.TempDir())
	plug(t, m, "1-1", "07", "1:1.0/driver>../usblp", "1:1.0/usbmisc/lp3/dev=180:3", "1:1.0/ieee1284_id=MDL:POS-58;",
		"manufacturer=Zjiang", "product=POS58\x00\x00\xff")
	p, err := pick(t, m, "usb://0416:5011")
	must(t, err)
	equal(t, []string{p.usblp, p.name, p.ieee1284ID}, []string{string(m) + "/dev/usb/lp3", "Zjiang POS58", "MDL:POS-58;"})
}

func TestOtherDevicesAreLeftAlone(t *testing.T) {
	m := machine(t.TempDir())
	plug(t, m, "1-1", "08")
	plug(t, m, "1-2", "ff", "1:1.0/driver>../r8152")
	plug(t, m, "1-3", "ff", "1:1.0/ep_03/type=Isoc")
	equal(t, urls(m), nil)
}

func TestIdenticalPrintersAreToldApart(t *testing.T) {
	m := machine(t.TempDir())
	plug(t, m, "1-1", "07", "serial=Printer")
	plug(t, m, "1-2.1", "07", "serial=Printer")
	plug(t, m, "1-3", "07", "serial=A7")
	plug(t, m, "1-4", "07")
	equal(t, urls(m), []string{"usb://0416:5011?port=1-1", "usb://0416:5011?port=1-2.1", "usb://0416:5011?serial=A7", "usb://0416:5011?port=1-4"})
	for i, url := range urls(m) {
		p, err := pick(t, m, url)
		must(t, err)
		equal(t, p.port, []string{"1-1", "1-2.1", "1-3", "1-4"}[i])
	}
	_, err := pick(t, m, "usb://0416:5011?serial=Printer")
	equal(t, err.Error(), "port: 2 printers fit this URL; use one of usb://0416:5011?port=1-1, usb://0416:5011?port=1-2.1")
}

func TestSerialPortsAreListedByLastingNames(t *testing.T) {
	m := machine(t.TempDir())
	plant(t, string(m), "sys/class/tty/tty1/dev=4:1", "sys/class/tty/ttyS0/device=", "sys/class/tty/ttyS0/type=4",
		"sys/class/tty/ttyS1/device=", "sys/class/tty/ttyS1/type=0",
		"sys/class/tty/ttyUSB0/device=", "dev/ttyUSB0=", "dev/serial/by-path/usb-0:2:1.0-port0>../../ttyUSB0")
	equal(t, urls(m), []string{"serial:///dev/ttyS0?baud=9600", "serial:///dev/serial/by-path/usb-0:2:1.0-port0?baud=9600"})
}
