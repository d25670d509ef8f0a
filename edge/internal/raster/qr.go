package raster

import (
	"errors"

	"rsc.io/qr"
)

const (
	// quietModules is the white border that a reader needs.
	quietModules = 4
	// A module of 6 dots is 0.75 mm. One of a single dot does not survive the heat's spread.
	bestModuleDots, leastModuleDots = 6, 2
)

// QR is a QR code with error correction M.
type QR struct {
	Text       string
	ModuleDots int
	code       *qr.Code
}

// NewQR returns a code that fits a square of so many dots, border included.
func NewQR(text string, dots int) (*QR, error) {
	code, err := qr.Encode(text, qr.M)
	if err != nil {
		return nil, err
	}
	q := &QR{Text: text, code: code}
	if q.ModuleDots = min(dots/q.modules(), bestModuleDots); q.ModuleDots < leastModuleDots {
		return nil, errors.New("text too long for a QR code on this paper")
	}
	return q, nil
}

func (q *QR) modules() int { return q.code.Size + 2*quietModules }

// Dots is the side of the code and its border.
func (q *QR) Dots() int { return q.modules() * q.ModuleDots }

// Bitmap draws the code and its border.
func (q *QR) Bitmap() *Bitmap {
	return New(q.Dots(), q.Dots(), func(x, y int) bool {
		return q.code.Black(x/q.ModuleDots-quietModules, y/q.ModuleDots-quietModules)
	})
}
