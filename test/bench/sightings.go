package main

import (
	"fmt"
	"regexp"
	"time"

	"github.com/tillbox/tillbox/test/rig"
)

// sightings say when each sale showed up at one place. They are keyed by
// whatever names a sale there: its id, its number or a note.
type sightings map[string][]time.Time

// printed finds the name of a sale on each ticket.
func printed(tickets []rig.Ticket, name *regexp.Regexp) sightings {
	seen := sightings{}
	for _, ticket := range tickets {
		found := string(name.Find(ticket.Bytes))
		seen[found] = append(seen[found], ticket.At)
	}
	return seen
}

// once returns when a sale showed up. Never and twice are both errors: leaving
// out the worst samples would flatter the figures.
func (s sightings) once(name, place string) (time.Time, error) {
	if n := len(s[name]); n != 1 {
		return time.Time{}, fmt.Errorf("sale %s reached the %s %d times", name, place, n)
	}
	return s[name][0], nil
}
