package menu

import "github.com/tillbox/tillbox/shared/money"

// Item is one thing that a guest can order. It refers to other items by code, and otherwise stands alone.
type Item struct {
	Code       string        `json:"code"`
	Name       string        `json:"name"`
	NameEn     string        `json:"name_en,omitzero"`
	Price      money.Amount  `json:"price" doc:"With sizes, that of the first."`
	Tax        money.Percent `json:"tax"`
	Category   string        `json:"category,omitzero"`
	CategoryEn string        `json:"category_en,omitzero"`
	Station    string        `json:"station"`

	Unit      string       `json:"unit,omitzero" doc:"Such as kg. With one, the item is weighed and its price is for one unit."`
	OpenPrice bool         `json:"open_price,omitzero" doc:"The cashier names the price."`
	Packing   money.Amount `json:"packing,omitzero" doc:"The fee for each portion that is taken away or delivered."`
	Sizes     []Option     `json:"sizes,omitzero" doc:"A size's price replaces the item's. The first is the default."`
	Modifiers []Group      `json:"modifiers,omitzero"`
	Parts     []Part       `json:"parts,omitzero" doc:"With parts, the item is a combo, and each part goes to its own station."`
}

// Group is a choice that goes with an item, such as how spicy it is.
type Group struct {
	Name    string   `json:"name"`
	NameEn  string   `json:"name_en,omitzero"`
	Min     int      `json:"min" doc:"Above 0, the choice is required."`
	Max     int      `json:"max"`
	Options []Option `json:"options"`
}

// Option is a size, or one answer to a Group.
type Option struct {
	Name   string       `json:"name"`
	NameEn string       `json:"name_en,omitzero"`
	Price  money.Amount `json:"price" doc:"For a modifier, what it adds."`
	Item   string       `json:"item,omitzero" doc:"For a modifier, an item that choosing it adds as a part: a combo's drink."`
}

// Part is an item within a combo.
type Part struct {
	Item     string         `json:"item"`
	Quantity money.Quantity `json:"quantity"`
}
