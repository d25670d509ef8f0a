package profile

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// proofs holds each language, and the proofs that it has commands for.
var proofs = map[Language][]Proof{
	ESCPOS:   {ProofNone, ProofBuffer, ProofID},
	StarLine: {ProofNone, ProofETB},
	StarPRNT: {ProofNone, ProofETB},
	TSPL:     {ProofNone},
}

// drawerCommands drive the drawer port: ESC p and DLE DC4 1, and Star's BEL, SUB and FS.
var drawerCommands = map[Language][]string{
	ESCPOS:   {"\x1bp", "\x10\x14\x01"},
	StarLine: starDrawerCommands,
	StarPRNT: starDrawerCommands,
}

var starDrawerCommands = []string{"\x07", "\x1a", "\x1c"}

var usbID = regexp.MustCompile(`^[0-9a-f]{4}:([0-9a-f]{4}|\*)$`)

// check returns the first thing wrong with a profile, without its file and line. Rendering relies on these bounds.
func (p *Profile) check() *Fault {
	var c checker
	c.given("vendor", p.Vendor)
	c.given("model", p.Model)
	c.given("source", p.Source)
	for _, id := range p.USB {
		c.that(usbID.MatchString(string(id)), "usb", `%q must be in lower-case hex, such as "04b8:0e15" or "04b8:*"`, id)
	}
	for _, name := range p.DeviceNames {
		c.that(fold(name) != "", "device_names", "%q must have a letter or a digit", name)
	}
	oneOf(&c, "language", p.Language, ESCPOS, StarLine, StarPRNT, TSPL)
	oneOf(&c, "status", p.Status, StatusNone, StatusPoll)
	oneOf(&c, "proof", p.Proof, proofs[p.Language]...)

	c.between("dots", p.Dots, 192, 1024)
	c.that(p.Dots%8 == 0, "dots", "must be a multiple of 8")
	c.between("columns", p.Columns, max(16, p.Dots/24), p.Dots/8)
	c.between("cp1252", p.CP1252, 0, 255)
	c.between("feed_lines", p.FeedLines, 0, 20)
	c.between("qr_bytes", p.QRBytes, 0, 7089)
	// A height that fits one byte cannot spell a real-time command in the image's header.
	c.between("band_rows", p.BandRows, 24, 255)
	c.that(p.BadBandMultiple == 0 || p.BadBandMultiple >= 2, "bad_band_multiple", "must be 0, or at least 2")
	kicks := slices.ContainsFunc(drawerCommands[p.Language], func(command string) bool { return bytes.Contains(p.Buzzer, []byte(command)) })
	c.that(!p.Drawer || !kicks, "buzzer",
		"would open the drawer; for a bell on the drawer port, set drawer = false")
	for _, q := range p.Quirks {
		c.that(q.Key != "" && q.Symptom != "" && q.Origin != "", "quirks", "each needs a key, a symptom and an origin")
	}
	p.checkLanguage(&c)
	return c.fault
}

func (p *Profile) checkLanguage(c *checker) {
	c.that(p.Language == ESCPOS || p.QRBytes == 0, "qr_bytes", "must be 0 in %s, where QR codes go as images", p.Language)
	c.that(p.Language == ESCPOS || !p.Chinese || p.CP1252 == 0, "cp1252",
		"must be 0 with chinese in %s, which cannot switch between them", p.Language)
	if p.Language != TSPL {
		c.that(p.Label == Label{}, "label", "is only for tspl")
		return
	}
	c.that(p.CP1252 == 0, "cp1252", "must be 0 in tspl")
	c.that(!p.Cutter, "cutter", "must be false in tspl")
	c.that(!p.Drawer, "drawer", "must be false in tspl")
	c.between("label.width_mm", p.Label.WidthMM, p.Dots/DotsPerMM, 128)
	c.between("label.height_mm", p.Label.HeightMM, 20, 300)
	c.between("label.gap_mm", p.Label.GapMM, 0, 25)
}

// checker keeps the first fault, since later ones often follow from it.
type checker struct{ fault *Fault }

func (c *checker) that(ok bool, field, format string, args ...any) {
	if !ok && c.fault == nil {
		c.fault = &Fault{Field: field, Problem: fmt.Sprintf(format, args...)}
	}
}

func (c *checker) given(field, value string) {
	c.that(strings.TrimSpace(value) != "", field, "is needed, and is not inherited")
}

func (c *checker) between(field string, value, least, most int) {
	c.that(least <= value && value <= most, field, "is %d, and must be from %d to %d", value, least, most)
}

func oneOf[T ~string](c *checker, field string, value T, allowed ...T) {
	c.that(slices.Contains(allowed, value), field, "is %q, and must be one of %q", value, allowed)
}
