package order

import (
	"slices"

	"github.com/tillbox/tillbox/shared/money"
)

// A fee is a line, so that it is taxed, comped, split and refunded like any other.
type fee struct {
	id, name, nameEn string
	// basis is what a bill has that the fee is charged on. A split divides the fee by it.
	basis func(*Order) money.Amount
	rate  func(o *Order, basis money.Amount) (price money.Amount, quantity money.Quantity)
}

const coverFee = "cover"

var fees = []fee{
	{
		"service", "服务费", "Service charge",
		func(o *Order) money.Amount { return o.sumOfFood(o.atTable(), (*Line).net) },
		func(o *Order, net money.Amount) (money.Amount, money.Quantity) {
			return net.TaxAdded(o.Fees.Service), money.One
		},
	},
	{
		coverFee, "餐位费", "Cover charge",
		func(o *Order) money.Amount {
			if !o.atTable() {
				return 0
			}
			return money.Amount(o.Covers)
		},
		func(o *Order, covers money.Amount) (money.Amount, money.Quantity) {
			return o.Fees.Cover, money.Quantity(covers) * money.One
		},
	},
	{
		"packing", "打包费", "Packing",
		func(o *Order) money.Amount {
			return o.sumOfFood(o.Mode != DineIn, func(l *Line) money.Amount { return l.Packing * money.Amount(l.Portions()) })
		},
		func(_ *Order, packing money.Amount) (money.Amount, money.Quantity) { return packing, money.One },
	},
}

func (o *Order) atTable() bool { return o.Mode == DineIn && o.Table != "" }

func (o *Order) sumOfFood(applies bool, of func(*Line) money.Amount) (sum money.Amount) {
	for i := range o.Lines {
		if line := &o.Lines[i]; applies && line.food() {
			sum += of(line)
		}
	}
	return sum
}

func (o *Order) chargeFees() {
	for _, f := range fees {
		price, quantity := f.rate(o, f.basis(o))
		line := o.Line(f.id)
		if price == 0 || quantity == 0 {
			if line != nil {
				o.remove(f.id)
			}
			continue
		}
		if line == nil {
			o.Lines = append(o.Lines, Line{ID: f.id, Item: f.id, Name: f.name, NameEn: f.nameEn, Fee: true, TaxRate: o.Fees.Tax})
			line = &o.Lines[len(o.Lines)-1]
		}
		line.Price, line.Quantity, line.Amount = price, quantity, price.Times(quantity)
	}
}

func (o *Order) remove(id string) {
	o.Lines = slices.DeleteFunc(o.Lines, func(l Line) bool { return l.ID == id })
}

// recount makes a fee's price and quantity agree with an amount that a split or a merge has changed.
func (l *Line) recount() {
	if l.ID == coverFee && l.Amount%l.Price == 0 {
		l.Quantity = money.Quantity(l.Amount/l.Price) * money.One
		return
	}
	l.Price, l.Quantity = l.Amount, money.One
}
