package raster

import (
	"image"

	"golang.org/x/image/draw"
)

// Picture shrinks an image until it fits, and dithers it. What is transparent is paper.
func Picture(picture image.Image, maxWidth, maxHeight int) *Bitmap {
	size := picture.Bounds().Size()
	if size.X > maxWidth {
		size = image.Pt(maxWidth, max(size.Y*maxWidth/size.X, 1))
	}
	if size.Y > maxHeight {
		size = image.Pt(max(size.X*maxHeight/size.Y, 1), maxHeight)
	}
	area := image.Rectangle{Max: size}
	paper := image.NewRGBA(area)
	draw.Draw(paper, area, image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(paper, area, picture, picture.Bounds(), draw.Over, nil)

	// Through grey, since the palette would judge a colour by its distance and not by its brightness.
	grey, dots := image.NewGray(area), image.NewPaletted(area, inks)
	draw.Draw(grey, area, paper, image.Point{}, draw.Src)
	draw.FloydSteinberg.Draw(dots, area, grey, image.Point{})
	return New(size.X, size.Y, func(x, y int) bool { return dots.ColorIndexAt(x, y) == 1 })
}
