// Package event is the journal's format: what a box records and HQ receives, and the hash that chains it.
package event

import (
	"crypto/sha256"
	"encoding/binary"
	"time"
)

// Epoch names one unbroken life of a box's database. It is random, and positive.
type Epoch int64

// Hash is the digest of an entry and, through it, of every earlier entry of its epoch.
// The zero Hash comes before the first.
type Hash [sha256.Size]byte

// Kind says how to read a payload. A reader that does not know a kind sets the entry aside.
type Kind struct {
	Type    string
	Version int
}

// Entry is one thing that happened. It is never changed or removed.
type Entry struct {
	Epoch Epoch
	// Seq counts from 1 within the epoch, with no gaps.
	Seq int64
	// AtMillis is the box's clock, in Unix milliseconds.
	AtMillis int64
	// Actor is the id of the person, device or token that did it.
	Actor string
	Kind
	// Subject is the id of what it happened to, such as an order. Entries of one subject apply in order.
	Subject string
	// Payload is JSON.
	Payload []byte
	Hash    Hash
}

// At is when it happened, by the box's clock.
func (e *Entry) At() time.Time { return time.UnixMilli(e.AtMillis) }

// Chain computes the hash that e must have if it follows an entry whose hash is prev.
func (e *Entry) Chain(prev Hash) Hash {
	b := append(make([]byte, 0, 2048), prev[:]...)
	for _, n := range [...]int64{int64(e.Epoch), e.Seq, e.AtMillis, int64(e.Version)} {
		b = binary.BigEndian.AppendUint64(b, uint64(n))
	}
	for _, s := range [...]string{e.Actor, e.Type, e.Subject} {
		b = append(binary.BigEndian.AppendUint32(b, uint32(len(s))), s...)
	}
	return sha256.Sum256(append(b, e.Payload...))
}

// Cursor is a place in an epoch: the last entry that someone holds. Seq is 0 before the first.
type Cursor struct {
	Epoch Epoch
	Seq   int64
	Hash  Hash
}

// Cursor returns the place just after e.
func (e *Entry) Cursor() Cursor { return Cursor{e.Epoch, e.Seq, e.Hash} }

// Precedes reports whether e is the very next entry after c, and is intact.
func (c Cursor) Precedes(e *Entry) bool {
	return e.Epoch == c.Epoch && e.Seq == c.Seq+1 && e.Hash == e.Chain(c.Hash)
}
