package render

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

const cups = "generic-label-40x30"

type label struct {
	texts  []string
	images []*raster.Bitmap
}

var (
	setUp  = regexp.MustCompile(`^(SIZE 40 mm,30 mm|GAP 2 mm,0 mm|DIRECTION 1|CLS|SOUND 2,100|PRINT 1,1)\r\n`)
	text   = regexp.MustCompile(`^TEXT (\d+),(\d+),"TSS24.BF2",0,([12]),([12]),"((?:[^"\\~\x00-\x1f]|\\\["\])*)"\r\n`)
	bitmap = regexp.MustCompile(`^BITMAP (\d+),(\d+),(\d+),(\d+),0,`)
)

// readLabels acts as a strict label printer, which also refuses whatever falls off the label.
func readLabels(t interface{ Fatalf(string, ...any) }, p *profile.Profile, data []byte) (labels []label) {
	if bytes.Contains(data, []byte("\x1b!")) || bytes.Contains(data, []byte("~!")) {
		t.Fatalf("an immediate command is in %q", data)
	}
	var current label
	var match [][]byte
	is := func(command *regexp.Regexp) bool { match = command.FindSubmatch(data); return match != nil }
	number := func(i int) int { n, _ := strconv.Atoi(string(match[i])); return n }
	fits := func(width, height int) {
		if number(1)+width > 8*p.Label.WidthMM || number(2)+height > 8*p.Label.HeightMM {
			t.Fatalf("%q falls off the label", match[0])
		}
	}
	for ; len(data) > 0; data = data[len(match[0]):] {
		switch {
		case is(text):
			content := bytes.ReplaceAll(match[5], []byte(`\["]`), []byte(`"`))
			fits(12*number(3)*len(content), 24*number(4))
			content, _ = simplifiedchinese.GB18030.NewDecoder().Bytes(content)
			// Bold is the same text again.
			current.texts = slices.Compact(append(current.texts, strings.Join(strings.Fields(string(content)), " ")))
		case is(bitmap):
			fits(8*number(3), number(4))
			bits := data[len(match[0]):][:number(3)*number(4)]
			if last := len(current.images) - 1; last < 0 || current.images[last].Height != p.BandRows {
				current.images = append(current.images, &raster.Bitmap{Width: 8 * number(3)})
			}
			image := current.images[len(current.images)-1]
			for _, b := range bits {
				image.Bits = append(image.Bits, ^b)
			}
			image.Height += number(4)
			data = data[len(bits)+len("\r\n"):]
		case !is(setUp):
			t.Fatalf("%q is not a command", data[:min(len(data), 80)])
		case string(match[1]) == "PRINT 1,1":
			labels = append(labels, current)
		case string(match[1]) == "CLS":
			current = label{}
		}
	}
	return labels
}

func printLabels(t *testing.T, slip ticket.Ticket) (printed []string) {
	t.Helper()
	for _, l := range readLabels(t, model(t, cups), fontless.Ticket(model(t, cups), slip, nil)) {
		printed = append(printed, strings.Join(l.texts, "|"))
	}
	return printed
}

func cup(portions int, rows ...row) ticket.Label { return ticket.Label{Rows: rows, Portions: portions} }

func numbered(n int, size ticket.Size) (rows rows) {
	for i := range n {
		rows = append(rows, row{Text: fmt.Sprint(i + 1), Size: size})
	}
	return rows
}

func TestTSPL(t *testing.T) {
	slip := ticket.Ticket{Buzz: true, Labels: []ticket.Label{cup(1, row{Text: `荣 12"`, Size: ticket.Large, Bold: true}, row{Logo: true})}}
	// Once inverted, the picture spells both kinds of immediate command.
	picture := &raster.Bitmap{Width: 32, Height: 1, Bits: []byte{^byte(0x1b), ^byte('!'), ^byte('~'), ^byte('!')}}
	equal(t, strings.Split(string(fontless.Ticket(model(t, cups), slip, picture)), "\r\n"), []string{
		"SIZE 40 mm,30 mm", "GAP 2 mm,0 mm", "DIRECTION 1", "CLS",
		`TEXT 8,8,"TSS24.BF2",0,2,2,"` + "\xc8\xd9" + ` 12\["]"`,
		`TEXT 9,8,"TSS24.BF2",0,2,2,"` + "\xc8\xd9" + ` 12\["]"`,
		"BITMAP 144,60,4,1,0,;!^!",
		`TEXT 8,204,"TSS24.BF2",0,1,1,"                      1/1"`,
		"PRINT 1,1", "SOUND 2,100", "",
	})
}

func TestLabels(t *testing.T) {
	tea, coffee := row{Text: "奶茶"}, row{Text: "Coffee"}
	for _, c := range []struct {
		name   string
		labels []ticket.Label
		want   []string
	}{
		{"one for each portion", []ticket.Label{cup(2, tea), cup(1, coffee)}, []string{"奶茶|1/3", "奶茶|2/3", "Coffee|3/3"}},
		{"less than a portion", []ticket.Label{cup(0, tea)}, []string{"奶茶|1/1"}},
		{"a mistyped quantity", []ticket.Label{cup(999, tea), cup(1, coffee)}, []string{"奶茶|1-999/1000", "Coffee|1000/1000"}},
		{"shrunk to fit", []ticket.Label{cup(1, numbered(5, ticket.Large)...)}, []string{"1|2|3|4|5|1/1"}},
		{"never cut short", []ticket.Label{cup(1, numbered(8, ticket.Normal)...)}, []string{"1|2|3|4|5|6|7|(1/2) 1/1", "8|(2/2) 1/1"}},
		{"a command as text", []ticket.Label{cup(1, row{Text: "\"\r\nPRINT 9\r\n"})}, []string{`" PRINT 9|1/1`}},
		// The second byte of 乗 is a backslash.
		{"an escape as text", []ticket.Label{cup(1, row{Text: `\[R]~!T乗`})}, []string{"□[R]□!T□|1/1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, printLabels(t, ticket.Ticket{Rows: rows{{Text: "not printed"}}, Labels: c.labels}), c.want)
		})
	}
}

func TestATicketWithNoLabelsTakesAsManyAsItNeeds(t *testing.T) {
	equal(t, printLabels(t, ticket.Ticket{Rows: numbered(2, ticket.Large)}), []string{"1|2"})
	equal(t, printLabels(t, ticket.Ticket{Rows: numbered(4, ticket.Large)}), []string{"1|2|3|(1/2)", "4|(2/2)"})
}

func TestEachReprintedLabelIsMarked(t *testing.T) {
	slip := ticket.Ticket{Labels: []ticket.Label{cup(2, row{Text: "奶茶"})}}
	equal(t, printLabels(t, slip.Marked(row{Text: "补打"})), []string{"补打|奶茶|1/2", "补打|奶茶|2/2"})
}

func TestEachPageOfAReprintedLabelIsMarked(t *testing.T) {
	mark, long := row{Text: "补打", Size: ticket.Large}, numbered(8, ticket.Normal)
	equal(t, printLabels(t, ticket.Ticket{Labels: []ticket.Label{cup(1, long...)}}.Marked(mark)),
		[]string{"补打|1|2|3|4|5|6|(1/2) 1/1", "补打|7|8|(2/2) 1/1"})
	equal(t, printLabels(t, ticket.Ticket{Rows: long}.Marked(mark)), []string{"补打|1|2|3|4|5|6|(1/2)", "补打|7|8|(2/2)"})
}
