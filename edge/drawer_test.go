package edge_test

import (
	"bytes"
	"testing"

	"github.com/tillbox/tillbox/test/rig"
)

func TestOnlyACashPaymentOpensTheDrawer(t *testing.T) {
	printer, err := rig.StartPrinter()
	must(t, err)
	t.Cleanup(printer.Close)
	b := newBox(t, "receipt="+printer.URL())
	b.do("PUT /v1/rules", `{"fees":{},"cash_step":0,"discount_limit":20,"promotions":[],
		"methods":[{"code":"card","name":"银行卡","name_en":"Card","kind":"external"}]}`)

	// A pulse goes ahead of the ticket that it is queued with, so the ticket shows that none is still to come.
	papers := 0
	pulsesByNextPaper := func() int {
		t.Helper()
		papers++
		_, err := printer.WaitTickets(t.Context(), papers)
		must(t, err)
		return bytes.Count(printer.Received(), []byte("\x1bp"))
	}

	byCard := b.act(b.seat("A1", "fish", 1), "print", `{}`)
	equal(t, pulsesByNextPaper(), 0)
	byCard = b.act(byCard, "payments", `{"version":$v,"method":"card","amount":5000}`)
	equal(t, pulsesByNextPaper(), 0)
	b.act(byCard, "print", `{}`)
	equal(t, pulsesByNextPaper(), 0)

	inCash := b.act(b.seat("A2", "fish", 1), "payments", `{"version":$v,"method":"cash","amount":5000}`)
	equal(t, pulsesByNextPaper(), 1)
	b.act(inCash, "print", `{}`)
	equal(t, pulsesByNextPaper(), 1)
}
