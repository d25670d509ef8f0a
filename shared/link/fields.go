package link

import "encoding/binary"

func appendField[T ~string | ~[]byte](b []byte, field T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(field))), field...)
}

// fields reads a binary message from its front. Once it has run short it yields zeros, so one check at the end will do.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) number() int64 {
	n, size := binary.Uvarint(f.rest)
	if size <= 0 {
		f.rest, f.short = nil, true
		return 0
	}
	f.rest = f.rest[size:]
	return int64(n)
}

// field reads what appendField wrote. The result shares the message's memory.
func (f *fields) field() []byte { return f.take(f.number()) }

func (f *fields) fill(into []byte) { copy(into, f.take(int64(len(into)))) }

func (f *fields) take(n int64) (taken []byte) {
	if n < 0 || n > int64(len(f.rest)) {
		f.rest, f.short = nil, true
		return nil
	}
	taken, f.rest = f.rest[:n:n], f.rest[n:]
	return taken
}
