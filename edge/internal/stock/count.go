package stock

import (
	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/money"
)

// Ration is a limit on an item: in portions, or in its unit if it is weighed.
type Ration struct {
	Remaining money.Quantity  `json:"remaining" minimum:"0" maximum:"1000000000" doc:"0 is sold out."`
	Daily     *money.Quantity `json:"daily,omitzero" minimum:"0" maximum:"1000000000" doc:"What remains at the start of each later business day."`
	TodayOnly bool            `json:"today_only,omitzero" doc:"The limit is lifted when this business day ends."`
}

// count is a Ration as it was last stored. Nothing happens to it at the cut-off: whoever reads it asks what it is on
// their day, so it is right even if the box was off then.
type count struct {
	Item string `json:"item"`
	Ration
	// Taken is what has been ordered since Remaining was set. No more than that can come back, so that voiding
	// an earlier order does not put a dish on sale that the cook has since said is gone.
	Taken money.Quantity `json:"taken"`
	Date  calendar.Date  `json:"date"`
}

// on returns the count as it stands on a day, and whether it still limits the item.
func (c count) on(today calendar.Date) (_ count, limited bool) {
	if today <= c.Date {
		return c, true
	}
	if c.Daily != nil {
		c.Remaining, c.Taken, c.Date = *c.Daily, 0, today
	}
	return c, !c.TodayOnly
}

// less takes a quantity, or gives a negative one back.
func (c count) less(q money.Quantity) count {
	q = max(q, -c.Taken)
	c.Remaining, c.Taken = c.Remaining-q, c.Taken+q
	return c
}
