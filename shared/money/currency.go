package money

import "github.com/bojanz/currency"

// Currency is an ISO 4217 code, such as CNY.
type Currency string

// Valid reports whether c is a currency in use.
func (c Currency) Valid() bool { return c != "" && currency.IsValid(string(c)) }

// Digits is the number of decimal places of the minor unit: 2 for CNY, 0 for JPY, 3 for KWD.
func (c Currency) Digits() int {
	digits, _ := currency.GetDigits(string(c))
	return int(digits)
}

// Parse reads an amount in major units, such as "38.50". It refuses to round.
func (c Currency) Parse(text string) (Amount, error) {
	n, err := parseDecimal(text, c.Digits())
	return Amount(n), err
}

// Restate returns a in another currency at the same face value, so that 980.00 becomes 980 and not 98,000.
// It reports whether that currency has such a price.
func (c Currency) Restate(a Amount, to Currency) (Amount, bool) {
	restated, err := to.Parse(c.Format(a))
	return restated, err == nil && restated <= MaxPrice
}

// Format writes a in major units, with no symbol: "38.50".
func (c Currency) Format(a Amount) string { return string(decimal(int64(a), c.Digits())) }
