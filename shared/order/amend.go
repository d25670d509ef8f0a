package order

import (
	"slices"
	"strings"

	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// Some is some or all of a line.
type Some struct {
	ID       string         `json:"id" maxLength:"20"`
	Quantity money.Quantity `json:"quantity,omitzero" exclusiveMinimum:"0" maximum:"9999" doc:"All of it, if left out."`
}

func (o *Order) find(id string) (*Line, error) {
	if line := o.Line(id); line != nil && !line.Void {
		return line, nil
	}
	return nil, problem.Conflict("no_such_line", "The bill has no line %q, or it has been voided. Look at the bill again.", id)
}

func badShare(line *Line, has money.Quantity) error {
	return problem.Conflict("bad_share", "The bill has %s of %s to take that from, and they cannot be divided further.", has, line.Name).
		With("name", line.Name).With("quantity", has)
}

// isolate returns the ids of lines that are exactly what was asked for, dividing lines where it has to.
func (d *Draft) isolate(wanted []Some) (ids []string, _ error) {
	for _, w := range wanted {
		line, err := d.o.find(w.ID)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(ids, line.ID):
			return nil, badShare(line, 0)
		case w.Quantity == 0 || w.Quantity == line.Quantity:
		case w.Quantity < 0 || w.Quantity > line.Quantity || w.Quantity%money.One != 0 || line.Unit != "" || line.Fee:
			return nil, badShare(line, line.Quantity)
		default:
			part := line.cut(money.Amount(w.Quantity), money.Amount(line.Quantity-w.Quantity))
			part.Origin, part.Quantity = d.o.OriginOf(line), w.Quantity
			line.Quantity -= w.Quantity
			if line, err = d.put(part); err != nil {
				return nil, err
			}
		}
		ids = append(ids, line.ID)
	}
	return ids, nil
}

func (d *Draft) because(reason string) error {
	if d.event.Reason = strings.TrimSpace(reason); d.event.Reason == "" {
		return problem.Invalid("reason_required", "Give a reason.")
	}
	return nil
}

// each amends the bill by changing the lines that were asked for, and returns their ids.
func (d *Draft) each(wanted []Some, change func(*Line) error) ([]string, error) {
	if err := d.amend(); err != nil {
		return nil, err
	}
	ids, err := d.isolate(wanted)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = change(d.o.Line(ids[i]))
	}
	return ids, err
}

var errFee = problem.Invalid("fee_line", "A fee follows the bill. To waive it, comp it.")

// Void takes lines off the bill. They stay on it as a record, and count for nothing.
func (d *Draft) Void(wanted []Some, reason string) (err error) {
	if d.event.Voided, err = d.each(wanted, func(l *Line) error {
		if l.Fee {
			return errFee
		}
		l.Void, l.Comp, l.Held = true, false, false
		return nil
	}); err != nil {
		return err
	}
	return d.because(reason)
}

// Cancel voids everything and closes the bill, which gets no receipt.
func (d *Draft) Cancel(reason string) error {
	var all []Some
	for i := range d.o.Lines {
		if line := &d.o.Lines[i]; line.food() {
			all = append(all, Some{ID: line.ID})
		}
	}
	if err := d.Void(all, reason); err != nil {
		return err
	}
	d.o.Covers, d.event.Ended = 0, Cancelled
	return d.o.move(cancel)
}

// Comp makes lines free. They are still served.
func (d *Draft) Comp(wanted []Some, reason string) (err error) {
	if d.event.Comped, err = d.each(wanted, func(l *Line) error {
		if l.Comp {
			return problem.Conflict("already_comped", "%s is already free.", l.Name).With("name", l.Name)
		}
		l.Comp = true
		return nil
	}); err != nil {
		return err
	}
	return d.because(reason)
}

func (off Discount) check(of money.Amount, currency money.Currency) error {
	if off.Amount < 0 || off.Percent < 0 || off.Percent > money.Whole || off.Amount > 0 && off.Percent > 0 {
		return problem.Invalid("bad_discount", "A discount is either an amount, or a percentage from 0 to 100.")
	}
	if off.Amount > of {
		return problem.Invalid("discount_too_large", "The discount of %s is more than the %s that it is for.", currency.Format(off.Amount), currency.Format(of))
	}
	return nil
}

// Discount replaces the discount of each of the lines, or of the bill if none is named. The zero Discount removes it.
func (d *Draft) Discount(wanted []Some, off Discount, reason string) error {
	d.event.Reason = strings.TrimSpace(reason)
	if len(wanted) > 0 {
		_, err := d.each(wanted, func(l *Line) error {
			if l.Discount = off; l.Fee {
				return errFee
			}
			return off.check(l.Amount, d.o.Currency)
		})
		return err
	}
	if err := d.reprice(); err != nil {
		return err
	}
	d.o.Discount = off
	if err := d.amend(); err != nil {
		return err
	}
	return off.check(d.o.sumOfFood(true, func(l *Line) money.Amount { return l.net() + l.BillDiscount }), d.o.Currency)
}

// Fire sends lines to the kitchen now, held or unpaid as they may be. With none named, it sends all that wait.
func (d *Draft) Fire(ids []string) (err error) {
	if d.firing, err = d.forKitchen(ids, func(l *Line) bool { return !l.Fired }); err == nil && len(d.firing) == 0 {
		err = problem.Conflict("nothing_to_fire", "The kitchen has all of that already.")
	}
	return err
}

// Rush asks the kitchen to hurry lines. With none named, it asks for all that the kitchen has had.
func (d *Draft) Rush(ids []string) (err error) {
	if d.event.Rushed, err = d.forKitchen(ids, func(l *Line) bool { return l.Fired }); err == nil && len(d.event.Rushed) == 0 {
		err = problem.Conflict("nothing_to_rush", "The kitchen has not been sent that yet. Fire it first.")
	}
	return err
}

func (d *Draft) forKitchen(ids []string, fits func(*Line) bool) (chosen []string, _ error) {
	for _, id := range ids {
		if _, err := d.o.find(id); err != nil {
			return nil, err
		}
	}
	for i := range d.o.Lines {
		if line := &d.o.Lines[i]; line.food() && fits(line) && (len(ids) == 0 || slices.Contains(ids, line.ID)) {
			chosen = append(chosen, line.ID)
		}
	}
	return chosen, d.o.move(fire)
}
