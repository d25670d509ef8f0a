package sales

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

// paperFor returns the layout of what a step gives the guest, or nil if it gives nothing.
func paperFor(step *order.Step) func(*paper) ticket.Ticket {
	switch {
	case step.Settled != nil:
		return (*paper).receipt
	case step.Refund != nil:
		return (*paper).refundSlip
	case step.Reversed:
		return (*paper).reversalSlip
	case step.Act == order.Printed && step.After.Status == order.Paid:
		return (*paper).receiptCopy
	case step.Act == order.Printed:
		return (*paper).preBill
	}
	return nil
}

// paper lays out a bill. Every figure on it is a stored one.
type paper struct {
	ticket.Ticket
	step     *order.Step
	order    *order.Order
	settings store.Settings
	now      time.Time
	say      func(chinese, english string) string
}

func newPaper(step *order.Step, settings store.Settings, now time.Time) *paper {
	return &paper{step: step, order: step.After, settings: settings, now: now, say: settings.Language.Pick}
}

func (p *paper) receipt() ticket.Ticket {
	p.heading(p.say("结账单", "Receipt"), p.order.PaidAt)
	return p.paid()
}

func (p *paper) receiptCopy() ticket.Ticket {
	p.heading(p.say("补打 结账单", "REPRINT Receipt"), p.order.PaidAt)
	return p.paid()
}

func (p *paper) paid() ticket.Ticket {
	o := p.order
	p.charges()
	p.some("已退款", "Refunded", -o.Refunded)
	if link := p.settings.FapiaoLink(o.Number, o.Receipt, string(o.PaidDate), o.Currency.Format(o.Invoiceable())); link != "" && o.Invoiceable() > 0 {
		p.Add(ticket.Row{}, ticket.Row{Text: p.say("扫码开发票", "Scan for a tax invoice"), Center: true}, ticket.Row{QR: link})
	}
	if p.settings.Footer != "" {
		p.Add(ticket.Rule)
		p.centred(p.settings.Footer)
	}
	return p.Ticket
}

func (p *paper) preBill() ticket.Ticket {
	p.heading(p.say("预结单", "Pre-bill"), p.now)
	p.charges()
	p.strong(p.say("应付", "Due"), p.order.Due)
	p.Add(ticket.Rule)
	p.centred(p.say("此单不是付款凭证", "This is not a receipt"))
	return p.Ticket
}

func (p *paper) refundSlip() ticket.Ticket {
	refund := p.step.Refund
	p.heading(p.say("退款单", "Refund"), refund.At)
	var value money.Amount
	for _, r := range refund.Lines {
		p.figure(p.name(p.order.Line(r.ID), r.Quantity), -r.Total)
		value += r.Total
	}
	p.Add(ticket.Rule)
	p.some("抹零及舍入", "Rounding and write-off", value-refund.Amount)
	p.strong(p.say("退款 ", "Refunded ")+string(p.order.Currency), refund.Amount)
	for _, back := range refund.Returns {
		p.figure(p.method(&p.order.Payments[back.Payment]), back.Amount)
	}
	return p.signed()
}

// reversalSlip names the receipt that no longer stands, and what is to go back.
func (p *paper) reversalSlip() ticket.Ticket {
	p.order = p.step.Before
	p.heading(p.say("反结账", "Reopened"), p.now)
	for i := range p.order.Payments {
		payment := &p.order.Payments[i]
		p.figure(p.method(payment), payment.Change-payment.Amount)
	}
	return p.signed()
}

func (p *paper) signed() ticket.Ticket {
	p.field("原因", "Reason", p.step.Reason)
	p.field("批准", "Approved by", p.step.Approver)
	return p.Ticket
}

