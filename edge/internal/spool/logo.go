package spool

import (
	"bytes"
	"image"
	_ "image/jpeg" // A logo is one of these two.
	_ "image/png"
	"sync"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/problem"
)

const (
	maxLogoBytes = 512 << 10
	// maxLogoDots bounds each side, since a small file can claim a picture that fills the memory.
	maxLogoDots = 2048
)

var logoChanged = event.Kind{Type: "logo.changed", Version: 1}

var errBadLogo = problem.Invalid("bad_logo", "A logo is a PNG or JPEG file of at most %d KiB, and %d pixels each way.", maxLogoBytes>>10, maxLogoDots).
	With("kib", maxLogoBytes>>10).With("pixels", maxLogoDots)

// Logo is the picture at the head of a receipt.
type Logo struct {
	Image []byte `json:"image" doc:"A PNG or JPEG file, or empty for no logo."`
}

func (l Logo) decode() (image.Image, error) {
	if len(l.Image) == 0 {
		return nil, nil
	}
	c, format, err := image.DecodeConfig(bytes.NewReader(l.Image))
	if err != nil || format != "png" && format != "jpeg" || len(l.Image) > maxLogoBytes ||
		min(c.Width, c.Height) < 1 || max(c.Width, c.Height) > maxLogoDots {
		return nil, errBadLogo
	}
	picture, _, err := image.Decode(bytes.NewReader(l.Image))
	if err != nil {
		return nil, errBadLogo
	}
	return picture, nil
}

// logo is the stored file, and its picture, which is decoded once for all printers.
type logo struct {
	file *journal.Document[Logo]

	mu      sync.Mutex
	decoded Logo
	picture image.Image
}

// image returns nil if the store has no logo.
func (l *logo) image() image.Image {
	l.mu.Lock()
	defer l.mu.Unlock()
	if file := l.file.Load(); !bytes.Equal(file.Image, l.decoded.Image) {
		l.decoded = file
		l.picture, _ = file.decode() // It was checked when it was saved.
	}
	return l.picture
}

func (l *logo) save(tx *journal.Tx, file Logo) error {
	if err := l.file.Save(tx, file); err != nil {
		return err
	}
	return tx.Append(logoChanged, "logo", file)
}
