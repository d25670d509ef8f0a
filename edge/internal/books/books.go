// Package books adds the journal up into days, and closes them with Z reports.
//
// The books follow the journal from beside the writer, so a sale pays nothing for them. They catch up whenever they
// are read, and from time to time in Run. They hold only what is not yet closed: a closed day is its Z reports.
package books

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/tillbox/tillbox/edge/internal/bills"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/shared/rows"
)

// The rights over the books.
const (
	// Read is for seeing, printing and exporting the reports.
	Read auth.Right = "reports.read"
	// CloseDay is for making a Z report by hand. A manager can lend it on the spot.
	CloseDay auth.Right = "reports.close_day"
)

// Config is what the books stand on.
type Config struct {
	Journal *journal.Journal
	Store   *store.Store
	Spool   *spool.Spool
	Hub     *live.Hub
	Log     *slog.Logger
}

// Books follow the journal.
type Books struct {
	cfg Config
	// latest holds only what has been committed, and is never changed once it is here.
	latest atomic.Pointer[snapshot]
	// catchingUp lets one goroutine do the work for all who wait. The writer never takes it.
	catchingUp sync.Mutex
}

// snapshot is the ledger as far as a journal position.
type snapshot struct {
	Through int64 `json:"through"`
	report.Ledger
}

func stored(ctx context.Context, q rows.Querier) (*snapshot, error) {
	s, _, err := rows.One(ctx, q, rows.Document[snapshot], `SELECT document FROM books`)
	if err != nil {
		return nil, fmt.Errorf("read the books: %w", err)
	}
	return &s, nil
}

// Open loads the books as they were last stored.
func Open(ctx context.Context, cfg Config) (*Books, error) {
	s, err := stored(ctx, cfg.Journal.Readers)
	b := &Books{cfg: cfg}
	b.latest.Store(s)
	return b, err
}

var errFarEnough = errors.New("far enough")

// advance returns the snapshot as far as a position, or with an error as far as it got. It leaves s as it is.
func (s *snapshot) advance(ctx context.Context, q rows.Querier, to int64) (_ *snapshot, err error) {
	if s.Through >= to {
		return s, nil
	}
	next := &snapshot{Ledger: s.Clone()}
	next.Through, err = bills.Walk(ctx, q, s.Through, func(entry *journal.Placed, step *order.Step) error {
		if entry.Pos > to {
			return errFarEnough
		}
		return next.Post(&entry.Entry, step)
	})
	if errors.Is(err, errFarEnough) {
		err = nil
	}
	return next, err
}

// catchUp returns books that hold every command answered before it was called. It does not chase later ones,
// and if ctx ends first, the work so far is kept for the next caller.
func (b *Books) catchUp(ctx context.Context) (*snapshot, error) {
	end, _, err := rows.One(ctx, b.cfg.Journal.Readers, rows.Value[int64], `SELECT max(pos) FROM journal`)
	if err != nil {
		return nil, err
	}
	b.catchingUp.Lock()
	defer b.catchingUp.Unlock()
	s, err := b.latest.Load().advance(ctx, b.cfg.Journal.Readers, end)
	b.latest.Store(s)
	return s, err
}

// Ledger returns what is not yet closed, with every command that has been answered. It must not be changed.
func (b *Books) Ledger(ctx context.Context) (*report.Ledger, error) {
	s, err := b.catchUp(ctx)
	if err != nil {
		return nil, err
	}
	return &s.Ledger, nil
}

// maxTail is the most entries that a command folds while it holds the writer: a few of the writer's batches.
const maxTail = 1024

var errBehind = problem.Unavailable("books_behind", "The box is still adding up the latest sales. Try again in a moment.")

// exact returns the ledger as a command sees it. That is a copy which nobody else gets, since the batch may yet be
// rolled back.
func (b *Books) exact(tx *journal.Tx) (*report.Ledger, error) {
	s := b.latest.Load()
	if tx.Position()-s.Through > maxTail {
		return nil, errBehind
	}
	s, err := s.advance(tx.Context(), tx, tx.Position())
	return &s.Ledger, err
}

// Do is journal.Do for a command that needs the ledger as it is at that very point. It must not change the ledger.
func Do[A any](ctx context.Context, b *Books, request any, run func(*journal.Tx, *report.Ledger) (A, error)) (answer A, err error) {
	for err = errBehind; errors.Is(err, errBehind); {
		if _, err := b.catchUp(ctx); err != nil {
			return answer, err
		}
		answer, err = journal.Do(ctx, b.cfg.Journal, request, func(tx *journal.Tx) (none A, _ error) {
			ledger, err := b.exact(tx)
			if err != nil {
				return none, err
			}
			return run(tx, ledger)
		})
	}
	return answer, err
}

// FollowCurrency refuses a change that would put two currencies into one day's figures, or into one shift.
func (b *Books) FollowCurrency(tx *journal.Tx, from, _ money.Currency) error {
	ledger, err := b.exact(tx)
	if err != nil {
		return err
	}
	today := b.cfg.Store.Get(tx).Calendar().Date(tx.Now())
	closed, err := summariesOf(tx.Context(), tx, today, tx.Position())
	if err != nil {
		return err
	}
	inUse := len(closed)+len(ledger.Shifts) > 0
	for i := range ledger.Sheets {
		inUse = inUse || ledger.Sheets[i].Date == today
	}
	if inUse {
		return problem.Conflict("currency_in_use", "There are sales today, or an open shift, in %s. Change the currency before a day begins.", from)
	}
	return nil
}
