package event_test

import (
	"encoding/hex"
	"testing"

	"github.com/tillbox/tillbox/shared/event"
)

func entry() event.Entry {
	e := event.Entry{Epoch: 7, Seq: 1, AtMillis: 1000, Actor: "a", Kind: event.Kind{Type: "t", Version: 1}, Subject: "s", Payload: []byte("{}")}
	e.Hash = e.Chain(event.Hash{})
	return e
}

// Stored journals depend on this layout. The digest was worked out apart from the code.
func TestHashFormat(t *testing.T) {
	const want = "fba1d6794839233e8b46cb8845b6488e09c15e5a321a0d790ab9e51145fffd10"
	if e := entry(); hex.EncodeToString(e.Hash[:]) != want {
		t.Errorf("hash is %x, want %s", e.Hash, want)
	}
}

func TestAnyChangeBreaksTheChain(t *testing.T) {
	start := event.Cursor{Epoch: 7}
	if e := entry(); !start.Precedes(&e) {
		t.Fatal("an intact entry was refused")
	}
	for name, change := range map[string]func(*event.Entry){
		"time":           func(e *event.Entry) { e.AtMillis++ },
		"version":        func(e *event.Entry) { e.Version++ },
		"payload":        func(e *event.Entry) { e.Payload = []byte("[]") },
		"field boundary": func(e *event.Entry) { e.Actor, e.Type = "at", "" },
		"gap":            func(e *event.Entry) { e.Seq++; e.Hash = e.Chain(event.Hash{}) },
		"epoch":          func(e *event.Entry) { e.Epoch++; e.Hash = e.Chain(event.Hash{}) },
		"history":        func(e *event.Entry) { e.Hash = e.Chain(event.Hash{1}) },
	} {
		e := entry()
		if change(&e); start.Precedes(&e) {
			t.Errorf("a changed %s went unnoticed", name)
		}
	}
}
