package order_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
)

// play is a few bills, and random things done to them.
type play struct {
	*shop
	t     *rapid.T
	bills []*order.Order
}

func (p *play) number(limit money.Amount) money.Amount {
	return money.Amount(rapid.Int64Range(0, int64(limit)).Draw(p.t, "number"))
}

func oneOf[T any](p *play, values ...T) T { return values[p.number(money.Amount(len(values)-1))] }

func (p *play) some(o *order.Order) order.Some {
	if len(o.Lines) == 0 {
		return all("1")
	}
	return order.Some{ID: oneOf(p, o.Lines...).ID, Quantity: oneOf(p, 0, money.One, 2*money.One)}
}

func (p *play) round() func(*draft) error {
	specs := []string{"1@6", "3x230@6", "7x999@8.875", "2x3850@13", "0", "12345", "3xcola", "2xcombo", "0.365xfish", "burger"}
	return p.add(oneOf(p, specs...), oneOf(p, specs...))
}

func (p *play) act(o *order.Order) func(*draft) error {
	off := oneOf(p, order.Discount{Amount: p.number(999)}, order.Discount{Percent: money.Percent(p.number(1000)) * 1000})
	odd := o.Due % 100
	return oneOf(p,
		p.round(), void(p.some(o)), comp(p.some(o)), discount(off), discount(off, p.some(o)), reopen, cancel,
		describe(order.Details{Table: "A1", Covers: int(p.number(5)), Mode: oneOf(p, order.DineIn, order.Takeaway)}),
		pay(oneOf(p, "cash", "card", "account"), p.number(o.Due)), pay("voucher", 10000), pay("card", o.Due),
		tender(order.Tender{Method: "cash", Amount: o.Due + 500, Tip: p.number(200), WriteOff: oneOf(p, 0, odd)}),
		refund(p.some(o)), refund(p.some(o)),
	)
}

func (p *play) tolerate(err error) bool {
	if err != nil && problem.CodeOf(err) == "" {
		p.t.Fatal(err)
	}
	return err == nil
}

// regroup splits or merges, and checks that the parts come to the whole.
func (p *play) regroup(i int) {
	o, j := p.bills[i], int(p.number(money.Amount(len(p.bills))))
	other := &order.Order{}
	var a, b *order.Order
	var err error
	if j == len(p.bills) {
		a, b, err = p.split(o, int(p.number(2)), p.some(o))
	} else {
		other = p.bills[j]
		a, b, err = p.merge(o, other)
	}
	if !p.tolerate(err) {
		return
	}
	sums := func(x, y *order.Order) [4]money.Amount {
		return [...]money.Amount{x.Total + y.Total, x.Tax + y.Tax, x.Subtotal + y.Subtotal, x.Discounted + y.Discounted}
	}
	if sums(a, b) != sums(o, other) {
		p.t.Fatalf("%v became %v", sums(o, other), sums(a, b))
	}
	if p.bills[i] = a; j == len(p.bills) {
		p.bills = append(p.bills, b)
	} else {
		p.bills[j] = b
	}
}

func (p *play) check(o *order.Order) {
	want := o.Subtotal + o.FeeTotal - o.Discounted - o.Comped
	if o.TaxAdded {
		want += o.Tax
	}
	charged := o.Paid + o.Rounding - o.WrittenOff
	if o.Total != want || o.Due < 0 || o.Refunded > charged {
		p.t.Fatalf("want a total of %d: %+v", want, o.Sums)
	}
	for _, l := range o.Lines {
		if min(l.Promotion, l.LineDiscount, l.Rebate, l.BillDiscount, l.Tax, l.Total-l.Tax) < 0 || l.Amount != l.Price.Times(l.Quantity) {
			p.t.Fatalf("line %+v", l)
		}
	}
	for _, r := range o.Refunds {
		for _, back := range r.Returns {
			if min(back.Amount, back.Received) < 0 {
				p.t.Fatalf("return %+v", back)
			}
		}
	}
	if step, err := p.try(o, refund()); p.tolerate(err) && step.After.Refunded != charged {
		p.t.Fatalf("refunding the rest gives back %d of %d", step.After.Refunded, charged)
	}
}

func TestMoneyAddsUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := &play{shop: newShop(t), t: t}
		p.TaxAdded, p.Rules.CashStep = oneOf(p, true, false), oneOf[money.Amount](p, 0, 5, 100)
		p.Rules.Fees = order.Fees{Service: oneOf(p, 0, 12*percent), Cover: oneOf[money.Amount](p, 0, 333), Tax: 6 * percent}
		p.Rules.Promotions = []order.Promotion{
			{Name: "second", Kind: order.SecondOff, Items: []string{"cola", "230@6"}, Percent: 50 * percent},
			{Name: "timed", Kind: order.TimedPrice, Items: []string{"fish", "combo"}, Percent: 33 * percent},
			{Name: "big", Kind: order.Threshold, Over: 10000, Off: 777},
		}[:p.number(3)]
		for range 2 {
			p.bills = append(p.bills, p.do(p.seat(2), p.round()))
		}

		for range 40 {
			i := int(p.number(money.Amount(len(p.bills) - 1)))
			if p.number(3) == 0 {
				p.regroup(i)
			} else if step, err := p.try(p.bills[i], p.act(p.bills[i])); p.tolerate(err) {
				p.bills[i] = step.After
			}
			for _, o := range p.bills {
				p.check(o)
			}
		}
	})
}
