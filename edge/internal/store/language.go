package store

import "cmp"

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

// Guest says whose order it is: the table's, or else the number by which the guest is called.
func (l Language) Guest(table, call string) string {
	if table != "" {
		return l.Pick("桌号 ", "Table ") + table
	}
	return l.Pick("取餐号 ", "No. ") + call
}
