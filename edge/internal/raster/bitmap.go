// Package raster makes the black and white images that thermal printers print.
package raster

import (
	"image"
	"image/color"
	"iter"
	"strings"
)

// Bitmap is an image with a bit for each dot, leftmost highest. A set bit is black, and each row starts a new byte.
type Bitmap struct {
	Width, Height int
	Bits          []byte
}

var inks = color.Palette{color.White, color.Black}

// New returns a bitmap whose dots are black where the function says so.
func New(width, height int, black func(x, y int) bool) *Bitmap {
	b := &Bitmap{Width: width, Height: height}
	b.Bits = make([]byte, b.Stride()*height)
	for y := range height {
		for x := range width {
			if black(x, y) {
				b.Bits[y*b.Stride()+x/8] |= 0x80 >> (x % 8)
			}
		}
	}
	return b
}

// Stride is the bytes in a row.
func (b *Bitmap) Stride() int { return (b.Width + 7) / 8 }

// Bounds is for [image.Image].
func (b *Bitmap) Bounds() image.Rectangle { return image.Rect(0, 0, b.Width, b.Height) }

// ColorModel is for [image.Image].
func (b *Bitmap) ColorModel() color.Model { return inks }

// At is for [image.Image].
func (b *Bitmap) At(x, y int) color.Color { return inks[b.ColorIndexAt(x, y)] }

// ColorIndexAt is 1 for a black dot. It is for [image.PalettedImage].
func (b *Bitmap) ColorIndexAt(x, y int) uint8 {
	if !image.Pt(x, y).In(b.Bounds()) {
		return 0
	}
	return b.Bits[y*b.Stride()+x/8] >> (7 - x%8) & 1
}

// Bands cuts the bitmap into pieces of at most so many rows, which share its bits.
// No piece's height is a multiple of badMultiple, unless that is zero.
func (b *Bitmap) Bands(rows, badMultiple int) iter.Seq[*Bitmap] {
	return func(yield func(*Bitmap) bool) {
		for top := 0; top < b.Height; {
			height := min(rows, b.Height-top)
			if badMultiple > 1 && height%badMultiple == 0 {
				height--
			}
			if !yield(&Bitmap{b.Width, height, b.Bits[top*b.Stride() : (top+height)*b.Stride()]}) {
				return
			}
			top += height
		}
	}
}

// Defuse flips one dot wherever a byte of firsts is followed by one of seconds. Printers obey such real-time commands
// even in the middle of an image, so a picture could open the drawer.
func Defuse(bits []byte, firsts, seconds string) {
	for i := 1; i < len(bits); i++ {
		if strings.IndexByte(firsts, bits[i-1]) >= 0 && strings.IndexByte(seconds, bits[i]) >= 0 {
			bits[i-1] ^= 0x20 // In none of the languages does this make a byte of either kind.
		}
	}
}
