package kitchen

import (
	"strconv"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/money"
)

// print queues a notice's slips, each at the station that it concerns.
func (k *Kitchen) print(tx *journal.Tx, n *notice) error {
	queue := func(dishes []Dish, layout func(*slip) ticket.Ticket) error {
		for _, dishes := range byStation(dishes) {
			if err := k.Spool.Print(tx, dishes[0].station, func() ticket.Ticket { return layout(newSlip(n, dishes, k.Store.Get(tx))) }); err != nil {
				return err
			}
		}
		return nil
	}
	if len(n.sent) > 0 && n.readsDifferently() {
		if err := queue(k.board.owed(n.sent, n.at), (*slip).change); err != nil {
			return err
		}
	}
	for _, t := range n.fired {
		if err := queue(t.Dishes, func(s *slip) ticket.Ticket { return s.order(t) }); err != nil {
			return err
		}
	}
	if err := queue(n.voided, (*slip).void); err != nil {
		return err
	}
	return queue(n.rushed, (*slip).rush)
}

// readsDifferently reports whether the slips that the cooks already hold would now mislead them.
func (n *notice) readsDifferently() bool {
	if n.from.Order == n.to.Order {
		return n.from.place() != n.to.place() || n.from.Note != n.to.Note
	}
	return n.from.place() != n.to.place() || n.to.Table == ""
}

// slip lays out one station's share of a notice, to be read at arm's length.
type slip struct {
	store.Language
	*notice
	dishes      []Dish
	guest, time string
}

func newSlip(n *notice, dishes []Dish, settings store.Settings) *slip {
	l := settings.Language
	return &slip{l, n, dishes, l.Guest(n.to.Details, n.to.Call), n.at.In(settings.Calendar().Zone).Format("01-02 15:04")}
}

func (s *slip) order(t *Ticket) ticket.Ticket {
	heading := ticket.Row{Text: s.guest, Size: ticket.Large, Bold: true}
	if t.Called {
		heading.Right = s.Pick("起菜", "FIRE")
	} else if t.Further {
		heading.Right = s.Pick("加菜", "ADD")
	}
	paper := s.paper(s.guest, "", heading)
	for i := range s.dishes {
		paper.Labels = append(paper.Labels, s.label(&s.dishes[i]))
	}
	return paper
}

func (s *slip) void() ticket.Ticket {
	return s.alert(s.Pick("退菜", "VOID"), s.Pick("退 ", "VOID "), remark(s.Pick("原因: ", "Reason: ")+s.reason))
}

func (s *slip) rush() ticket.Ticket {
	return s.alert(s.Pick("催菜", "RUSH"), s.Pick("催 ", "RUSH "))
}

func (s *slip) change() ticket.Ticket {
	what := s.Pick("改单", "CHANGE")
	if s.from.Table != s.to.Table && s.to.Table != "" {
		what = s.Pick("转台", "MOVED")
	}
	rows := []ticket.Row{remark(s.Pick("已下单，勿重做", "Already ordered. Do not make again."))}
	if was := s.Guest(s.from.Details, s.from.Call); was != s.guest {
		rows = append([]ticket.Row{remark(s.Pick("原 ", "Was ") + was)}, rows...)
	}
	return s.alert(what, "", rows...)
}

// alert is a slip that must never be taken for an order. Kitchens cut slips up, so prefix marks each dish too.
func (s *slip) alert(what, prefix string, rows ...ticket.Row) ticket.Ticket {
	return s.paper(what+" "+s.guest, prefix, append([]ticket.Row{
		{Text: "** " + what + " **", Size: ticket.Large, Bold: true, Center: true},
		{Text: s.guest, Size: ticket.Large, Bold: true},
	}, rows...)...)
}

func (s *slip) paper(title, prefix string, heading ...ticket.Row) ticket.Ticket {
	paper := ticket.Ticket{Title: title, Rows: heading, Buzz: true}
	about := s.Station(s.dishes[0].station) + "  " + s.to.Number
	if covers := s.to.Covers; covers > 0 {
		about += "  " + s.Pick("人数 ", "Covers ") + strconv.Itoa(covers)
	}
	paper.Add(ticket.Row{Text: about, Right: s.time})
	if s.to.Note != "" {
		paper.Add(remark("* " + s.to.Note))
	}
	paper.Add(ticket.Rule)

	course := 0
	for i := range s.dishes {
		d := &s.dishes[i]
		if d.Course != course {
			course = d.Course
			paper.Add(s.course(course))
		}
		paper.Add(ticket.Row{Text: prefix + s.Pick(d.Name, d.NameEn), Right: amount(d), Size: ticket.Large})
		for _, text := range s.particulars(d) {
			paper.Add(ticket.Row{Text: text, Size: ticket.Tall, Bold: true, Indent: 2})
		}
	}
	return paper
}

func (s *slip) course(n int) ticket.Row {
	if n == 0 {
		return ticket.Rule
	}
	return ticket.Row{Text: "- " + s.Pick("第"+strconv.Itoa(n)+"道", "Course "+strconv.Itoa(n)) + " -", Bold: true, Center: true}
}

func (s *slip) label(d *Dish) ticket.Label {
	name := ticket.Row{Text: s.Pick(d.Name, d.NameEn), Size: ticket.Tall, Bold: true}
	portions := int(d.Quantity / money.One)
	if d.Unit != "" || d.Quantity%money.One != 0 {
		name.Right, portions = amount(d), 1
	}
	label := ticket.Label{Rows: []ticket.Row{{Text: s.guest, Bold: true}, name}, Portions: portions}
	for _, text := range s.particulars(d) {
		label.Rows = append(label.Rows, ticket.Row{Text: text})
	}
	if s.to.Note != "" {
		label.Rows = append(label.Rows, ticket.Row{Text: "* " + s.to.Note})
	}
	label.Rows = append(label.Rows, ticket.Row{Text: s.time})
	return label
}

// particulars are what sets a dish apart from others of its name.
func (s *slip) particulars(d *Dish) (texts []string) {
	if len(d.Choices) > 0 {
		texts = append(texts, s.Choices(d.Choices))
	}
	if d.Note != "" {
		texts = append(texts, "* "+d.Note)
	}
	if d.PartOf.Name != "" {
		texts = append(texts, "("+s.Pick(d.PartOf.Name, d.PartOf.NameEn)+")")
	}
	return texts
}

func amount(d *Dish) string {
	if d.Unit != "" {
		return d.Quantity.String() + d.Unit
	}
	return "x" + d.Quantity.String()
}

func remark(text string) ticket.Row { return ticket.Row{Text: text, Size: ticket.Tall, Bold: true} }
