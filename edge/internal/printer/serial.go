package printer

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// flow is how a printer says that its buffer is full.
type flow string

const (
	flowNone    flow = "none"
	flowXonXoff flow = "xonxoff"
	flowRtsCts  flow = "rtscts"
	flowDsrDtr  flow = "dsrdtr"
)

const defaultBaud = 9600

var (
	flows = []flow{flowNone, flowXonXoff, flowRtsCts, flowDsrDtr}
	bauds = []int{1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200, 230400}
)

// serial is a line with eight data bits, no parity and one stop bit.
type serial struct {
	path string
	baud int
	flow flow
}

func parseSerial(place string, options url.Values) (Address, error) {
	file, ok := strings.CutPrefix(place, "//")
	if !ok || !path.IsAbs(file) || strings.ContainsRune(file, 0) {
		return Address{}, Invalid("path", "write it after three slashes, as in serial:///dev/ttyS0")
	}
	baud, _ := strconv.Atoi(cmp.Or(options.Get("baud"), strconv.Itoa(defaultBaud)))
	s := serial{path.Clean(file), baud, cmp.Or(flow(options.Get("flow")), flowNone)}
	if !slices.Contains(bauds, s.baud) {
		return Address{}, Invalid("baud", "%q is not one of %v; the printer's self-test page says which", options.Get("baud"), bauds)
	}
	if !slices.Contains(flows, s.flow) {
		return Address{}, Invalid("flow", "%q is not one of %v", s.flow, flows)
	}
	return s.address(), nil
}

func (s serial) address() Address {
	settings := fmt.Sprint("baud=", s.baud)
	if s.flow != flowNone {
		settings += "&flow=" + string(s.flow)
	}
	return Address{Device: "serial://" + s.path, Transport: s, settings: settings}
}