func (p *paper) heading(kind string, at time.Time) {
	o, guest := p.order, p.settings.Language.Guest(p.order.Details, p.order.Call)
	p.Title = kind + " " + guest
	p.Add(ticket.Row{Logo: true})
	if p.settings.Name != "" {
		p.Add(ticket.Row{Text: p.settings.Name, Size: ticket.Tall, Bold: true, Center: true})
	}
	p.centred(p.settings.Header)
	p.Add(ticket.Row{Text: kind, Bold: true, Center: true}, ticket.Row{Text: guest, Size: ticket.Large, Bold: true, Center: true})
	p.field("单号", "Order", o.Number)
	p.field("小票号", "Receipt", o.Receipt)
	p.field("时间", "Time", at.In(p.settings.Calendar().Zone).Format("2006-01-02 15:04"))
	if o.Covers > 0 {
		p.field("人数", "Guests", strconv.Itoa(o.Covers))
	}
	p.field("操作员", "Staff", p.step.By)
	p.field("备注", "Note", o.Note)
	p.Add(ticket.Rule)
}

// charges lists the items, then whatever lies between their sum and the total, then the payments.
func (p *paper) charges() {
	o := p.order
	var rebate, discount money.Amount
	for _, fees := range []bool{false, true} {
		for i := range o.Lines {
			if line := &o.Lines[i]; line.Fee == fees && !line.Void {
				p.line(line)
				rebate, discount = rebate+line.Rebate, discount+line.BillDiscount
			}
		}
	}
	p.Add(ticket.Rule)
	p.some(o.Rebate, "", -rebate)
	p.some("整单优惠", "Discount", -discount)
	if o.TaxAdded {
		p.some("税额", "Tax", o.Tax)
	}
	p.strong(p.say("合计 ", "Total ")+string(o.Currency), o.Total)
	if !o.TaxAdded {
		p.some("其中税额", "Tax included", o.Tax)
	}

	p.some("抹零", "Written off", -o.WrittenOff)
	p.some("现金舍入", "Cash rounding", o.Rounding)
	p.some("小费", "Tip", o.Tips)
	for i := range o.Payments {
		payment := &o.Payments[i]
		p.figure(strings.TrimSpace(p.method(payment)+" "+payment.Reference), payment.Amount)
		p.some("券超出部分", "Voucher unused", -payment.Forfeited)
	}
	p.some("找零", "Change", o.Change)
}

func (p *paper) line(line *order.Line) {
	p.figure(p.name(line, line.Quantity), line.Amount)
	detail := func(text string, off money.Amount) {
		row := ticket.Row{Text: text, Indent: 2}
		if off > 0 {
			row.Right = p.order.Currency.Format(-off)
		}
		p.Add(row)
	}
	if line.Unit != "" {
		detail(p.order.Currency.Format(line.Price)+"/"+line.Unit, 0)
	}
	if words := p.settings.Language.Choices(line.Choices); words != "" {
		detail(words, 0)
	}
	if line.Note != "" {
		detail("* "+line.Note, 0)
	}
	if line.Comp {
		detail(p.say("赠送", "On the house"), line.Amount)
	}
	if line.Promotion > 0 {
		detail(line.Offer.Name, line.Promotion)
	}
	if line.LineDiscount > 0 {
		detail(p.say("单品优惠", "Discount"), line.LineDiscount)
	}
}

func (p *paper) name(line *order.Line, quantity money.Quantity) string {
	return p.say(line.Name, line.NameEn) + " x" + quantity.String() + line.Unit
}

func (p *paper) method(payment *order.Payment) string {
	return cmp.Or(p.say(payment.Name, payment.NameEn), p.say("现金", "Cash"))
}

func (p *paper) figure(label string, a money.Amount) {
	p.Add(ticket.Row{Text: label, Right: p.order.Currency.Format(a)})
}

// some is a figure that is left out when it is zero.
func (p *paper) some(chinese, english string, a money.Amount) {
	if a != 0 {
		p.figure(p.say(chinese, english), a)
	}
}

func (p *paper) strong(label string, a money.Amount) {
	p.Add(ticket.Row{Text: label, Right: p.order.Currency.Format(a), Size: ticket.Tall, Bold: true})
}

func (p *paper) field(chinese, english, value string) {
	if value != "" {
		p.Add(ticket.Row{Text: p.say(chinese, english) + ": " + value})
	}
}

func (p *paper) centred(text string) {
	for line := range strings.Lines(text) {
		p.Add(ticket.Row{Text: strings.TrimSpace(line), Center: true})
	}
}
