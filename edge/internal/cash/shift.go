package cash

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tillbox/tillbox/edge/internal/books"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
)

// ShiftStart opens a shift.
type ShiftStart struct {
	Float money.Amount `json:"float" minimum:"0" maximum:"1000000000000" doc:"All that the drawer holds now."`
}

func (c *Cash) open(tx *journal.Tx, ledger *report.Ledger, in ShiftStart) (OpenShift, error) {
	drawer := c.cfg.Spool.ReceiptStation(tx)
	if other := ledger.ShiftAt(drawer); other != nil {
		return OpenShift{}, problem.Conflict("shift_open", "%s has a shift open at this drawer. Count and close that first.", other.OpenedBy).
			With("name", other.OpenedBy)
	}
	shift := &report.Shift{
		ID: tx.NewID(), Drawer: drawer, Currency: c.cfg.Store.Get(tx).Currency,
		OpenedAt: tx.Now(), OpenedBy: tx.Actor().Name, Float: in.Float, Expected: in.Float,
	}
	if err := tx.Append(report.ShiftOpened, shift.ID, shift); err != nil {
		return OpenShift{}, err
	}
	tx.OnCommit(c.announce)
	return shown(shift, tx.Actor()), c.cfg.Spool.OpenDrawer(tx)
}

func (c *Cash) announce() { c.cfg.Hub.Publish(books.Topic, struct{}{}) }

// visit is a command at an open shift's drawer.
type visit struct {
	tx       *journal.Tx
	shift    report.Shift
	settings store.Settings
	// own says that the drawer is that of the actor's till, and so is the one that the till can open.
	own      bool
	approver string
}

func (c *Cash) visit(tx *journal.Tx, ledger *report.Ledger, id string) (v *visit, err error) {
	i := slices.IndexFunc(ledger.Shifts, func(s report.Shift) bool { return s.ID == id })
	if i < 0 {
		return nil, problem.Conflict("shift_closed", "That shift is not open. Look at the drawer again.")
	}
	v = &visit{tx: tx, shift: ledger.Shifts[i], settings: c.cfg.Store.Get(tx)}
	if v.own = v.shift.Drawer == c.cfg.Spool.ReceiptStation(tx); !v.own {
		v.approver, err = tx.Allow(AnyDrawer)
	}
	return v, err
}

// finish opens the drawer, prints the slip if there is one, and tells the screens.
func (c *Cash) finish(v *visit, slip func() ticket.Ticket) error {
	v.tx.OnCommit(c.announce)
	if v.own {
		if err := c.cfg.Spool.OpenDrawer(v.tx); err != nil {
			return err
		}
	}
	if slip == nil {
		return nil
	}
	return c.cfg.Spool.Print(v.tx, c.cfg.Spool.ReceiptStation(v.tx), slip)
}

// Movement is cash that goes into or out of a drawer for something other than a bill.
type Movement struct {
	Amount money.Amount `json:"amount" minimum:"1" maximum:"1000000000000"`
	Reason string       `json:"reason" maxLength:"200"`
}

func (c *Cash) payIn(v *visit, in Movement) (report.Incident, error) {
	return c.move(v, report.PayIn, in)
}

// payOut does not refuse more than the drawer should hold, since trying amounts would then give that sum away.
func (c *Cash) payOut(v *visit, in Movement) (report.Incident, error) {
	approver, err := v.tx.Allow(PayOut)
	if err != nil {
		return report.Incident{}, err
	}
	v.approver = cmp.Or(approver, v.approver)
	return c.move(v, report.PayOut, in)
}

func (c *Cash) move(v *visit, kind report.IncidentKind, in Movement) (report.Incident, error) {
	if in.Reason = strings.TrimSpace(in.Reason); in.Reason == "" {
		return report.Incident{}, problem.Invalid("reason_required", "Give a reason.")
	}
	use, err := v.record(kind, in)
	if err != nil {
		return report.Incident{}, err
	}
	return use.Incident, c.finish(v, func() ticket.Ticket { return books.MovementSlip(v.settings, use) })
}

// startCount is on the record, because it opens the drawer whether or not a count follows.
func (c *Cash) startCount(v *visit, _ struct{}) (report.Incident, error) {
	use, err := v.record(report.Count, Movement{})
	if err != nil {
		return report.Incident{}, err
	}
	return use.Incident, c.finish(v, nil)
}

func (v *visit) record(kind report.IncidentKind, in Movement) (*report.DrawerUse, error) {
	use := &report.DrawerUse{
		Period: report.Period{Date: v.settings.Calendar().Date(v.tx.Now()), Currency: v.shift.Currency},
		Incident: report.Incident{
			Kind: kind, At: v.tx.Now(), Amount: in.Amount, Drawer: v.shift.Drawer, Reason: in.Reason, By: v.tx.Actor().Name, Approver: v.approver,
		},
	}
	return use, v.tx.Append(report.DrawerUsed, v.shift.ID, use)
}

// ShiftCount closes a shift. It is final.
type ShiftCount struct {
	Counted money.Amount `json:"counted" minimum:"0" maximum:"1000000000000" doc:"All that the drawer holds, with the float."`
	Note    string       `json:"note,omitzero" maxLength:"200"`
}

func (c *Cash) close(v *visit, in ShiftCount) (books.ClosedShift, error) {
	shift := &v.shift
	shift.Reckoning = report.Reckoning{
		Date: v.settings.Calendar().Date(v.tx.Now()), ClosedAt: v.tx.Now(), ClosedBy: v.tx.Actor().Name, Approver: v.approver,
		Counted: in.Counted, OverShort: in.Counted - shift.Expected, Note: strings.TrimSpace(in.Note),
	}
	if err := books.FileShift(v.tx, shift); err != nil {
		return books.ClosedShift{}, err
	}
	return books.ClosedShift{Shift: *shift, Digits: shift.Currency.Digits()},
		c.finish(v, func() ticket.Ticket { return books.ShiftSlip(v.settings, shift) })
}
