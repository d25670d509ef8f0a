package books

import (
	"fmt"
	"time"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/shared/rows"
)

// maxPaperRows keeps a table from using up the roll.
const maxPaperRows = 200

// printZ marks every copy but the first. Like print, it reports whether there was a printer.
func (b *Books) printZ(tx *journal.Tx, r *Report) (printed bool, _ error) {
	again, _, err := rows.One(tx.Context(), tx, rows.Value[bool], `SELECT printed FROM z_reports WHERE number = ?`, r.Closing.Number)
	if err != nil {
		return false, err
	}
	if printed, err = b.print(tx, r, again); err != nil || !printed {
		return false, err
	}
	return true, tx.Exec(`UPDATE z_reports SET printed = 1 WHERE number = ?`, r.Closing.Number)
}

func (b *Books) print(tx *journal.Tx, r *Report, again bool) (printed bool, err error) {
	err = b.cfg.Spool.Print(tx, b.cfg.Spool.ReceiptStation(tx), func() ticket.Ticket {
		printed = true
		p := newPaper(b.cfg.Store.Get(tx), r.Currency)
		title := p.title(r)
		if again {
			title = p.say("补打 ", "REPRINT ") + title
		}
		facts := p.facts(r)
		facts.add(p.say("打印时间", "Printed"), p.local(tx.Now()))
		p.heading(title, facts)

		p.brief(p.statement(r))
		p.detailed(p.tenders(r))
		p.detailed(p.taxes(r))
		p.brief(p.drawers(r))
		p.detailed(p.shifts(r))
		p.brief(p.modes(r))
		p.brief(p.hours(r))
		p.brief(p.items(r))
		p.brief(p.incidentTotals(r))
		p.detailed(p.incidents(r))
		return p.Ticket
	})
	return printed, err
}

// ShiftSlip is what is signed and kept with the cash when a shift closes.
func ShiftSlip(settings store.Settings, s *report.Shift) ticket.Ticket {
	p := newPaper(settings, s.Currency)
	var facts, sums table
	facts.add(p.say("钱箱", "Drawer"), p.drawer(s.Drawer))
	facts.add(p.say("开班 ", "Opened by ")+s.OpenedBy, p.local(s.OpenedAt))
	facts.add(p.say("交班 ", "Closed by ")+s.ClosedBy, p.local(s.ClosedAt))
	p.heading(p.say("交班单", "Shift report"), facts)

	sums.add(p.say("备用金", "Float"), s.Float)
	p.flow(&sums, s.Flow)
	sums.sum(p.say("应有", "Expected"), s.Expected)
	sums.add(p.say("实点", "Counted"), s.Counted)
	sums.sum(p.say("长短款", "Over or short"), s.OverShort)
	p.brief(sums)
	return p.signed(s.Note, s.Approver)
}

// MovementSlip stays in the drawer, in place of the cash that it explains.
func MovementSlip(settings store.Settings, use *report.DrawerUse) ticket.Ticket {
	p := newPaper(settings, use.Currency)
	var facts table
	facts.add(p.say("钱箱", "Drawer"), p.drawer(use.Drawer))
	facts.add(use.By, p.local(use.At))
	facts.sum(p.say("金额", "Amount"), use.Amount)
	p.heading(p.incident(use.Kind), facts)
	return p.signed(use.Reason, use.Approver)
}

// paper lays tables out on a roll.
type paper struct {
	ticket.Ticket
	wording
	currency money.Currency
}

func newPaper(settings store.Settings, currency money.Currency) *paper {
	return &paper{wording: wordingOf(settings), currency: currency}
}

func (p *paper) heading(title string, facts table) {
	p.Title = title
	if p.settings.Name != "" {
		p.Add(ticket.Row{Text: p.settings.Name, Bold: true, Center: true})
	}
	p.Add(ticket.Row{Text: title, Size: ticket.Tall, Bold: true, Center: true})
	p.brief(facts)
}

func (p *paper) signed(note, approver string) ticket.Ticket {
	p.Add(ticket.Rule)
	if note != "" {
		p.Add(ticket.Row{Text: note})
	}
	if approver != "" {
		p.Add(ticket.Row{Text: p.say("批准: ", "Approved by: ") + approver})
	}
	p.Add(ticket.Row{}, ticket.Row{Text: p.say("签字:", "Signed:")}, ticket.Row{})
	return p.Ticket
}

// brief gives each row a line: its first cell, its second if that says how many, and its last.
func (p *paper) brief(t table) { p.lay(t, false) }

// detailed also gives a line to each of the other cells that has something in it.
func (p *paper) detailed(t table) { p.lay(t, true) }

func (p *paper) lay(t table, details bool) {
	if len(t.rows) == 0 {
		return
	}
	p.Add(ticket.Rule)
	if t.title != "" {
		heading := ticket.Row{Text: t.title, Bold: true}
		if len(t.columns) > 0 {
			heading.Right = t.columns[len(t.columns)-1]
		}
		p.Add(heading)
	}
	for _, r := range t.rows[:min(len(t.rows), maxPaperRows)] {
		line, next, last := ticket.Row{Text: p.text(r.cells[0]), Bold: r.strong}, 1, len(r.cells)-1
		if last > 0 {
			line.Right = p.text(r.cells[last])
		}
		if last > 1 {
			switch r.cells[1].(type) {
			case int64, money.Quantity:
				line.Text, next = line.Text+" x"+p.text(r.cells[1]), 2
			}
		}
		p.Add(line)
		for i := next; details && i < last; i++ {
			p.detail(t.columns[i], r.cells[i])
		}
	}
	if left := len(t.rows) - maxPaperRows; left > 0 {
		p.Add(ticket.Row{Text: fmt.Sprintf(p.say("另有 %d 行，见屏幕或导出文件", "%d more on the screen and in the export"), left)})
	}
}

func (p *paper) detail(label string, cell any) {
	switch text, words := cell.(string); {
	case cell == "" || cell == money.Amount(0):
	case words:
		p.Add(ticket.Row{Text: label + ": " + text, Indent: 2})
	default:
		p.Add(ticket.Row{Text: label, Right: p.text(cell), Indent: 2})
	}
}

func (p *paper) text(cell any) string {
	switch cell := cell.(type) {
	case money.Amount:
		return p.currency.Format(cell)
	case time.Time:
		return cell.Format("2006-01-02 15:04")
	default:
		return fmt.Sprint(cell)
	}
}
