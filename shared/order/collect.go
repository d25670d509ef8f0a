package order

import (
	"cmp"

	"github.com/tillbox/tillbox/shared/money"
)

// maxVouchers bounds how many of one kind are offered for one payment. More take another payment.
const maxVouchers = 20

// Terms are what a cashier has said about the next payment. The zero Terms ask for all that is due.
type Terms struct {
	Shares   int          `json:"shares,omitzero" minimum:"0" maximum:"99" doc:"Into how many equal shares to divide what is due. The next payment is the first."`
	Part     money.Amount `json:"part,omitzero" minimum:"0" maximum:"1000000000000" doc:"How much of the bill the next payment is for, instead of a share."`
	Tip      money.Amount `json:"tip,omitzero" minimum:"0" maximum:"10000000000"`
	WriteOff money.Amount `json:"write_off,omitzero" minimum:"0" maximum:"1000000000000" doc:"It counts only if the next payment is the last."`
}

// Collection is the next payment, worked out here so that no screen has to. Its amounts go into a Tender as they are.
type Collection struct {
	Last     bool         `json:"last" doc:"It settles the bill."`
	Amount   money.Amount `json:"amount" doc:"What to charge by any way but cash, with the tip."`
	Cash     money.Amount `json:"cash" doc:"What to ask for in cash: rounded, and with the tip."`
	CashPart money.Amount `json:"cash_part,omitzero" doc:"How much of the bill that cash pays, unless it settles the bill."`
	WriteOff money.Amount `json:"write_off,omitzero"`
	// Vouchers goes by the method's code.
	Vouchers map[string][]money.Amount `json:"vouchers,omitzero" doc:"By method, the face value of one voucher, of two, and so on up to as many as the payment can use."`
}

// Collect works out the next payment on these terms.
func (o *Order) Collect(rules *Rules, terms Terms) Collection {
	part := o.Due
	if terms.Part > 0 {
		part = min(part, terms.Part)
	} else if shares := o.Ask(rules, terms.Shares).Shares; len(shares) > 0 {
		part = shares[0]
	}

	c := Collection{Last: part == o.Due}
	if c.Last {
		c.WriteOff = min(part, terms.WriteOff)
		part -= c.WriteOff
	}
	inCoins := part.RoundTo(rules.CashStep)
	if !c.Last {
		// A share is rounded too, or the guest could not pay it. The shares that follow make up the difference.
		inCoins = cmp.Or(inCoins, rules.CashStep)
		c.CashPart = inCoins
	}
	c.Amount, c.Cash = part+terms.Tip, inCoins+terms.Tip

	for _, m := range rules.Methods {
		for n := money.Amount(0); m.Kind == Voucher && n < maxVouchers && n*m.Face < part; n++ {
			if c.Vouchers == nil {
				c.Vouchers = map[string][]money.Amount{}
			}
			c.Vouchers[m.Code] = append(c.Vouchers[m.Code], (n+1)*m.Face)
		}
	}
	return c
}
