package books

import (
	"fmt"

	"github.com/tillbox/tillbox/edge/internal/bills"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
)

// Topic says that a shift or a day has changed. It carries no figures, so anyone may hear it.
var Topic = live.Topic{Name: "books", Right: auth.Known}

func unclosed(ledger *report.Ledger, settings store.Settings) []report.Sheet {
	return ledger.Unclosed(settings.Calendar(), settings.Currency)
}

func zNumber(n int64, series string) string { return fmt.Sprintf("%04d%s", n, series) }

// closeByHand closes today, after any earlier day that is still waiting.
func (b *Books) closeByHand(tx *journal.Tx, ledger *report.Ledger) (report.Closing, error) {
	if len(unclosed(ledger, b.cfg.Store.Get(tx))) == 0 {
		return report.Closing{}, problem.Conflict("nothing_to_close", "Nothing has happened since the last Z report.")
	}
	approver, err := tx.Allow(CloseDay)
	if err != nil {
		return report.Closing{}, err
	}
	return b.closeDays(tx, ledger, &report.Closing{By: tx.Actor().Name, Approver: approver})
}

// closeDays makes a Z of each day that is over, and returns the last. If someone signs, it closes every day and
// prints them. Otherwise nobody is there, and the takings are not left lying on a printer.
//
// An open shift neither holds a Z up nor is closed by it, since only a count can do that.
func (b *Books) closeDays(tx *journal.Tx, ledger *report.Ledger, signed *report.Closing) (closing report.Closing, _ error) {
	open, err := bills.Open(tx.Context(), tx)
	if err != nil {
		return closing, err
	}
	if signed != nil {
		closing = *signed
	}
	closing.At, closing.OpenBills = tx.Now(), len(open)
	for i := range ledger.Shifts {
		closing.OpenShifts = append(closing.OpenShifts, ledger.Shifts[i].Drawer)
	}

	settings := b.cfg.Store.Get(tx)
	for _, sheet := range unclosed(ledger, settings) {
		if signed == nil && sheet.Date >= settings.Calendar().Date(tx.Now()) {
			break
		}
		n, err := tx.Next("z" + tx.Series())
		if err != nil {
			return closing, err
		}
		closing.Number, closing.Through = zNumber(n, tx.Series()), tx.Position()
		z := &report.Z{Closing: closing, Sheet: sheet}
		if err := fileZ(tx, z); err != nil {
			return closing, err
		}
		if signed != nil {
			if _, err := b.printZ(tx, new(reportOf(Z, sheet, &closing))); err != nil {
				return closing, err
			}
		}
	}
	tx.OnCommit(func() { b.cfg.Hub.Publish(Topic, struct{}{}) })
	return closing, nil
}
