package spool

import (
	"strings"
	"time"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/problem"
)

// pulseLife is how long a cashier can be expected to stand at the drawer. Later, it would open for a stranger.
const pulseLife = 3 * time.Second

var drawerOpened = event.Kind{Type: "drawer.opened", Version: 1}

// DrawerOpening is the record of a drawer that was opened with no sale.
type DrawerOpening struct {
	Drawer   string `json:"drawer" doc:"The station whose printer has the drawer."`
	Reason   string `json:"reason"`
	By       string `json:"by"`
	Approver string `json:"approver" doc:"Empty if no approval was needed."`
}

// ReceiptStation is where the actor's till prints its bills. It also names the drawer that the till uses.
func (s *Spool) ReceiptStation(tx *journal.Tx) string {
	p := s.planIn(tx)
	if station := p.setup.Tills[tx.Actor().Device]; p.routes[station].primary != nil {
		return station
	}
	return Receipt
}

// OpenDrawer opens the drawer of the actor's till, if it has a printer: within seconds, or not at all.
// The pulse never follows a backup or a redirect, which would open somebody else's drawer.
func (s *Spool) OpenDrawer(tx *journal.Tx) error {
	station := s.ReceiptStation(tx)
	r, ok := s.planIn(tx).routes[station]
	if !ok {
		return nil
	}
	return route{primary: r.primary}.enqueue(tx, job{station: station})
}

// openWithNoSale refuses where it is known that the drawer would stay shut, so that the journal does not say otherwise.
func (s *Spool) openWithNoSale(tx *journal.Tx, reason string) (DrawerOpening, error) {
	o := DrawerOpening{Drawer: s.ReceiptStation(tx), Reason: strings.TrimSpace(reason), By: tx.Actor().Name}
	if o.Reason == "" {
		return DrawerOpening{}, problem.Invalid("drawer_needs_reason", "Say why the drawer is being opened.")
	}
	if w := s.planIn(tx).routes[o.Drawer].primary; w == nil || w.stopped() || !w.profile.Drawer {
		return DrawerOpening{}, problem.Conflict("drawer_unavailable",
			"The station %q has no printer that can open a drawer now. See to the printer, or use the key.", o.Drawer).With("station", o.Drawer)
	}
	var err error
	if o.Approver, err = tx.Allow(NoSale); err != nil {
		return DrawerOpening{}, err
	}
	if err := s.OpenDrawer(tx); err != nil {
		return DrawerOpening{}, err
	}
	return o, tx.Append(drawerOpened, o.Drawer, o)
}
