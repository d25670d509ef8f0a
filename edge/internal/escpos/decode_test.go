package escpos_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tillbox/tillbox/edge/internal/escpos"
)

func unhex(t *testing.T, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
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
		"unknown command":       "1B4A 03",
		"command cut short":     "1B70 00 19",
		"Chinese mode is off":   "1C26 1B40 C8D9 0A",
		"four-byte code":        "1C26 81308436 0A",
		"half a character":      "1C26 C8 0A",
		"ends in a character":   "1C26 C8",
		"line is never fed":     "61",
		"cut within a line":     "61 1D564200",
		"no such alignment":     "1B6103 0A",
		"no code page":          "1C2E F1 0A",
		"image within a line":   "61 1D763000 0100 0100 FF 0A",
		"image cut short":       "1D763000 0100 0200 FF",
		"pulse within an image": "1D763000 0500 0100 1014010001",
		"QR code of nothing":    "1D286B 0300 315130",
		"size beyond the range": "1D2122 0A",
	} {
		if out, err := escpos.Decode(unhex(t, data)); err == nil {
			t.Errorf("%s: read as %+v", name, out)
		}
	}
}
