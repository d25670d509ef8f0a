// Package rows reads query results.
package rows

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/goccy/go-json/v2"
)

// Querier is a pool, a connection or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Each runs a query and calls visit for each row. fields says where a row's columns go.
func Each[T any](ctx context.Context, q Querier, fields func(*T) []any, visit func(*T) error, query string, args ...any) error {
	result, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer result.Close()
	for result.Next() {
		var row T
		if err := result.Scan(fields(&row)...); err != nil {
			return err
		}
		if err := visit(&row); err != nil {
			return err
		}
	}
	return result.Err()
}

// All returns every row of a query.
func All[T any](ctx context.Context, q Querier, fields func(*T) []any, query string, args ...any) (all []T, err error) {
	err = Each(ctx, q, fields, func(row *T) error { all = append(all, *row); return nil }, query, args...)
	return all, err
}

// One returns the row of a query that has at most one, and whether it had.
func One[T any](ctx context.Context, q Querier, fields func(*T) []any, query string, args ...any) (one T, found bool, err error) {
	err = Each(ctx, q, fields, func(row *T) error { one, found = *row, true; return nil }, query, args...)
	return one, found, err
}

// Value is the fields of a row that is one plain column.
func Value[T any](v *T) []any { return []any{v} }

// Document is the fields of a row that is one JSON column.
func Document[T any](v *T) []any { return []any{JSON(v)} }

// JSON scans a JSON column into v.
func JSON(v any) sql.Scanner { return jsonColumn{v} }

type jsonColumn struct{ into any }

func (c jsonColumn) Scan(src any) error {
	switch text := src.(type) {
	case []byte:
		return json.Unmarshal(text, c.into)
	case string:
		return json.Unmarshal([]byte(text), c.into)
	default:
		return fmt.Errorf("a JSON column holds %T", src)
	}
}

// Bytes scans a column of exactly len(into) bytes, such as a hash.
func Bytes(into []byte) sql.Scanner { return bytesColumn(into) }

type bytesColumn []byte

func (c bytesColumn) Scan(src any) error {
	b, ok := src.([]byte)
	if !ok || len(b) != len(c) {
		return fmt.Errorf("a column does not hold %d bytes", len(c))
	}
	copy(c, b)
	return nil
}
