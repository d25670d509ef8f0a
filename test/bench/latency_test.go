package main

import (
	"reflect"
	"testing"
	"time"

	"github.com/tillbox/tillbox/test/rig"
)

func TestFollowNeedsEachTicketOnce(t *testing.T) {
	due := time.Now()
	sold := tap{note: "tap-1", due: due, answered: due.Add(2)}
	sold.order.ID, sold.order.Number = "a", "20270102100"

	ticket := rig.Ticket{Bytes: []byte("* tap-1\n"), At: due.Add(9)}
	receipt := rig.Ticket{Bytes: []byte("2027-01-02\n\x1ba020270102100\n"), At: due.Add(5)}
	// Their names begin with those of the sale.
	otherTicket := rig.Ticket{Bytes: []byte("* tap-10\n")}
	otherReceipt := rig.Ticket{Bytes: []byte("202701021000\n")}
	shown := sightings{"a": {due.Add(3)}}

	type roll = []rig.Ticket
	for _, c := range []struct {
		name              string
		kitchen, receipts roll
		display           sightings
		sound             bool
	}{
		{"all there", roll{otherTicket, ticket}, roll{receipt, otherReceipt}, shown, true},
		{"no kitchen ticket", roll{otherTicket}, roll{receipt}, shown, false},
		{"no receipt", roll{ticket}, roll{otherReceipt}, shown, false},
		{"two receipts", roll{ticket}, roll{receipt, receipt}, shown, false},
		{"not on screen", roll{ticket}, roll{receipt}, nil, false},
	} {
		got, err := follow([]tap{sold}, printed(c.kitchen, notePattern), printed(c.receipts, numberPattern), c.display)
		if (err == nil) != c.sound {
			t.Errorf("%s: error = %v", c.name, err)
		}
		want := delays{answer: []time.Duration{2}, paper: []time.Duration{9}, screen: []time.Duration{3}}
		if c.sound && !reflect.DeepEqual(got, want) {
			t.Errorf("%s: delays = %v, want %v", c.name, got, want)
		}
	}
}
