package store

import (
	"cmp"
	"strings"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/order"
)

// Language is the language of what a store prints.
type Language string

// The languages.
const (
	Chinese Language = "zh"
	English Language = "en"
)

// Pick returns the text in this language. A name that has no English form stays as it is.
func (l Language) Pick(chinese, english string) string {
	if l == English {
		return cmp.Or(english, chinese)
	}
	return chinese
}

// Guest says whose order it is: the table's, the platform's, or else the number by which the guest is called.
func (l Language) Guest(d order.Details, call string) string {
	who := l.Pick("取餐号 ", "No. ") + call
	if d.Table != "" {
		who = l.Pick("桌号 ", "Table ") + d.Table
	}
	switch d.Mode {
	case order.Takeaway:
		return l.Pick("外带 ", "To go ") + who
	case order.Delivery:
		return cmp.Or(d.Platform, l.Pick("外卖", "Delivery")) + " " + cmp.Or(d.PlatformNumber, call)
	default:
		return who
	}
}

// Station names a station. Only the default one has a name that the owner did not choose.
func (l Language) Station(name string) string {
	if name == menu.Kitchen {
		return l.Pick("厨房", "Kitchen")
	}
	return name
}

// Choices lists a line's size and modifiers.
func (l Language) Choices(choices []order.Choice) string {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = l.Pick(c.Name, c.NameEn)
	}
	return strings.Join(names, ", ")
}
