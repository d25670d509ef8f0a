package report

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/goccy/go-json/v2"
)

// AuditZ checks that a Z, which is the next entry, holds just what l has for it.
func (l *Ledger) AuditZ(z *Z) error {
	var want Statement
	if i := slices.IndexFunc(l.Sheets, func(s Sheet) bool { return s.Period == z.Period }); i >= 0 {
		want = l.Sheets[i].Statement
	}
	after := l.Clone()
	after.closeDay(z)
	if !Same(&want, &z.Statement) || len(l.NoSales)-len(after.NoSales) != len(z.NoSales) {
		return fmt.Errorf("the Z report %s is not what the entries before it add up to", z.Closing.Number)
	}
	return nil
}

// AuditShift checks that a closed shift, which is the next entry, holds just what l has for it.
func (l *Ledger) AuditShift(closed *Shift) error {
	open := *closed
	open.Reckoning = Reckoning{}
	if !Same(l.ShiftAt(closed.Drawer), &open) || closed.OverShort != closed.Counted-closed.Expected {
		return fmt.Errorf("the shift that closed on %s is not what the entries before it add up to", closed.Date)
	}
	return nil
}

// Same compares figures by what they say, however they were stored.
func Same[T any](a, b *T) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}
