package kitchen

import (
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/order"
)

// slip lays a ticket out to be read at arm's length.
func slip(t *Ticket, settings store.Settings) ticket.Ticket {
	say := settings.Language.Pick
	slip := ticket.Ticket{Title: settings.Language.Guest(order.Details{Table: t.Table}, t.Call)}
	heading := ticket.Row{Text: slip.Title, Size: ticket.Large, Bold: true}
	if t.Further {
		heading.Right = say("加菜", "ADD")
	}
	slip.Add(
		heading,
		ticket.Row{Text: t.Station + "  " + t.Number, Right: t.FiredAt.In(settings.Calendar().Zone).Format("01-02 15:04")},
		ticket.Rule,
	)
	for _, dish := range t.Dishes {
		slip.Add(ticket.Row{Text: say(dish.Name, dish.NameEn), Right: "x" + dish.Quantity.String(), Size: ticket.Large})
		if dish.Note != "" {
			slip.Add(ticket.Row{Text: "* " + dish.Note, Size: ticket.Tall, Bold: true, Indent: 2})
		}
	}
	return slip
}
