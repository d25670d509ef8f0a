// Package profile holds what differs between models of printer, as data. See docs/profiles.md.
package profile

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// Profile describes a model of printer. It is shared, so nothing may change it.
type Profile struct {
	// Name is the file's, less ".toml".
	Name string `toml:"-"`
	Identity

	Language Language `toml:"language"`
	// Dots is how wide the printer prints, and Columns how many narrow characters fit in that.
	Dots    int `toml:"dots"`
	Columns int `toml:"columns"`
	// Chinese is whether it has the two-byte part of GB18030.
	Chinese bool `toml:"chinese"`
	// CP1252 is the maker's number for the Western European code page, or zero.
	CP1252 int  `toml:"cp1252"`
	Cutter bool `toml:"cutter"`
	// FeedLines brings the last line past the tear bar, where there is no cutter.
	FeedLines int    `toml:"feed_lines"`
	Drawer    bool   `toml:"drawer"`
	Buzzer    Bytes  `toml:"buzzer"`
	Status    Status `toml:"status"`
	Proof     Proof  `toml:"proof"`

	// QRBytes is the most that the printer itself makes a QR code of. Anything longer is sent as an image.
	QRBytes int `toml:"qr_bytes"`
	// BandRows is the most rows of an image in one command. Their count is never a multiple of BadBandMultiple.
	BandRows        int `toml:"band_rows"`
	BadBandMultiple int `toml:"bad_band_multiple"`

	Label  Label   `toml:"label"`
	Quirks []Quirk `toml:"quirks"`
}

// Identity is the part of a profile that is never inherited.
type Identity struct {
	Inherits string `toml:"inherits"`
	Vendor   string `toml:"vendor"`
	Model    string `toml:"model"`
	// Source says where the values came from.
	Source string `toml:"source"`
	// Tried is whether anyone has seen the profile work on the real printer.
	Tried bool    `toml:"tried"`
	USB   []USBID `toml:"usb"`
	// DeviceNames are parts of what the model calls itself in its IEEE 1284 device ID.
	DeviceNames []string `toml:"device_names"`
}

// Language is a printer's command set.
type Language string

// The languages.
const (
	ESCPOS   Language = "escpos"
	StarLine Language = "star-line"
	StarPRNT Language = "star-prnt"
	TSPL     Language = "tspl"
)

// Status is how a printer is asked whether it is well.
type Status string

// The ways to ask.
const (
	StatusNone Status = "none"
	// StatusPoll is the language's own request: DLE EOT, Star's ESC ACK SOH, or TSPL's ESC ! ?.
	StatusPoll Status = "poll"
)

// Proof is how a printer shows that it has printed a job.
type Proof string

// The proofs.
const (
	ProofNone Proof = "none"
	// ProofBuffer is GS r, which is answered once all before it has been processed.
	ProofBuffer Proof = "buffer"
	// ProofID is GS ( H function 48, which gives back an ID once all before it has been printed.
	ProofID Proof = "id"
	// ProofETB is Star's ETB, which moves a counter in the status.
	ProofETB Proof = "etb"
)

// DotsPerMM is the resolution of a label printer: 203 dpi.
const DotsPerMM = 8

// Label is the size of the labels on a roll.
type Label struct {
	WidthMM  int `toml:"width_mm"`
	HeightMM int `toml:"height_mm"`
	GapMM    int `toml:"gap_mm"`
}

// Quirk is the reason for an odd value.
type Quirk struct {
	Key     string `toml:"key"`
	Symptom string `toml:"symptom"`
	Origin  string `toml:"origin"`
}

// Bytes are written in hex, such as "1B 42 03 02".
type Bytes []byte

// UnmarshalText reads hex, in which spaces are ignored.
func (b *Bytes) UnmarshalText(text []byte) (err error) {
	if *b, err = hex.DecodeString(strings.ReplaceAll(string(text), " ", "")); err != nil {
		return errors.New(`must be bytes in hex, such as "1B 42 03 02"`)
	}
	return nil
}

// USBID is a vendor's and a product's number in hex, such as "04b8:0e15", or all of a vendor's, such as "04b8:*".
type USBID string

func usbIDs(vid, pid uint16) (product, vendor USBID) {
	return USBID(fmt.Sprintf("%04x:%04x", vid, pid)), USBID(fmt.Sprintf("%04x:*", vid))
}

// CellDots is the width of a column.
func (p *Profile) CellDots() int { return p.Dots / p.Columns }
