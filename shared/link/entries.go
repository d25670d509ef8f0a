package link

import (
	"encoding/binary"
	"errors"

	"github.com/tillbox/tillbox/shared/event"
)

// AppendEntry adds an entry to an upload's data. The payload goes as its very bytes, since the hash is over them.
func AppendEntry(data []byte, e *event.Entry) []byte {
	for _, n := range [...]int64{int64(e.Epoch), e.Seq, e.AtMillis, int64(e.Version)} {
		data = binary.AppendUvarint(data, uint64(n))
	}
	for _, text := range [...]string{e.Actor, e.Type, e.Subject} {
		data = appendField(data, text)
	}
	return append(appendField(data, e.Payload), e.Hash[:]...)
}

// ReadEntries reads what AppendEntry wrote. The payloads share data's memory.
func ReadEntries(data []byte) (entries []event.Entry, err error) {
	f := fields{rest: data}
	for len(f.rest) > 0 {
		var e event.Entry
		e.Epoch, e.Seq, e.AtMillis, e.Version = event.Epoch(f.number()), f.number(), f.number(), int(f.number())
		e.Actor, e.Type, e.Subject, e.Payload = string(f.field()), string(f.field()), string(f.field()), f.field()
		f.fill(e.Hash[:])
		entries = append(entries, e)
	}
	if f.short {
		return nil, errors.New("an entry is cut short")
	}
	return entries, nil
}
