package printer

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// usb picks out one USB printer. It is looked for at each opening, since its device file changes with every replug.
type usb struct {
	vendor, product uint16
	// Either of these tells identical printers apart. port is the socket that the printer is in, such as 1-1.2.
	serial, port string
}

var (
	usbPlace = regexp.MustCompile(`^//([[:xdigit:]]{4}):([[:xdigit:]]{4})/?$`)
	usbPort  = regexp.MustCompile(`^\d+-\d+(\.\d+)*$`)
)

func parseUSB(place string, options url.Values) (Address, error) {
	ids := usbPlace.FindStringSubmatch(place)
	if ids == nil {
		return Address{}, Invalid("VID:PID", "write four hex digits for each, as in usb://04b8:0e15; `tillbox printers list` shows them")
	}
	u := usb{uint16(hex(ids[1])), uint16(hex(ids[2])), options.Get("serial"), options.Get("port")}
	if u.port != "" && !usbPort.MatchString(u.port) {
		return Address{}, Invalid("port", "%q is not a USB port, such as 1-1.2", u.port)
	}
	return u.address(), nil
}

// hex is zero for what is not a number.
func hex(digits string) uint64 {
	n, _ := strconv.ParseUint(digits, 16, 16)
	return n
}

func (u usb) address() Address {
	options := url.Values{}
	if u.serial != "" {
		options.Set("serial", u.serial)
	}
	if u.port != "" {
		options.Set("port", u.port)
	}
	return Address{Device: withQuery(fmt.Sprintf("usb://%04x:%04x", u.vendor, u.product), options.Encode()), Transport: u}
}

func (u usb) among(printers []usbPrinter) []usbPrinter {
	return slices.DeleteFunc(slices.Clone(printers), func(p usbPrinter) bool {
		return p.vendor != u.vendor || p.product != u.product || u.serial != "" && p.serial != u.serial || u.port != "" && p.port != u.port
	})
}

// pick never guesses between two, since a ticket on the wrong one is lost with nobody told.
func (u usb) pick(printers []usbPrinter) (usbPrinter, error) {
	matches := u.among(printers)
	if len(matches) == 0 {
		return usbPrinter{}, errors.New("no such USB printer is plugged in and switched on")
	}
	if len(matches) > 1 {
		var urls []string
		for _, p := range matches {
			urls = append(urls, p.identity(printers).address().Device)
		}
		return usbPrinter{}, Invalid("port", "%d printers fit this URL; use one of %s", len(matches), strings.Join(urls, ", "))
	}
	return matches[0], nil
}

func (u usb) Open(context.Context) (Link, error) {
	p, err := u.pick(thisMachine.usbPrinters())
	switch {
	case err != nil:
		return nil, err
	case p.usblp != "":
		return openUSBLP(p.usblp)
	default:
		return openUSBFS(p)
	}
}
