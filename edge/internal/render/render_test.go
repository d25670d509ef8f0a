package render

import (
	"bytes"
	"image"
	"image/color"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/edge/internal/typeset"
)

// The characters' codes are from Python's gb18030 codec.
func TestESCPOS(t *testing.T) {
	const start, cut = "1B40 1C26", "1D5642 00"
	p := *model(t, "generic-80")
	p.Columns = 12
	for _, c := range []struct {
		name string
		rows rows
		want string
	}{
		{"nothing", nil, ""},
		{"blank line", rows{{}}, "0A"},
		{"no logo", rows{{Logo: true}}, ""},
		{"ASCII", rows{{Text: "A ~"}}, "41 20 7E 0A"},
		{"Chinese", rows{{Text: "荣，宫保"}}, "C8D9 A3AC B9AC B1A3 0A"},
		{"both yuan signs", rows{{Text: "¥1￥"}}, "A3A4 31 A3A4 0A"},
		{"Latin that has two bytes", rows{{Text: "é·×€"}}, "A8A6 A1A4 A1C1 A2E3 0A"},
		{"four-byte characters", rows{{Text: "𠮷ñก😀"}}, "A1F5 A1F5 A1F5 A1F5 0A"},
		{"private use and bad UTF-8", rows{{Text: "\ue000\xff"}}, "A1F5 A1F5 0A"},
		{"a joiner", rows{{Text: "a\u200db"}}, "61 62 0A"},
		{"a pulse and a cut as text", rows{{Text: "\x1bp\x00\x19\x1dVB\x10\x14\x01"}}, "70 56 42 0A"},
		{"columns by bytes", rows{{Text: "鸡丁é", Right: "¥8"}}, "BCA6 B6A1 A8A6 202020 A3A4 38 0A"},
		{"a placeholder is two columns", rows{{Text: "𠮷", Right: "8"}}, "A1F5 202020202020202020 38 0A"},
		{"large", rows{{Text: "鸡", Right: "x2", Size: ticket.Large}}, "1D2111 BCA6 2020 7832 0A"},
		{"tall, then normal", rows{{Text: "a", Size: ticket.Tall}, {Text: "b"}}, "1D2101 61 0A 1D2100 62 0A"},
		{"a style is set once", rows{{Text: "a", Bold: true}, {Text: "b", Bold: true}, {Text: "c"}}, "1B4501 61 0A 62 0A 1B4500 63 0A"},
		{"centred, then left", rows{{Text: "a", Center: true}, {Text: "b"}}, "1B6101 61 0A 1B6100 62 0A"},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, fontless.Ticket(&p, ticket.Ticket{Rows: c.rows}, nil), unhex(t, start+c.want+cut))
		})
	}
}

func TestStar(t *testing.T) {
	slip := ticket.Ticket{Rows: rows{
		{Text: "ñ", Size: ticket.Tall, Bold: true, Center: true}, {Logo: true}, {Text: "a\x07\x17荣", Size: ticket.Large},
	}}
	// The picture spells a request for status.
	picture := &raster.Bitmap{Width: 16, Height: 1, Bits: []byte{0x1b, 0x06}}
	for name, image := range map[string]string{
		"star-tsp100iv": "1B1D5301 0200 0100 00 3B06",
		"star-tsp650ii": "1B30 1B6B 0200 3B06" + strings.Repeat("0000", 23) + "0A 1B7A31",
	} {
		equal(t, fontless.Ticket(model(t, name), slip, picture), unhex(t,
			"1B40 1B1D6101 1B45 1B690100 1B1D7420 F1 0A 1B46 1B690000"+image+"1B1D6100 1B690101 61 3F 0A 1B6433"))
	}
}

func TestEveryProfileRendersAReceiptAndAKitchenTicket(t *testing.T) {
	r := withFonts(t)
	for _, p := range library.All() {
		t.Run(p.Name, func(t *testing.T) {
			bill, order := r.Ticket(p, receipt, logo), r.Ticket(p, slip, nil)
			for _, want := range []string{"20270102001", "129.00", "* no nuts"} {
				equal(t, bytes.Count(slices.Concat(bill, order), []byte(want)) > 0, true)
			}
			equal(t, bytes.Contains(order, unhex(t, "B9AC B1A3")), p.Chinese)
			equal(t, bytes.HasSuffix(order, p.Buzzer), true)

			switch p.Language {
			case profile.TSPL:
				labels := readLabels(t, p, bill)
				equal(t, scan(t, labels[len(labels)-1].images[0]), link)
				equal(t, len(readLabels(t, p, order)), 1)
			case profile.ESCPOS:
				all := pictures(t, bill)
				equal(t, all[0], logo)
				equal(t, scan(t, all[len(all)-1]), link)
				out := decode(t, slices.Concat(bill, order))
				equal(t, []bool{out.Cuts == 2, out.Buzzes == 1, out.Pulses > 0}, []bool{p.Cutter, len(p.Buzzer) > 0, false})
			default:
				equal(t, bytes.Contains(bill, logo.Bits[:24*logo.Stride()]), true)
				equal(t, bytes.HasSuffix(bill, []byte("\x1bd3")), true)
			}
		})
	}
}

