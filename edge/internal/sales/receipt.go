package sales

import (
	"strings"

	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

// receipt lays out a paid bill. Every figure on it is a stored one.
func receipt(o *order.Order, settings store.Settings) ticket.Ticket {
	say, guest := settings.Language.Pick, settings.Language.Guest(o.Table, o.Call)
	figure := func(label string, a money.Amount) ticket.Row {
		return ticket.Row{Text: label, Right: o.Currency.Format(a)}
	}

	t := ticket.Ticket{Title: say("小票 ", "Receipt ") + guest}
	if settings.Name != "" {
		t.Add(ticket.Row{Text: settings.Name, Size: ticket.Tall, Bold: true, Center: true})
	}
	t.Add(
		ticket.Row{Text: guest, Size: ticket.Large, Bold: true, Center: true},
		ticket.Row{Text: say("单号", "Order"), Right: o.Number},
		ticket.Row{Text: say("小票号", "Receipt"), Right: o.Receipt},
		ticket.Row{Text: say("时间", "Time"), Right: o.PaidAt.In(settings.Calendar().Zone).Format("2006-01-02 15:04")},
		ticket.Rule,
	)
	for _, line := range o.Lines {
		t.Add(figure(say(line.Name, line.NameEn)+" x"+line.Quantity.String(), line.Amount))
		if line.Note != "" {
			t.Add(ticket.Row{Text: "* " + line.Note, Indent: 2})
		}
	}
	t.Add(ticket.Rule)

	if o.Subtotal != o.Total || o.Discounted > 0 {
		t.Add(figure(say("小计", "Subtotal"), o.Subtotal))
	}
	if o.Discounted > 0 {
		t.Add(figure(say("优惠", "Discount"), -o.Discounted))
	}
	if o.TaxAdded && o.Tax > 0 {
		t.Add(figure(say("税额", "Tax"), o.Tax))
	}
	t.Add(ticket.Row{Text: say("合计 ", "Total ") + string(o.Currency), Right: o.Currency.Format(o.Total), Size: ticket.Tall, Bold: true})
	if !o.TaxAdded && o.Tax > 0 {
		t.Add(figure(say("其中税额", "Tax included"), o.Tax))
	}
	for _, p := range o.Payments {
		t.Add(figure(say("现金", "Cash"), p.Amount))
	}
	if o.Change > 0 {
		t.Add(figure(say("找零", "Change"), o.Change))
	}

	if settings.Footer != "" {
		t.Add(ticket.Rule)
	}
	for line := range strings.Lines(settings.Footer) {
		t.Add(ticket.Row{Text: strings.TrimSpace(line), Center: true})
	}
	return t
}
