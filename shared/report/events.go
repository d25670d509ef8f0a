package report

import (
	"time"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/money"
)

// The entries that a Ledger follows, beside those of orders.
var (
	// ShiftOpened holds a Shift.
	ShiftOpened = event.Kind{Type: "shift.opened", Version: 1}
	// DrawerUsed holds a DrawerUse.
	DrawerUsed = event.Kind{Type: "shift.drawer_used", Version: 1}
	// ShiftClosed holds the Shift, counted.
	ShiftClosed = event.Kind{Type: "shift.closed", Version: 1}
	// DayClosed holds a Z.
	DayClosed = event.Kind{Type: "day.closed", Version: 1}

	// drawerOpened is a no-sale. It holds an Incident's drawer, reason, by and approver.
	drawerOpened = event.Kind{Type: "drawer.opened", Version: 1}
)

// Period is a business date, in one currency.
type Period struct {
	Date     calendar.Date  `json:"date"`
	Currency money.Currency `json:"currency"`
}

// Shift is the time between putting a float in a drawer and counting what is there.
type Shift struct {
	ID       string         `json:"id"`
	Drawer   string         `json:"drawer"`
	Currency money.Currency `json:"currency"`
	OpenedAt time.Time      `json:"opened_at"`
	OpenedBy string         `json:"opened_by"`
	Float    money.Amount   `json:"float"`
	Flow
	Expected money.Amount `json:"expected" doc:"What the drawer should hold."`
	Reckoning
}

// Reckoning is how a shift ended.
type Reckoning struct {
	Date      calendar.Date `json:"date,omitzero" doc:"The business date that its over or short counts on."`
	ClosedAt  time.Time     `json:"closed_at,omitzero"`
	ClosedBy  string        `json:"closed_by,omitzero"`
	Approver  string        `json:"approver,omitzero"`
	Counted   money.Amount  `json:"counted"`
	OverShort money.Amount  `json:"over_short" doc:"Counted, less Expected."`
	Note      string        `json:"note,omitzero"`
}

// DrawerUse is a PayIn, a PayOut or a Count.
type DrawerUse struct {
	Period
	Incident
}

// Sheet is a period's statement: all of it, the part on one Z, or the part that no Z has yet.
type Sheet struct {
	Period
	Statement
	NoSales []Incident `json:"no_sales" doc:"Each time that a drawer was opened with no sale."`
}

// Add adds another sheet of the same period.
func (s *Sheet) Add(o *Sheet) {
	s.Statement.Add(&o.Statement)
	s.NoSales = append(s.NoSales, o.NoSales...)
}

// Closing is what makes a sheet a Z report.
type Closing struct {
	Number   string    `json:"number" doc:"Z reports are numbered with no gaps."`
	At       time.Time `json:"at"`
	By       string    `json:"by,omitzero" doc:"Left out if the day closed by itself."`
	Approver string    `json:"approver,omitzero"`
	Through  int64     `json:"through" doc:"The journal position up to which it holds all of its date that no earlier Z does."`

	OpenBills  int      `json:"open_bills" doc:"How many carried over."`
	OpenShifts []string `json:"open_shifts" doc:"The drawers that had not been counted."`
}

// Z is a final report.
type Z struct {
	Closing Closing `json:"closing"`
	Sheet
}
