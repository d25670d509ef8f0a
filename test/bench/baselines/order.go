package main

import (
	"errors"
	"fmt"
	"time"
)

const (
	maxQuantity = 999
	dayCutOff   = 4 * time.Hour
)

// A request is the body of POST /v1/orders.
type request struct {
	Lines []struct {
		Item     string `json:"item"`
		Quantity int64  `json:"quantity"`
		Note     string `json:"note"`
	} `json:"lines"`
	Payments []payment `json:"payments"`
}

type payment struct {
	Method string `json:"method"`
	Amount int64  `json:"amount"`
}

// An order is the answer. Its number serves as its id too, which saves
// PostgreSQL an index.
type order struct {
	ID           string `json:"id"`
	Number       string `json:"number"`
	BusinessDate string `json:"business_date"`
	Status       string `json:"status"`
	Version      int    `json:"version"`
	Lines        []line `json:"lines"`
	Total        int64  `json:"total"`
	Tax          int64  `json:"tax"`
	Change       int64  `json:"change"`
	Refunded     int64  `json:"refunded"`
}

type line struct {
	ID       int    `json:"id"`
	Item     string `json:"item"`
	Name     string `json:"name"`
	Quantity int64  `json:"quantity"`
	Note     string `json:"note,omitempty"`
	Total    int64  `json:"total"`
}

// A sale is all that is stored about one request.
type sale struct {
	Key      string    `json:"-"`
	BodyHash int64     `json:"body_hash"`
	At       time.Time `json:"at"`
	Order    order     `json:"order"`
	Payment  payment   `json:"payment"`
}

// price turns a request into a paid sale that has no number yet.
func (m menu) price(req request, now time.Time) (sale, error) {
	if len(req.Lines) == 0 || len(req.Payments) != 1 || req.Payments[0].Method != "cash" {
		return sale{}, errors.New("a sale needs lines and one cash payment")
	}
	o := order{
		BusinessDate: businessDay(now).Format(time.DateOnly),
		Status:       "paid",
		Version:      1,
		Lines:        make([]line, len(req.Lines)),
	}
	for i, asked := range req.Lines {
		it, ok := m[asked.Item]
		if !ok {
			return sale{}, fmt.Errorf("%q is not on the menu", asked.Item)
		}
		if asked.Quantity < 1 || asked.Quantity > maxQuantity {
			return sale{}, fmt.Errorf("a quantity must be from 1 to %d", maxQuantity)
		}
		total := it.price * asked.Quantity
		o.Lines[i] = line{ID: i + 1, Item: asked.Item, Name: it.name, Quantity: asked.Quantity, Note: asked.Note, Total: total}
		o.Total += total
		gross := 10_000 + it.taxBasisPoints
		o.Tax += (total*it.taxBasisPoints + gross/2) / gross
	}
	tendered := req.Payments[0].Amount
	if tendered < o.Total {
		return sale{}, errors.New("the cash does not cover the bill")
	}
	o.Change = tendered - o.Total
	return sale{At: now, Order: o, Payment: req.Payments[0]}, nil
}

func (o *order) setNumber(number string) { o.ID, o.Number = number, number }

// businessDay returns a time whose date is that of the trading day.
func businessDay(t time.Time) time.Time { return t.Add(-dayCutOff) }
