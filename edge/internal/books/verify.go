package books

import (
	"context"
	"errors"
	"fmt"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/edge/internal/bills"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/shared/rows"
)

// Verify adds the whole journal up again. It checks that the stored books, each Z report and each closed shift are
// what the entries before them come to, and that Z numbers have no gaps.
func Verify(ctx context.Context, q rows.Querier) error {
	kept, err := stored(ctx, q)
	if err != nil {
		return err
	}
	a := audit{q: q, numbered: map[string]int64{}}
	end, err := bills.Walk(ctx, q, 0, func(entry *journal.Placed, step *order.Step) error {
		if err := a.check(ctx, entry); err != nil {
			return err
		}
		if err := a.ledger.Post(&entry.Entry, step); err != nil {
			return err
		}
		if entry.Pos == kept.Through && !report.Same(&a.ledger, &kept.Ledger) {
			return errors.New("the stored books are not what the journal adds up to")
		}
		return nil
	})
	if err != nil {
		return err
	}
	if end < kept.Through {
		return errors.New("the stored books go further than the journal")
	}
	filed, _, err := rows.One(ctx, q, rows.Value[int64], `SELECT (SELECT count(*) FROM z_reports) + (SELECT count(*) FROM closed_shifts)`)
	if err == nil && filed != a.closings {
		err = fmt.Errorf("the journal has %d Z reports and closed shifts, but %d are listed", a.closings, filed)
	}
	return err
}

type audit struct {
	q      rows.Querier
	ledger report.Ledger
	// numbered counts the Z reports of each series.
	numbered map[string]int64
	closings int64
}

func (a *audit) check(ctx context.Context, entry *journal.Placed) error {
	switch entry.Kind {
	case report.DayClosed:
		a.closings++
		return a.checkZ(ctx, entry)
	case report.ShiftClosed:
		a.closings++
		return a.checkShift(ctx, entry)
	}
	return nil
}

func (a *audit) checkZ(ctx context.Context, entry *journal.Placed) error {
	var z report.Z
	if err := json.Unmarshal(entry.Payload, &z); err != nil {
		return err
	}
	series, _, err := rows.One(ctx, a.q, rows.Value[string], `SELECT series FROM epochs WHERE id = ?`, entry.Epoch)
	if err != nil {
		return err
	}
	a.numbered[series]++
	if want := zNumber(a.numbered[series], series); z.Closing.Number != want || z.Closing.Through != entry.Pos-1 {
		return fmt.Errorf("the Z report %s stands where %s should", z.Closing.Number, want)
	}
	listed, _, err := rows.One(ctx, a.q, rows.Document[ZSummary], `SELECT summary FROM z_reports WHERE pos = ? AND number = ? AND business_date = ?`,
		entry.Pos, z.Closing.Number, string(z.Date))
	if err != nil {
		return err
	}
	if !report.Same(&listed, new(summarise(&z))) {
		return fmt.Errorf("the Z report %s is not listed as the journal has it", z.Closing.Number)
	}
	return a.ledger.AuditZ(&z)
}

func (a *audit) checkShift(ctx context.Context, entry *journal.Placed) error {
	var shift report.Shift
	if err := json.Unmarshal(entry.Payload, &shift); err != nil {
		return err
	}
	id, _, err := rows.One(ctx, a.q, rows.Value[string], `SELECT id FROM closed_shifts WHERE pos = ?`, entry.Pos)
	if err != nil {
		return err
	}
	if id != shift.ID {
		return fmt.Errorf("the shift that closed on %s is not listed as the journal has it", shift.Date)
	}
	return a.ledger.AuditShift(&shift)
}
