package journal

import (
	"context"
	"encoding/binary"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/tillbox/tillbox/shared/rows"
)

// Next counts from 1 under a name, with no gaps: a number that is not committed is given again.
func (tx *Tx) Next(counter string) (int64, error) {
	n, ok := tx.counters[counter]
	if !ok {
		var err error
		if n, err = readCounter(tx.Context(), tx, counter); err != nil {
			return 0, err
		}
	}
	tx.setCounter(counter, n+1)
	return n + 1, nil
}

func readCounter(ctx context.Context, q rows.Querier, counter string) (int64, error) {
	n, _, err := rows.One(ctx, q, rows.Value[int64], `SELECT value FROM counters WHERE name = ?`, counter)
	return n, err
}

func (tx *Tx) setCounter(counter string, n int64) {
	tx.written = true
	tx.counters[counter] = n
	if !slices.Contains(tx.counted, counter) {
		tx.counted = append(tx.counted, counter)
	}
}

func (tx *Tx) storeCounters() error {
	for _, name := range tx.counted {
		err := tx.Exec(`INSERT INTO counters VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value`, name, tx.counters[name])
		if err != nil {
			return err
		}
	}
	return nil
}

// An id is the time in milliseconds followed by idBits more, which start at random and then count up.
// So new rows go at the end of their table, and two copies of one disk do not give the same ids.
const idBits = 20

// NewID returns an id for anything that this box creates. It is a decimal number, fit for an INTEGER PRIMARY KEY.
func (tx *Tx) NewID() string {
	if first := FirstIDAt(tx.now); tx.lastID>>idBits == first>>idBits {
		tx.lastID++
	} else {
		tx.lastID = first + tx.random()%(1<<(idBits-1))
	}
	return strconv.FormatInt(tx.lastID, 10)
}

// FirstIDAt returns a number that is above the ids given before t, and not above those given since.
func FirstIDAt(t time.Time) int64 { return t.UnixMilli() << idBits }

// random returns 63 random bits.
func (tx *Tx) random() int64 {
	var b [8]byte
	if _, err := io.ReadFull(tx.journal.cfg.Rand, b[:]); err != nil {
		panic(err) // The system's source never fails.
	}
	return int64(binary.BigEndian.Uint64(b[:]) >> 1)
}
