package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/redis/rueidis"
)

const queueKey = "queue"

// The sale is kept once, as "NUMBER JSON" under its key, and the queue only
// names the key. That halves what Redis must write and sync.
var enqueue = rueidis.NewLuaScript(claimKey + `
redis.call('SET', KEYS[1], number .. ' ' .. ARGV[2], 'EX', week)
redis.call('XADD', KEYS[3], '*', 'key', KEYS[1])
return number`)

// queueStack answers after one Redis script, and is durable only if Redis runs
// with "appendfsync always". A copier takes the orders to PostgreSQL later.
type queueStack struct {
	redis rueidis.Client
}

func (q queueStack) store(ctx context.Context, s sale) (sale, error) {
	encoded, err := json.Marshal(s)
	if err != nil {
		return sale{}, err
	}
	keys, args := claim(s)
	reply, err := enqueue.Exec(ctx, q.redis, append(keys, queueKey), append(args, rueidis.BinaryString(encoded))).ToString()
	if err != nil {
		return sale{}, fmt.Errorf("queue the order: %w", err)
	}
	if strings.Contains(reply, " ") {
		return decodeSale(s.Key, reply)
	}
	s.Order.setNumber(reply)
	return s, nil
}

func decodeSale(key, kept string) (sale, error) {
	number, encoded, _ := strings.Cut(kept, " ")
	s := sale{Key: key}
	if err := json.Unmarshal([]byte(encoded), &s); err != nil {
		return sale{}, fmt.Errorf("decode the sale under key %q: %w", key, err)
	}
	s.Order.setNumber(number)
	return s, nil
}
