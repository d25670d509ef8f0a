package ingest

import (
	"slices"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/cloud/internal/fleet"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/rows"
)

// place is where an entry stands in its store's tree. The zero place comes before every root.
type place struct {
	Branch int64 `json:"branch"`
	Seq    int64 `json:"seq"`
}

// branch is an unbroken run of one epoch's entries.
type branch struct {
	number   int64
	parent   place
	firstSeq int64
	end      event.Cursor
	turn     int64
}

func (b *branch) tip() place { return place{b.number, b.end.Seq} }

// tree is all that HQ has of a store's journal, from every copy of its box. The store must be locked.
type tree struct {
	tx    *database.Tx
	store fleet.Ref
	// branches are in the order of their numbers, from 1.
	branches []branch
}

func readTree(tx *database.Tx, store fleet.Ref) (*tree, error) {
	branches, err := rows.All(tx.Context(), tx, func(b *branch) []any {
		return []any{&b.number, &b.parent.Branch, &b.parent.Seq, &b.firstSeq, &b.end.Epoch, &b.end.Seq, rows.Bytes(b.end.Hash[:]), &b.turn}
	}, `SELECT branch, parent, parent_seq, first_seq, epoch, seq, hash, turn FROM branches WHERE store = $1 ORDER BY branch`, store.ID)
	return &tree{tx, store, branches}, err
}

func (t *tree) branchAt(p place) *branch { return &t.branches[p.Branch-1] }

// leadsTo reports whether a is on the path from the root to b.
func (t *tree) leadsTo(a, b place) bool {
	for b.Branch > a.Branch {
		b = t.branchAt(b).parent
	}
	return a.Branch == b.Branch && a.Seq <= b.Seq
}

// find returns the place of an entry, if HQ has it. It reads the database only for one in the middle of a branch.
func (t *tree) find(c event.Cursor) (at place, found bool, err error) {
	for i := range t.branches {
		b := &t.branches[i]
		if found = b.end == c; b.end.Epoch == c.Epoch && b.firstSeq <= c.Seq && c.Seq < b.end.Seq {
			_, found, err = rows.One(t.tx.Context(), t.tx, rows.Value[int64],
				`SELECT seq FROM entries WHERE store = $1 AND branch = $2 AND seq = $3 AND hash = $4`, t.store.ID, b.number, c.Seq, c.Hash[:])
		}
		if found || err != nil {
			return place{b.number, c.Seq}, found, err
		}
	}
	return place{}, false, nil
}

// locate is find for any place in the journal that has these heads. An epoch starts where the one before it ends, so
// a batch that lay in the stream while the database went back cannot overtake an earlier epoch.
func (t *tree) locate(heads link.Cursors, c event.Cursor) (at place, found bool, err error) {
	if c.Seq > 0 {
		return t.find(c)
	}
	i := slices.IndexFunc(heads, func(head event.Cursor) bool { return head.Epoch == c.Epoch })
	if i <= 0 {
		return place{}, i == 0, nil
	}
	return t.locate(heads[:i], heads[i-1])
}

// unknown returns those of a run of entries that HQ lacks, and the place that they follow. The run follows from.
func (t *tree) unknown(from place, run []event.Entry) (place, []event.Entry, error) {
	known, lacked := 0, len(run)
	for known < lacked {
		middle := (known + lacked) / 2
		switch at, found, err := t.find(run[middle].Cursor()); {
		case err != nil:
			return place{}, nil, err
		case found:
			from, known = at, middle+1
		default:
			lacked = middle
		}
	}
	return from, run[known:], nil
}

// latest returns the branch that grew last, which is the zero branch if there is none.
func (t *tree) latest() (latest branch) {
	for _, b := range t.branches {
		if b.turn > latest.turn {
			latest = b
		}
	}
	return latest
}

var insertEntries = database.NewBulk(`INSERT INTO entries VALUES ...`, `($1, $2, $3, $4, ?, ?, ?, ?, ?, ?, ?, ?)`)

// grow stores a run of new entries after a place, on a new branch unless they continue one.
func (t *tree) grow(from place, run []event.Entry) ([]arrival, error) {
	end := run[len(run)-1].Cursor()
	var b *branch
	if from.Branch > 0 {
		b = t.branchAt(from)
	}
	if b == nil || b.tip() != from || b.end.Epoch != end.Epoch {
		t.branches = append(t.branches, branch{number: int64(len(t.branches) + 1), parent: from, firstSeq: run[0].Seq})
		b = &t.branches[len(t.branches)-1]
	}
	b.end, b.turn = end, t.latest().turn+1
	err := t.tx.Exec(`INSERT INTO branches VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
		ON CONFLICT (store, branch) DO UPDATE SET seq = excluded.seq, hash = excluded.hash, turn = excluded.turn`,
		t.store.Tenant, t.store.ID, b.number, int64(end.Epoch), b.parent.Branch, b.parent.Seq, b.firstSeq, end.Seq, end.Hash[:], b.turn)
	if err != nil {
		return nil, err
	}

	arrivals, values := make([]arrival, len(run)), make([][]any, len(run))
	for i := range run {
		e := &run[i]
		arrivals[i] = arrival{b.number, *e}
		values[i] = []any{e.Seq, e.AtMillis, e.Actor, e.Type, int64(e.Version), []byte(e.Subject), e.Payload, e.Hash[:]}
	}
	return arrivals, t.tx.ExecBulk(insertEntries, values, t.store.Tenant, t.store.ID, b.number, int64(end.Epoch))
}

// arrival is a stored entry.
type arrival struct {
	branch int64
	event.Entry
}

func (a *arrival) place() place { return place{a.branch, a.Seq} }

const arrivalColumns = `branch, epoch, seq, at_ms, actor, type, version, entries.subject, payload`

func arrivalFields(a *arrival) []any {
	return []any{&a.branch, &a.Epoch, &a.Seq, &a.AtMillis, &a.Actor, &a.Type, &a.Version, &a.Subject, &a.Payload}
}