func TestPulse(t *testing.T) {
	equal(t, Pulse(model(t, "generic-80")), unhex(t, "1B70 00 19 FA"))
	equal(t, Pulse(model(t, "star-tsp650ii")), unhex(t, "1B07 05 32 07"))
	equal(t, Pulse(model(t, "sunmi-v2")), nil)
	equal(t, Pulse(model(t, "generic-label-40x30")), nil)
}

func TestResyncCompletesABandWhereverItBroke(t *testing.T) {
	p := model(t, "generic-58")
	broken, _ := printImage(p, stripes(384, 128))
	start := bytes.Index(broken, []byte("\x1dv0"))
	next := fontless.print(t, p.Name, row{Text: "next"})
	for _, sent := range []int{4, 5, 6, 7, 8, 9, 3000, 8 + 48*128 - 1, 8 + 48*128} {
		data := slices.Concat(broken[:start+sent], Resync(p), next)
		equal(t, texts(t, data), []string{"next"})
	}
	for _, p := range library.All() {
		equal(t, len(Resync(p)) > p.BandRows*p.Dots/8, true)
	}
	equal(t, decode(t, Resync(p)), escpos.Output{})
}

func TestAPictureCannotOpenTheDrawer(t *testing.T) {
	// A pulse, a status request across the end of a row, and a recovery after a run of first bytes.
	picture := &raster.Bitmap{Width: 48, Height: 2, Bits: unhex(t, "101401000110 041010100502")}
	data := fontless.Ticket(model(t, "generic-80"), ticket.Ticket{Rows: rows{{Logo: true}}}, picture)
	equal(t, onlyPicture(t, data).Bits, unhex(t, "301401000130 041010300502"))
}

func TestAHeaderCannotSpellARealTimeCommand(t *testing.T) {
	p := model(t, "epson-tm-t20ii")
	tall, _ := printImage(p, stripes(128, 1040))
	holds(t, tall, "1004", 0)
	for length, spelled := range map[int]string{1037: "1004", 1293: "1005"} {
		text := strings.Repeat("a", length)
		data := fontless.print(t, p.Name, row{QR: text})
		holds(t, data, spelled, 0)
		equal(t, scan(t, onlyPicture(t, data)), text)
	}
}

func TestQRCodes(t *testing.T) {
	for _, text := range []string{"\x10\x14\x01\x00\x01", "line\nbreak\x1b@", "荣记 ¥8"} {
		data := fontless.print(t, "epson-tm-t20ii", row{QR: text})
		equal(t, scan(t, onlyPicture(t, data)), text)
		equal(t, bytes.Contains(data, []byte(text)), text == "荣记 ¥8")
	}
	tooLong := strings.Repeat("a", 3000)
	equal(t, strings.Join(texts(t, fontless.print(t, "generic-58", row{QR: tooLong})), ""), tooLong)
}

func TestLogo(t *testing.T) {
	render := func(logo image.Image) []byte {
		return fontless.Ticket(model(t, "generic-58"), ticket.Ticket{Rows: rows{{Logo: true}}}, logo)
	}
	// Thirds: transparent, mid grey and black.
	wide := image.NewNRGBA(image.Rect(-768, 10, 0, 110))
	for x := -512; x < 0; x++ {
		for y := 10; y < 110; y++ {
			wide.Set(x, y, color.Gray{Y: uint8((-x - 1) / 256 * 128)})
		}
	}
	got := onlyPicture(t, render(wide))
	equal(t, got.Bounds().Size(), image.Pt(384, 50))
	for third, percent := range []int{0, 50, 100} {
		black := 0
		for i := range 100 * 50 {
			black += int(got.ColorIndexAt(third*128+14+i%100, i/100))
		}
		if black/50 < percent-5 || black/50 > percent+5 {
			t.Errorf("third %d is %d%% black, want %d%%", third, black/50, percent)
		}
	}
	equal(t, onlyPicture(t, render(stripes(1, 5000))).Height, 200)
	equal(t, render(&image.Gray{}), render(nil))
}

