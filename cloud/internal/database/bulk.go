package database

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tillbox/tillbox/shared/rows"
)

// bulkRows is how many rows share a statement. More would save PostgreSQL further round trips, but SQLite's time to
// bind $n parameters grows with the square of their number.
const bulkRows = 16

// Bulk is a statement about any number of rows.
type Bulk struct {
	// queries holds its text for one row, for two, and so on.
	queries [bulkRows]string
}

// NewBulk takes a statement in which "..." stands for a list of rows, and the form of one row, in which "?" is a
// value of that row and $n is a value that all rows share:
//
//	NewBulk(`INSERT INTO orders VALUES ...`, `($1, $2, ?, ?)`)
//	NewBulk(`SELECT document FROM orders WHERE store = $1 AND id IN (...)`, `?`)
func NewBulk(statement, row string) *Bulk {
	n := 0
	for strings.Contains(statement+row, "$"+strconv.Itoa(n+1)) {
		n++
	}
	b := new(Bulk)
	var list []string
	for i := range b.queries {
		numbered := row
		for range strings.Count(row, "?") {
			n++
			numbered = strings.Replace(numbered, "?", "$"+strconv.Itoa(n), 1)
		}
		list = append(list, numbered)
		b.queries[i] = strings.Replace(statement, "...", strings.Join(list, ", "), 1)
	}
	return b
}

func (b *Bulk) each(values [][]any, shared []any, run func(query string, args ...any) error) error {
	for chunk := range slices.Chunk(values, bulkRows) {
		if err := run(b.queries[len(chunk)-1], slices.Concat(shared, slices.Concat(chunk...))...); err != nil {
			return err
		}
	}
	return nil
}

// ExecBulk runs a statement for rows of values. With no rows it does nothing.
func (tx *Tx) ExecBulk(b *Bulk, values [][]any, shared ...any) error {
	return b.each(values, shared, tx.Exec)
}

// EachBulk is rows.Each for a query that lists rows of values.
func EachBulk[T any](tx *Tx, fields func(*T) []any, visit func(*T) error, b *Bulk, values [][]any, shared ...any) error {
	return b.each(values, shared, func(query string, args ...any) error {
		return rows.Each(tx.ctx, tx, fields, visit, query, args...)
	})
}
