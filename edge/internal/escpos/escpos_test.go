package escpos_test

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

type rows = []ticket.Row

func unhex(t *testing.T, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The characters' codes are from Python's gb18030 codec.
func TestAppendTicket(t *testing.T) {
	const start, cut = "1B40 1C26", "1D5642 00"
	for _, c := range []struct {
		name string
		rows rows
		want string
	}{
		{"nothing", nil, ""},
		{"blank line", rows{{}}, "0A"},
		{"ASCII", rows{{Text: "A ~"}}, "41 20 7E 0A"},
		{"Chinese", rows{{Text: "荣，宫保"}}, "C8D9 A3AC B9AC B1A3 0A"},
		{"both yuan signs", rows{{Text: "¥1￥"}}, "A3A4 31 A3A4 0A"},
		{"Latin that has two bytes", rows{{Text: "é·×€"}}, "A8A6 A1A4 A1C1 A2E3 0A"},
		{"four-byte characters", rows{{Text: "𠮷ñก😀"}}, "A1F5 A1F5 A1F5 A1F5 0A"},
		{"private use and bad UTF-8", rows{{Text: "\ue000\xff"}}, "A1F5 A1F5 0A"},
		{"a pulse and a cut as text", rows{{Text: "\x1bp\x00\x19\x1dVB\x10\x14\x01"}}, "70 56 42 0A"},
		{"columns by bytes", rows{{Text: "鸡丁é", Right: "¥8"}}, "BCA6 B6A1 A8A6 202020 A3A4 38 0A"},
		{"a placeholder is two columns", rows{{Text: "𠮷", Right: "8"}}, "A1F5 202020202020202020 38 0A"},
		{"large", rows{{Text: "鸡", Right: "x2", Size: ticket.Large}}, "1D2111 BCA6 2020 7832 0A"},
		{"tall, then normal", rows{{Text: "a", Size: ticket.Tall}, {Text: "b"}}, "1D2101 61 0A 1D2100 62 0A"},
		{"a style is set once", rows{{Text: "a", Bold: true}, {Text: "b", Bold: true}, {Text: "c"}}, "1B4501 61 0A 62 0A 1B4500 63 0A"},
		{"centred, then left", rows{{Text: "a", Center: true}, {Text: "b"}}, "1B6101 61 0A 1B6100 62 0A"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, want := escpos.AppendTicket(nil, ticket.Ticket{Title: "not printed", Rows: c.rows}, 12), unhex(t, start+c.want+cut)
			if !bytes.Equal(got, want) {
				t.Errorf("\n got % X\nwant % X", got, want)
			}
		})
	}
}

func TestAppendPulse(t *testing.T) {
	if got := escpos.AppendPulse(nil); !bytes.Equal(got, unhex(t, "1B70 00 19 FA")) {
		t.Errorf("got % X", got)
	}
}

func TestDecode(t *testing.T) {
	got, err := escpos.Decode(unhex(t,
		"1B700019FA 1B40 1C26 1B6101 1D2111 1B4501 B2B9B4F2 0A 1B6102 1D2101 1B4500 A3A438 0A 1B40 0A 61 0A 1D564200"))
	if err != nil {
		t.Fatal(err)
	}
	want := escpos.Output{Cuts: 1, Pulses: 1, Lines: []escpos.PrintedLine{
		{Text: "补打", Width: 2, Height: 2, Bold: true, Align: "center"},
		{Text: "￥8", Width: 1, Height: 2, Align: "right"},
		{Text: "", Width: 1, Height: 1, Align: "left"},
		{Text: "a", Width: 1, Height: 1, Align: "left"},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDecodeRefusesJunk(t *testing.T) {
	for name, data := range map[string]string{
		"unknown command":       "1B64 03",
		"command cut short":     "1B70 00 19",
		"Chinese mode is off":   "1C26 1B40 C8D9 0A",
		"four-byte code":        "1C26 81308436 0A",
		"half a character":      "1C26 C8 0A",
		"ends in a character":   "1C26 C8",
		"line is never fed":     "61",
		"cut within a line":     "61 1D564200",
		"no such alignment":     "1B6103 0A",
		"size beyond the range": "1D2122 0A",
	} {
		if out, err := escpos.Decode(unhex(t, data)); err == nil {
			t.Errorf("%s: read as %+v", name, out)
		}
	}
}

func TestTextIsNeverACommand(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.OneOf(
		rapid.String(), rapid.SampledFrom([]string{"\x1bp\x00\x19\xfa", "\x1dVB\x00", "\x10\x14\x01\x00\x01", "\x1d!\x11"}),
	)), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		row := ticket.Row{Text: text.Draw(t, "text"), Right: text.Draw(t, "right")}
		data := escpos.AppendTicket(nil, ticket.Ticket{Rows: rows{row}}, 32)
		for line := range bytes.SplitSeq(data[4:len(data)-4], []byte("\n")) {
			if len(line) > 32 || bytes.ContainsFunc(line, func(r rune) bool { return r < ' ' }) {
				t.Fatalf("a line is % X", line)
			}
		}
		if out, err := escpos.Decode(data); err != nil || out.Cuts != 1 || out.Pulses != 0 {
			t.Fatalf("decoded as %+v, %v", out, err)
		}
	})
}

func BenchmarkReceipt(b *testing.B) {
	var receipt ticket.Ticket
	for range 20 {
		receipt.Add(ticket.Row{Text: "宫保鸡丁盖饭 x2", Right: "¥76.00"})
	}
	var data []byte
	for b.Loop() {
		data = escpos.AppendTicket(data[:0], receipt, 48)
	}
	b.ReportMetric(float64(len(data)), "bytes")
}