func TestTextIsNeverACommand(t *testing.T) {
	r, label := withFonts(t), model(t, "generic-label-40x30")
	text := rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\x1bp\x00\x19\xfa", "\x1dVB\x00", "\x10\x14\x01\x00\x01", "\"\r\nPRINT 9\r\n", `\`, "~!T", "ñ荣", "فاتورة 12",
		"ก" + strings.Repeat("้", 40),
	})), 0, 5), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(rt *rapid.T) {
		r := rapid.SampledFrom([]*Renderer{r, fontless}).Draw(rt, "renderer")
		slip := ticket.Ticket{Rows: rows{
			{Text: text.Draw(rt, "text"), Right: text.Draw(rt, "right"), Size: ticket.Large, Bold: true}, {QR: text.Draw(rt, "qr")},
		}}
		out, err := escpos.Decode(r.Ticket(model(t, "xprinter-xp-n160ii"), slip, nil))
		if err != nil || out.Cuts != 1 || out.Pulses+out.Buzzes != 0 {
			rt.Fatalf("decoded as %+v, %v", out, err)
		}
		readLabels(rt, label, r.Ticket(label, slip, nil))
	})
}

func TestOnlyWhatThePrinterLacksIsDrawn(t *testing.T) {
	r := withFonts(t)
	for _, c := range []struct {
		profile, text string
		want          []string
	}{
		{"generic-80", "荣 8", []string{"荣 8"}},
		{"generic-80", "Jalapeño", nil},
		{"generic-80", "김치", nil},
		{"generic-80", "荣\U0010fffd", []string{"荣□"}},
		{"epson-tm-t20ii", "Café €8", []string{"Café €8"}},
		{"epson-tm-t20ii", "荣 8", nil},
	} {
		data := r.print(t, c.profile, row{Text: c.text})
		equal(t, texts(t, data), c.want)
		equal(t, len(pictures(t, data)), 1-len(c.want))
	}
}

func TestADrawnRowWrapsAndLosesNothing(t *testing.T) {
	r := withFonts(t)
	ink := func(data []byte) (dots int) {
		for _, picture := range pictures(t, data) {
			for i := range picture.Width * picture.Height {
				dots += int(picture.ColorIndexAt(i%picture.Width, i/picture.Width))
			}
			equal(t, picture.Width <= 384, true)
		}
		return dots
	}
	one := ink(r.print(t, "generic-58-latin", row{Text: "鸡", Size: ticket.Large}))
	equal(t, ink(r.print(t, "generic-58-latin", row{Text: strings.Repeat("鸡", 30), Size: ticket.Large, Indent: 2})), 30*one)
}

func TestWithNoFontThereIsAPlaceholderAndOneLogLine(t *testing.T) {
	var log bytes.Buffer
	r := &Renderer{log: slog.New(slog.NewTextHandler(&log, nil)), fonts: typeset.FontsIn(t.TempDir())}
	r.print(t, "generic-80", row{Text: "荣"})
	equal(t, log.String(), "")
	equal(t, texts(t, r.print(t, "generic-80", row{Text: "荣ต 8"})), []string{"荣□ 8"})
	equal(t, texts(t, r.print(t, "generic-80-latin", row{Text: "荣ต 8"})), []string{"?? 8"})
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "U+0E15") {
		t.Errorf("the log is %q", &log)
	}
}

func TestFontsAreSharedAndThenLetGo(t *testing.T) {
	heap := func() int64 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc)
	}
	p := model(t, "epson-tm-t20ii")
	// No font has the last character, so all are consulted.
	slip := receipt.Marked(row{Text: "荣\U0010fffd"})
	want := withFonts(t).Ticket(p, slip, logo)

	before, r := heap(), New(quiet)
	var printers sync.WaitGroup
	for range 4 {
		printers.Go(func() { equal(t, bytes.Equal(r.Ticket(p, slip, logo), want), true) })
	}
	printers.Wait()
	if kept := heap() - before; kept > 6<<20 {
		t.Errorf("%d bytes are kept", kept)
	}
	runtime.KeepAlive(r)
}

// chineseReceipt is 20 lines on 80 mm paper.
func chineseReceipt() ticket.Ticket {
	t := ticket.Ticket{Rows: rows{
		{Text: "荣记川菜馆（人民路店）", Size: ticket.Tall, Bold: true, Center: true},
		{Text: "桌号 A12", Size: ticket.Large, Bold: true, Center: true},
		{Text: "单号", Right: "20270102001"},
		{Text: "时间", Right: "2027-01-02 12:30"},
		ticket.Rule,
	}}
	for dish := range strings.FieldsSeq("宫保鸡丁 麻婆豆腐 鱼香肉丝 回锅肉 水煮牛肉 干煸四季豆 酸菜鱼 夫妻肺片 担担面 米饭") {
		t.Add(row{Text: dish + " x2", Right: "¥76.00"})
	}
	t.Add(ticket.Rule, row{Text: "合计", Right: "¥760.00", Size: ticket.Tall, Bold: true},
		row{Text: "现金", Right: "¥800.00"}, row{Text: "找零", Right: "¥40.00"}, row{Text: "谢谢惠顾，欢迎再来", Center: true})
	return t
}

func TestAChineseReceiptFitsASlowLine(t *testing.T) {
	data := system.Ticket(model(t, ""), chineseReceipt(), nil)
	equal(t, len(texts(t, data)), 20)
	equal(t, len(data) <= 2000, true)
}

// BenchmarkReceipt is read by test/bench. The Latin printer has to be sent every Chinese line as an image.
func BenchmarkReceipt(b *testing.B) {
	for _, name := range []string{"generic-80", "generic-80-latin"} {
		b.Run(name, func(b *testing.B) {
			r, p, receipt := withFonts(b), model(b, name), chineseReceipt()
			data := r.Ticket(p, receipt, nil)
			for b.Loop() {
				data = r.Ticket(p, receipt, nil)
			}
			b.ReportMetric(float64(len(data)), "bytes")
		})
	}
}
