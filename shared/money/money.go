// Package money is exact arithmetic on amounts, quantities and percentages. It holds no floating point.
package money

import (
	"cmp"
	"math/bits"
	"slices"
)

// Amount is money in a currency's minor unit.
type Amount int64

// The limits keep every sum far from overflow, and exact in JavaScript too.
const (
	// MaxPrice bounds the price of one unit.
	MaxPrice Amount = 10_000_000_000
	// MaxAmount bounds a bill and a tender.
	MaxAmount Amount = 1_000_000_000_000
)

// Times is the cost of q units at price a, rounded half up.
func (a Amount) Times(q Quantity) Amount { return a.scale(int64(q), int64(One)) }

// Less is what remains of a when p is taken off. It is the remainder that rounds half up: 2.30 less 5% is 2.19.
func (a Amount) Less(p Percent) Amount { return a.scale(int64(Whole-p), int64(Whole)) }

// TaxAdded is the tax that goes on top of a, rounded half up.
func (a Amount) TaxAdded(rate Percent) Amount { return a.scale(int64(rate), int64(Whole)) }

// TaxIncluded is the tax that a already holds, rounded half up.
func (a Amount) TaxIncluded(rate Percent) Amount { return a.scale(int64(rate), int64(Whole+rate)) }

// Part is a times part over whole, rounded half up. whole must be positive.
func (a Amount) Part(part, whole Amount) Amount { return a.scale(int64(part), int64(whole)) }

// RoundTo is the multiple of step that is nearest to a, half up. A step of 0 leaves a as it is.
func (a Amount) RoundTo(step Amount) Amount {
	if step == 0 {
		return a
	}
	return a.Part(1, step) * step
}

func (a Amount) scale(num, den int64) Amount {
	quo, rem := mulDiv(int64(a), num, den)
	if rem >= den-rem {
		quo++
	}
	return Amount(quo)
}

// mulDiv divides a×b by c through 128 bits. No argument may be negative.
func mulDiv(a, b, c int64) (quo, rem int64) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	q, r := bits.Div64(hi, lo, uint64(c))
	return int64(q), int64(r)
}

// Share divides a in proportion to weights, so that the shares add up to a exactly.
// Units left over go to the largest remainders, and to the earlier of equal ones.
// At least one weight must be positive, unless a is zero.
func (a Amount) Share(weights []Amount) []Amount {
	shares := make([]Amount, len(weights))
	if a == 0 {
		return shares
	}
	var sum Amount
	for _, w := range weights {
		sum += w
	}

	type remainder struct {
		index int
		size  int64
	}
	remainders := make([]remainder, len(weights))
	left := a
	for i, w := range weights {
		quo, rem := mulDiv(int64(a), int64(w), int64(sum))
		shares[i], remainders[i] = Amount(quo), remainder{i, rem}
		left -= shares[i]
	}
	slices.SortStableFunc(remainders, func(x, y remainder) int { return cmp.Compare(y.size, x.size) })
	for _, r := range remainders[:left] {
		shares[r.index]++
	}
	return shares
}
