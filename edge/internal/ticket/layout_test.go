package ticket_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tillbox/tillbox/edge/internal/ticket"
)

func width(text string) (columns int) {
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Mn, r):
		case r < 0x80 || unicode.Is(unicode.Thai, r):
			columns++
		default:
			columns += 2
		}
	}
	return columns
}

func lay(columns int, row ticket.Row) (texts []string) {
	for _, line := range (ticket.Paper{Columns: columns, Width: width}).Lay(row.Clean()) {
		texts = append(texts, line.String())
	}
	return texts
}

func TestLay(t *testing.T) {
	type row = ticket.Row
	for _, c := range []struct {
		name    string
		columns int
		row     row
		want    string // Lines are divided by a bar.
	}{
		{"blank", 12, row{}, ""},
		{"rule", 12, ticket.Rule, "------------"},
		{"exact fit", 12, row{Text: "Wonton soup!"}, "Wonton soup!"},
		{"space just past the edge", 12, row{Text: "Wonton soup! hot"}, "Wonton soup!|hot"},
		{"spaces at a break vanish", 8, row{Text: "Fried     rice"}, "Fried|rice"},
		{"no space to break at", 8, row{Text: "Worcestershire"}, "Worceste|rshire"},
		{"Chinese is never halved", 7, row{Text: "宫保鸡丁盖饭"}, "宫保鸡|丁盖饭"},
		{"a sentence starts beside its bullet", 8, row{Text: "* 不要香菜不要葱"}, "* 不要香|菜不要葱"},
		{"a short Chinese word moves whole", 10, row{Text: "Rice 宫保鸡丁"}, "Rice|宫保鸡丁"},
		{"price after Latin", 16, row{Text: "Tea", Right: "8.00"}, "Tea         8.00"},
		{"price after Chinese", 16, row{Text: "宫保鸡丁", Right: "¥38.00"}, "宫保鸡丁 ¥38.00"},
		{"price alone", 8, row{Right: "8.00"}, "    8.00"},
		{"price keeps its column", 16, row{Text: "Hot and sour soup of the day", Right: "8.00"}, "Hot and     8.00|sour soup|of the day"},
		{"long right goes below", 16, row{Text: "Order", Right: "20270102001-KQX"}, "Order| 20270102001-KQX"},
		{"long right beside short text", 16, row{Text: "No", Right: "20270102001-K"}, "No 20270102001-K"},
		{"right wider than the paper", 8, row{Right: "1234567890"}, "12345678|      90"},
		{"indent holds on every line", 10, row{Text: "no onion no salt", Indent: 2}, "  no onion|  no salt"},
		{"indent leaves room", 8, row{Text: "abcdef", Indent: 99}, "    abcd|    ef"},
		{"negative indent", 8, row{Text: "a", Indent: -3}, "a"},
		{"large indent is in normal columns", 16, row{Text: "a", Indent: 4, Size: ticket.Large}, "  a"},
		{"tall has all the room", 8, row{Text: "12345678", Size: ticket.Tall}, "12345678"},
		{"controls vanish", 16, row{Text: "a\x1b\x00\x7f\u009bb", Right: "\x10\x14c"}, "ab             c"},
		{"line breaks are gaps", 16, row{Text: "a\nb\tc\u3000d"}, "a b c d"},
		{"invisible marks vanish", 16, row{Text: "a\u200b\u202e\ufe0fb"}, "ab"},
		{"a vowel stays with its letter", 3, row{Text: "ต้มยำกุ้ง"}, "ต้ม|ยำกุ้|ง"},
		{"joiners stay", 16, row{Text: "a\u200cb"}, "a\u200cb"},
		{"accents join their letters", 16, row{Text: "cafe\u0301"}, "caf\u00e9"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(strings.Split(c.want, "|"), lay(c.columns, c.row)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestEveryLineFitsAndNothingIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		row := ticket.Row{
			Text:   rapid.StringOf(rapid.RuneFrom([]rune("ab 鸡丁"))).Draw(t, "text"),
			Right:  rapid.StringOf(rapid.RuneFrom([]rune("12 ¥"))).Draw(t, "right"),
			Size:   rapid.SampledFrom([]ticket.Size{ticket.Normal, ticket.Tall, ticket.Large}).Draw(t, "size"),
			Indent: rapid.IntRange(-1, 60).Draw(t, "indent"),
		}
		columns, scale := rapid.IntRange(24, 48).Draw(t, "columns"), 1
		if row.Size == ticket.Large {
			scale = 2
		}
		lines := lay(columns, row)
		for _, line := range lines {
			if used := scale * width(line); used > columns {
				t.Fatalf("%q takes %d columns", line, used)
			}
		}
		printed := strings.Join(lines, "")
		for letters, want := range map[string]string{"ab鸡丁": row.Text, "12¥": row.Right} {
			got := strings.Map(func(r rune) rune {
				if strings.ContainsRune(letters, r) {
					return r
				}
				return -1
			}, printed)
			if got != strings.ReplaceAll(want, " ", "") {
				t.Fatalf("%q was printed as %q", want, got)
			}
		}
	})
}
