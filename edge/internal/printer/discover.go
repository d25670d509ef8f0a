package printer

import (
	"path/filepath"
	"slices"
)

// Found is a device on this machine that may be a printer.
type Found struct {
	Address Address
	// Name is what it calls itself, if anything.
	Name string
	// These are known of USB printers only.
	Vendor, Product uint16
	IEEE1284ID      string
}

// Discover lists the USB printers and the serial ports. It opens none of them.
func Discover() []Found { return thisMachine.discover() }

func (m machine) discover() (found []Found) {
	printers := m.usbPrinters()
	for _, p := range printers {
		found = append(found, Found{p.identity(printers).address(), p.name, p.vendor, p.product, p.ieee1284ID})
	}
	// Consoles have no device, and a UART of type 0 is one that the board does not have.
	for _, device := range m.glob("sys/class/tty/*/device") {
		if dir := filepath.Dir(device); attribute(dir, "type") != "0" {
			name := filepath.Base(dir)
			found = append(found, Found{Address: serial{m.lastingPath(name), defaultBaud, flowNone}.address(), Name: name})
		}
	}
	return found
}

// lastingPath names a USB adapter by its socket, since its number depends on the order of plugging in. The other
// lasting name, by-id, is shared by all the cheap adapters of one make.
func (m machine) lastingPath(terminal string) string {
	links := m.glob("dev/serial/by-path/*")
	if i := slices.IndexFunc(links, func(link string) bool {
		target, _ := filepath.EvalSymlinks(link)
		return filepath.Base(target) == terminal
	}); i >= 0 {
		return "/dev/serial/by-path/" + filepath.Base(links[i])
	}
	return "/dev/" + terminal
}
