package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/rueidis"
)

const uniqueViolation = "23505"

var takeNumber = rueidis.NewLuaScript(claimKey + `
redis.call('SET', KEYS[1], number, 'EX', week)
return number`)

// databaseStack answers once PostgreSQL has committed the order. That takes two
// round trips: one to Redis for the number, and one for the whole transaction.
type databaseStack struct {
	redis rueidis.Client
	db    *pgxpool.Pool
}

func (d databaseStack) store(ctx context.Context, s sale) (sale, error) {
	keys, args := claim(s)
	number, err := takeNumber.Exec(ctx, d.redis, keys, args).ToString()
	if err != nil {
		return sale{}, fmt.Errorf("take a number: %w", err)
	}
	s.Order.setNumber(number)

	// A key that Redis has seen proves no commit, as the first attempt may have
	// failed or be under way. So insert regardless, and let PostgreSQL decide.
	err = d.insert(ctx, s)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == uniqueViolation {
		return d.first(ctx, s.Key)
	}
	return s, err
}

// insert sends prepared statements in one pipeline, which PostgreSQL runs as one
// transaction without a BEGIN or a COMMIT to pay for.
func (d databaseStack) insert(ctx context.Context, s sale) error {
	var r rows
	if err := r.add(s); err != nil {
		return err
	}
	var batch pgx.Batch
	batch.Queue(`INSERT INTO orders VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`, r.orders[0]...)
	for _, row := range r.lines {
		batch.Queue(`INSERT INTO order_lines VALUES ($1, $2, $3, $4, $5, $6, $7)`, row...)
	}
	batch.Queue(`INSERT INTO payments VALUES ($1, $2, $3)`, r.payments[0]...)
	return d.db.SendBatch(ctx, &batch).Close()
}

func (d databaseStack) first(ctx context.Context, key string) (sale, error) {
	var s sale
	o := &s.Order
	err := d.db.QueryRow(ctx, `
		SELECT body_hash, number::text, business_date::text, status, version, total, tax, change,
			(SELECT json_agg(l ORDER BY id) FROM order_lines l WHERE l.number = orders.number)
		FROM orders WHERE key = $1`, key).
		Scan(&s.BodyHash, &o.Number, &o.BusinessDate, &o.Status, &o.Version, &o.Total, &o.Tax, &o.Change, &o.Lines)
	if err != nil {
		return sale{}, fmt.Errorf("read the key's first order: %w", err)
	}
	o.setNumber(o.Number)
	return s, nil
}
