package money

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Quantity is a count or a weight, in thousandths. In JSON it is a plain number: 2, or 0.365.
type Quantity int64

// One is a single unit.
const One Quantity = 1000

// Percent is a rate in ten-thousandths of a percent. In JSON it is a plain number: 6, or 8.875.
type Percent int64

// Whole is 100%.
const Whole Percent = 100_0000

const (
	quantityPlaces = 3
	percentPlaces  = 4
	// maxDigits fit an int64 whatever they are.
	maxDigits = 18
)

func (q Quantity) String() string { return string(shortest(int64(q), quantityPlaces)) }

// MarshalJSON writes q as a plain number.
func (q Quantity) MarshalJSON() ([]byte, error) {
	return shortest(int64(q), quantityPlaces), nil
}

// UnmarshalJSON reads a plain number exactly.
func (q *Quantity) UnmarshalJSON(text []byte) error {
	n, err := parseDecimal(string(text), quantityPlaces)
	*q = Quantity(n)
	return err
}

// ParsePercent reads a number of percent, such as "6" or "8.875".
func ParsePercent(text string) (Percent, error) {
	n, err := parseDecimal(text, percentPlaces)
	return Percent(n), err
}

func (p Percent) String() string { return string(shortest(int64(p), percentPlaces)) }

// MarshalJSON writes p as a plain number.
func (p Percent) MarshalJSON() ([]byte, error) {
	return shortest(int64(p), percentPlaces), nil
}

// UnmarshalJSON reads a plain number exactly.
func (p *Percent) UnmarshalJSON(text []byte) (err error) {
	*p, err = ParsePercent(string(text))
	return err
}

var errNotDecimal = errors.New("must be a plain number, such as 12 or 38.5")

// parseDecimal reads text as a count of units of 10^-places. It refuses to round.
func parseDecimal(text string, places int) (int64, error) {
	text, negative := strings.CutPrefix(text, "-")
	whole, fraction, _ := strings.Cut(text, ".")
	if whole == "" && fraction == "" || !allDigits(whole) || !allDigits(fraction) {
		return 0, errNotDecimal
	}
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	if len(fraction) > places {
		return 0, fmt.Errorf("must have at most %d decimal places", places)
	}
	if len(whole)+places > maxDigits {
		return 0, errors.New("is too large")
	}

	var n int64
	for _, digit := range []byte(whole + fraction) {
		n = n*10 + int64(digit-'0')
	}
	n *= pow10(places - len(fraction))
	if negative {
		n = -n
	}
	return n, nil
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// decimal writes n units of 10^-places, with every place shown.
func decimal(n int64, places int) []byte {
	b := make([]byte, 0, 8)
	if n < 0 {
		b, n = append(b, '-'), -n
	}
	unit := pow10(places)
	b = strconv.AppendInt(b, n/unit, 10)
	if places > 0 {
		b = append(b, '.')
	}
	for unit /= 10; unit > 0; unit /= 10 {
		b = append(b, byte('0'+n/unit%10))
	}
	return b
}

// shortest is decimal without trailing zeros.
func shortest(n int64, places int) []byte {
	for places > 0 && n%10 == 0 {
		n, places = n/10, places-1
	}
	return decimal(n, places)
}

func pow10(exponent int) int64 {
	n := int64(1)
	for range exponent {
		n *= 10
	}
	return n
}
