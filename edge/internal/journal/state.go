package journal

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/shared/rows"
)

// Var is a value in memory that follows the transaction: later commands of a batch see a change at once, everyone
// else only after the commit. What it holds is shared, so treat it as immutable and Set a changed copy.
type Var[T any] struct {
	committed atomic.Pointer[T]
	staged    *T
}

// NewVar returns a Var that starts with a value which was read from the database.
func NewVar[T any](committed T) *Var[T] {
	v := new(Var[T])
	v.committed.Store(&committed)
	return v
}

// Load returns the committed value, from any goroutine.
func (v *Var[T]) Load() (value T) {
	if p := v.committed.Load(); p != nil {
		return *p
	}
	return value
}

// Get returns the value as a command should see it.
func (v *Var[T]) Get(*Tx) T {
	if v.staged != nil {
		return *v.staged
	}
	return v.Load()
}

// Set changes the value, unless the batch is rolled back.
func (v *Var[T]) Set(tx *Tx, value T) {
	tx.written = true
	if v.staged == nil {
		v.staged = new(T)
		tx.staged = append(tx.staged, v)
	}
	*v.staged = value
}

func (v *Var[T]) settle(committed bool) {
	if committed {
		v.committed.Store(v.staged)
	}
	v.staged = nil
}

// Document is a Var that is also stored, whole, as JSON. It suits what is read at every sale and seldom changed.
type Document[T any] struct {
	name  string
	value Var[T]
}

// LoadDocument reads the document with this name over initial, so that what was never stored keeps its default.
func LoadDocument[T any](ctx context.Context, j *Journal, name string, initial T) (*Document[T], error) {
	_, _, err := rows.One(ctx, j.Readers, func(*struct{}) []any { return rows.Document(&initial) },
		`SELECT document FROM documents WHERE name = ?`, name)
	if err != nil {
		return nil, fmt.Errorf("read the %s: %w", name, err)
	}
	d := &Document[T]{name: name}
	d.value.committed.Store(&initial)
	return d, nil
}

// Load returns the committed value, from any goroutine.
func (d *Document[T]) Load() T { return d.value.Load() }

// Get returns the value as a command should see it.
func (d *Document[T]) Get(tx *Tx) T { return d.value.Get(tx) }

// Save stores a new value. The caller appends the entry that says why.
func (d *Document[T]) Save(tx *Tx, value T) error {
	document, err := json.Marshal(&value)
	if err != nil {
		return err
	}
	d.value.Set(tx, value)
	return tx.Exec(`INSERT OR REPLACE INTO documents VALUES (?, ?)`, d.name, document)
}
