package order

import (
	"slices"
	"time"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
)

// PromotionKind is what a promotion gives.
type PromotionKind string

// The kinds of promotion.
const (
	// TimedPrice sells items at Price, or at Percent off.
	TimedPrice PromotionKind = "price"
	// SecondOff takes Percent off every second one of an item.
	SecondOff PromotionKind = "second"
	// Threshold takes Off from a bill that reaches Over.
	Threshold PromotionKind = "threshold"
)

// Promotion is a standing offer. An item gets it if it is on when the item is ordered; a bill, if it is on when the
// bill is opened.
type Promotion struct {
	Name    string        `json:"name" maxLength:"40"`
	Kind    PromotionKind `json:"kind" enum:"price,second,threshold"`
	Price   money.Amount  `json:"price,omitzero" minimum:"0" maximum:"10000000000"`
	Percent money.Percent `json:"percent,omitzero" minimum:"0" maximum:"100"`
	Over    money.Amount  `json:"over,omitzero" minimum:"0" maximum:"1000000000000"`
	Off     money.Amount  `json:"off,omitzero" minimum:"0" maximum:"1000000000000"`

	Items      []string `json:"items,omitzero" maxItems:"1000" doc:"With neither items nor categories, it is for every item."`
	Categories []string `json:"categories,omitzero" maxItems:"100"`

	Weekdays  []time.Weekday `json:"weekdays,omitzero" maxItems:"7" doc:"Of the business date; Sunday is 0. With none, every day."`
	From      string         `json:"from,omitzero" pattern:"^([01][0-9]|2[0-3]):[0-5][0-9]$" patternDescription:"a time such as 14:00"`
	Until     string         `json:"until,omitzero" pattern:"^([01][0-9]|2[0-3]):[0-5][0-9]$" patternDescription:"a time such as 17:00" doc:"It may be past midnight."`
	FirstDate calendar.Date  `json:"first_date,omitzero" format:"date"`
	LastDate  calendar.Date  `json:"last_date,omitzero" format:"date"`
}

// Rebate is a Threshold promotion, as a bill keeps it.
type Rebate struct {
	Name string       `json:"name"`
	Over money.Amount `json:"over"`
	Off  money.Amount `json:"off"`
}

func (p *Promotion) fault() string {
	switch {
	case p.Kind == TimedPrice && (p.Price > 0) == (p.Percent > 0):
		return "needs either a price or a percentage"
	case p.Kind == TimedPrice && p.Price > 0 && len(p.Items)+len(p.Categories) == 0:
		return "needs the items or categories that its price is for"
	case p.Kind == SecondOff && p.Percent == 0:
		return "needs a percentage"
	case p.Kind == Threshold && (p.Off == 0 || p.Off > p.Over):
		return "needs an amount off that is no more than its threshold"
	case p.Kind == Threshold && len(p.Items)+len(p.Categories) > 0:
		return "is for the whole bill, and cannot name items"
	case (p.From == "") != (p.Until == "") || p.From != "" && p.From == p.Until:
		return "needs two different times, or none"
	case p.LastDate != "" && p.LastDate < p.FirstDate:
		return "ends before it starts"
	case slices.ContainsFunc(p.Weekdays, func(d time.Weekday) bool { return d < time.Sunday || d > time.Saturday }):
		return "has a weekday outside 0 to 6"
	}
	return ""
}

func (p *Promotion) on(in *Situation) bool {
	if in.Date < p.FirstDate || p.LastDate != "" && in.Date > p.LastDate ||
		len(p.Weekdays) > 0 && !slices.Contains(p.Weekdays, in.Date.Weekday()) {
		return false
	}
	if p.From == "" {
		return true
	}
	now := in.Now.Format("15:04")
	if p.From < p.Until {
		return p.From <= now && now < p.Until
	}
	return p.From <= now || now < p.Until
}

func (p *Promotion) covers(item *menu.Item) bool {
	return len(p.Items)+len(p.Categories) == 0 || slices.Contains(p.Items, item.Code) || slices.Contains(p.Categories, item.Category)
}

// offer finds the one promotion for an item at this unit price: the best timed price, or else the first second-off.
// A timed price replaces the item's own, so a larger size and the modifiers cost as much more as they always do.
func (in *Situation) offer(item *menu.Item, price money.Amount) (best Offer) {
	for i := range in.Rules.Promotions {
		p := &in.Rules.Promotions[i]
		if item.OpenPrice || p.Kind == Threshold || !p.covers(item) || !p.on(in) {
			continue
		}
		off := price - price.Less(p.Percent)
		if p.Price > 0 {
			off = min(item.Price-p.Price, price)
		}
		switch {
		case p.Kind == TimedPrice && off > best.Off:
			best = Offer{Name: p.Name, Off: off}
		case p.Kind == SecondOff && best.Name == "" && item.Unit == "":
			best = Offer{Name: p.Name, Second: p.Percent}
		}
	}
	return best
}

func (in *Situation) rebates() (rebates []Rebate) {
	for i := range in.Rules.Promotions {
		if p := &in.Rules.Promotions[i]; p.Kind == Threshold && p.on(in) {
			rebates = append(rebates, Rebate{p.Name, p.Over, p.Off})
		}
	}
	return rebates
}
