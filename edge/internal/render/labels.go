package render

import (
	"fmt"
	"image"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/edge/internal/tspl"
)

// mostLabels keeps a mistyped quantity from emptying the roll. Portions that would pass it share one label.
const mostLabels = 200

// labels numbers the portions through the whole ticket, so that whoever packs them can see that none is missing.
func (r *Renderer) labels(p *profile.Profile, t ticket.Ticket, logo image.Image) []byte {
	w := tspl.NewWriter(p)
	l := labeller{w: w, compositor: r.compositor(p, w, logo, tspl.Room(p)-tspl.LineDots(ticket.Normal))}
	for _, mark := range t.Marks {
		// One small line each, so that the smallest label still has room for its dish.
		mark.Size = ticket.Normal
		l.marks = append(l.marks, l.appendText(nil, mark)[0])
		l.roomDots -= tspl.LineDots(ticket.Normal)
	}
	if len(t.Labels) == 0 {
		l.print(l.paginate(t.Rows), "")
		return w.End()
	}

	total := 0
	for _, label := range t.Labels {
		total += max(label.Portions, 1)
	}
	next, spare := 1, mostLabels
	for _, label := range t.Labels {
		pages, portions := l.fit(label.Rows), max(label.Portions, 1)
		if portions > 1 && portions > spare/len(pages) {
			l.print(pages, fmt.Sprintf("%d-%d/%d", next, next+portions-1, total))
		} else {
			for n := range portions {
				l.print(pages, fmt.Sprintf("%d/%d", next+n, total))
			}
			spare -= portions * len(pages)
		}
		next += portions
	}
	return w.End()
}

type labeller struct {
	w *tspl.Writer
	compositor
	// marks head every page.
	marks []strip
}

// fit shrinks the print if that saves a label. It never drops a line, which might be an allergy.
func (l labeller) fit(rows []ticket.Row) [][]strip {
	pages := l.paginate(rows)
	if len(pages) == 1 {
		return pages
	}
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Size = ticket.Normal
	}
	if shrunk := l.paginate(rows); len(shrunk) < len(pages) {
		return shrunk
	}
	return pages
}

// paginate returns at least one page.
func (l labeller) paginate(rows []ticket.Row) (pages [][]strip) {
	var page []strip
	used := 0
	for _, s := range l.compose(rows) {
		height := tspl.LineDots(s.line.Size)
		if s.code != nil {
			height = s.code.Dots()
		} else if s.image != nil {
			height = s.image.Height
		}
		if used > 0 && used+height > l.roomDots {
			pages, page, used = append(pages, page), nil, 0
		}
		page, used = append(page, s), used+height
	}
	return append(pages, page)
}

func (l labeller) print(pages [][]strip, portion string) {
	for i, page := range pages {
		for _, s := range slices.Concat(l.marks, page) {
			s.writeTo(l.w)
		}
		foot := ticket.Row{Right: portion}
		if len(pages) > 1 {
			foot.Text = fmt.Sprintf("(%d/%d)", i+1, len(pages))
		}
		l.w.Print(ticket.Paper{Columns: l.profile.Columns, Width: l.native.Width}.Lay(foot)[0])
	}
}
