package printer

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
)

// machine is the root folder under which a kernel shows its devices.
type machine string

const thisMachine machine = "/"

func (m machine) glob(pattern string) []string { return glob(string(m), pattern) }

func glob(dir, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, pattern)) // Only a malformed pattern fails.
	return paths
}

// attribute reads a file of sysfs, which is empty if the device lacks it or has just gone.
// A device supplies its own strings, so they may be padded with NULs, or be no text at all.
func attribute(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name))
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || !unicode.IsPrint(r) {
			return -1
		}
		return r
	}, string(data)))
}

// usbPrinter is an interface of a USB device that takes print data.
type usbPrinter struct {
	usb
	name, ieee1284ID string
	// usblp is its device file if that driver holds it, and usbfs the file of the whole device.
	usblp, usbfs string
	number       uint32
	// in is zero if the printer cannot answer.
	out, in uint8
}

// identity is the least that picks p out. A serial number is preferred, since it survives a move to another socket.
func (p usbPrinter) identity(all []usbPrinter) usb {
	id := usb{vendor: p.vendor, product: p.product, serial: p.serial}
	if len(id.among(all)) > 1 {
		id.serial, id.port = "", p.port
	}
	return id
}

func (m machine) usbPrinters() (printers []usbPrinter) {
	for _, dir := range m.glob("sys/bus/usb/devices/*") {
		if usbPort.MatchString(filepath.Base(dir)) {
			if p, ok := m.usbPrinter(dir); ok {
				printers = append(printers, p)
			}
		}
	}
	return printers
}

// usbPrinter prefers an interface of the printer class to one of the vendor's own, which may be for anything.
func (m machine) usbPrinter(device string) (usbPrinter, bool) {
	for _, class := range []string{"07", "ff"} {
		for _, dir := range glob(device, "*:*") {
			if attribute(dir, "bInterfaceClass") != class {
				continue
			}
			if p, ok := m.usbInterface(dir); ok {
				bus, _ := strconv.Atoi(attribute(device, "busnum"))
				number, _ := strconv.Atoi(attribute(device, "devnum"))
				p.usbfs = filepath.Join(string(m), fmt.Sprintf("dev/bus/usb/%03d/%03d", bus, number))
				p.usb = usb{
					uint16(hex(attribute(device, "idVendor"))), uint16(hex(attribute(device, "idProduct"))),
					attribute(device, "serial"), filepath.Base(device),
				}
				p.name = strings.TrimSpace(attribute(device, "manufacturer") + " " + attribute(device, "product"))
				return p, true
			}
		}
	}
	return usbPrinter{}, false
}

// usbInterface refuses what another driver holds, such as a network adapter, so that no URL can take that away.
func (m machine) usbInterface(dir string) (p usbPrinter, ok bool) {
	if driver, err := os.Readlink(filepath.Join(dir, "driver")); err == nil {
		if name := filepath.Base(driver); name != "usblp" && name != "usbfs" {
			return p, false
		}
	}
	for _, lp := range glob(dir, "usbmisc/lp*") {
		p.usblp = filepath.Join(string(m), "dev/usb", filepath.Base(lp))
	}
	p.number, p.ieee1284ID = uint32(hex(attribute(dir, "bInterfaceNumber"))), attribute(dir, "ieee1284_id")
	for _, endpoint := range glob(dir, "ep_*") {
		address, slot := uint8(hex(attribute(endpoint, "bEndpointAddress"))), &p.out
		if address&0x80 != 0 {
			slot = &p.in
		}
		if *slot == 0 && attribute(endpoint, "type") == "Bulk" {
			*slot = address
		}
	}
	return p, p.out != 0
}
