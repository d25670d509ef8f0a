package typeset

import (
	"image"

	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

// inkAlpha is how much of a dot an outline must cover. It is under half, so that thin strokes do not break.
const inkAlpha = 100

// Draw draws a line. The bitmap ends where the text does, since every byte costs time on a serial line.
func (s *Setter) Draw(line ticket.Line) *raster.Bitmap {
	wide, high := line.Size.Scale()
	text, right := s.shape(line.Text), s.shape(line.Right)
	cell, em := wide*s.cellDots, high*s.emDots()
	// Bold is the same shape again, a dot to the right.
	smear := 0
	if line.Bold {
		smear = 1
	}
	width := s.columns / wide * cell
	if line.Right == "" {
		width = max(min(width, line.Indent*cell+wide*advance(text)+smear), 1)
	}

	// Thai stacks its marks high, so there is room to spare, of which only what is inked is kept.
	canvas := image.NewAlpha(image.Rect(0, 0, width, 3*em))
	p := pen{Rasterizer: vector.NewRasterizer(width, 3*em), wide: float32(wide), high: float32(high), baseline: float32(2 * em)}
	p.write(text, line.Indent*cell)
	p.write(right, width-wide*advance(right)-smear)
	p.Draw(canvas, canvas.Bounds(), image.Opaque, image.Point{})

	top, bottom := em, 2*em+em/4
	for i, alpha := range canvas.Pix {
		if y := i / canvas.Stride; alpha >= inkAlpha {
			top, bottom = min(top, y), max(bottom, y+1)
		}
	}
	return raster.New(width, bottom-top, func(x, y int) bool {
		return max(canvas.AlphaAt(x, top+y).A, canvas.AlphaAt(x-smear, top+y).A) >= inkAlpha
	})
}

// pen traces glyphs that were shaped at Normal size.
type pen struct {
	*vector.Rasterizer
	wide, high, baseline float32
}

func (p pen) write(runs []run, left int) {
	var at fixed.Int26_6
	for _, r := range runs {
		unit := dots(r.Size) / float32(r.Face.Upem())
		for _, glyph := range r.Glyphs {
			outline, _ := r.Face.GlyphDataOutline(glyph.GlyphID)
			p.trace(outline.Segments, func(point opentype.SegmentPoint) (x, y float32) {
				return float32(left) + p.wide*(dots(at+glyph.XOffset)+unit*point.X),
					p.baseline - p.high*(dots(glyph.YOffset)+unit*point.Y)
			})
			at += glyph.Advance
		}
	}
}

func (p pen) trace(segments []opentype.Segment, place func(opentype.SegmentPoint) (x, y float32)) {
	for _, segment := range segments {
		ax, ay := place(segment.Args[0])
		bx, by := place(segment.Args[1])
		cx, cy := place(segment.Args[2])
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			p.ClosePath()
			p.MoveTo(ax, ay)
		case opentype.SegmentOpLineTo:
			p.LineTo(ax, ay)
		case opentype.SegmentOpQuadTo:
			p.QuadTo(ax, ay, bx, by)
		case opentype.SegmentOpCubeTo:
			p.CubeTo(ax, ay, bx, by, cx, cy)
		}
	}
	p.ClosePath()
}

func dots(length fixed.Int26_6) float32 { return float32(length) / 64 }
