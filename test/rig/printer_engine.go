package rig

import (
	"bytes"
	"encoding/binary"
	"slices"

	"golang.org/x/text/encoding/simplifiedchinese"
)

const statusRequest = "\x10\x04"

// A Piece is what a Thermal printed from one initialisation to the next.
type Piece struct {
	Lines []string
	// Whole is whether it reached its cut, or its last feed.
	Whole bool
}

// engine is the part of a Thermal that works through the buffer, in order.
type engine struct {
	pieces []Piece
	// begun is whether the last piece is still being printed.
	begun  bool
	line   []byte
	pulses int
}

// commandBytes gives the length of each command, without its data. Any other has two bytes.
var commandBytes = map[string]int{
	statusRequest: 3, "\x1bt": 3, "\x1ba": 3, "\x1bE": 3, "\x1bd": 3, "\x1d!": 3, "\x1dr": 3,
	"\x1bB": 4, "\x1dV": 4, "\x1bp": 5, "\x1b(": 5, "\x1d(": 5, "\x1dv": 8,
}

// obey carries out the first thing in buffer, and returns its length, or 0 if it is not all there yet.
func (e *engine) obey(buffer []byte) (n int, proof []byte) {
	if len(buffer) == 0 {
		return 0, nil
	}
	if bytes.IndexByte([]byte("\x10\x1b\x1c\x1d"), buffer[0]) < 0 {
		e.print(buffer[0])
		return 1, nil
	}
	if n = commandLength(buffer); n > len(buffer) {
		return 0, nil
	}
	switch string(buffer[:2]) {
	case "\x1b@":
		e.begun, e.line = false, nil
	case "\x1dV", "\x1bd":
		if e.begun {
			e.pieces[len(e.pieces)-1].Whole, e.begun = true, false
		}
	case "\x1bp":
		e.pulses++
	case "\x1dr":
		proof = []byte{0}
	case "\x1d(":
		if id, ok := bytes.CutPrefix(buffer[2:n], []byte("H\x06\x0000")); ok {
			proof = slices.Concat([]byte("\x37\x22"), id, []byte{0})
		}
	}
	return n, proof
}

// commandLength is more than len(buffer) while the command is incomplete.
func commandLength(buffer []byte) int {
	name := string(buffer[:min(len(buffer), 2)])
	n := max(commandBytes[name], 2)
	number := func(at int) int { return int(binary.LittleEndian.Uint16(buffer[at:])) }
	switch {
	case n > len(buffer):
		return n
	case name == "\x1dv":
		return n + number(4)*number(6)
	case name[1] == '(':
		return n + number(3)
	default:
		return n
	}
}

func (e *engine) print(b byte) {
	if b >= ' ' {
		e.line = append(e.line, b)
	}
	if b != '\n' {
		return
	}
	if !e.begun {
		e.pieces, e.begun = append(e.pieces, Piece{}), true
	}
	text, _ := simplifiedchinese.GB18030.NewDecoder().Bytes(e.line) // Junk becomes placeholders, as on paper.
	last := &e.pieces[len(e.pieces)-1]
	last.Lines, e.line = append(last.Lines, string(bytes.TrimSpace(text))), nil
}
