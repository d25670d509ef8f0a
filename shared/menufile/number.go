package menufile

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// errUnreadable leaves it to the column to say what it takes.
var errUnreadable = errors.New("unreadable")

var (
	// ambiguous is 1,234 or 1.234, which is over a thousand in some countries and little over one in others.
	ambiguous = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	exponent  = regexp.MustCompile(`^-?\d(?:[.,]\d+)?[eE][-+]?\d{1,2}$`)
	// spellings each have a whole part, which may be in groups, and a fraction.
	spellings = []*regexp.Regexp{
		regexp.MustCompile(`^(-?\d*)(?:[.,](\d*))?$`),
		regexp.MustCompile(`^(-?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.(\d+))?$`),
		regexp.MustCompile(`^(-?[1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$`),
		regexp.MustCompile(`^(-?[1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d+))?$`),
	}
	ungroup = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "")
)

// decimal respells a number as the money package reads it. Where three decimal places are usual, as in a weight
// or a price in dinars, 1.234 is the documented form and needs no guess.
func decimal(text string, threePlaces bool) (string, error) {
	if ambiguous.MatchString(text) && (!threePlaces || strings.Contains(text, ",")) {
		return "", problem.Invalid("number_ambiguous",
			"%q may have a thousands separator or a decimal point. Leave out the separator (1234), or write 1.23 with the places that it needs.", text).
			With("value", text)
	}
	if exponent.MatchString(text) {
		value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return plain(value), err
	}
	for _, spelling := range spellings {
		if parts := spelling.FindStringSubmatch(text); parts != nil {
			return ungroup.Replace(parts[1]) + "." + parts[2], nil
		}
	}
	return "", errUnreadable
}

// plain writes a spreadsheet's number to the 15 digits that it is good for, with no exponent.
func plain(value float64) string {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64) // It reads what it wrote.
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// signed is an amount with a currency's sign or name on either side, as in HK$12 or 12元. A cent sign is not one.
var signed = regexp.MustCompile(`^([-+]?) ?(?:[A-Z]{0,3}[^\P{Sc}¢]|RMB)? ?(.*?) ?(?:[^\P{Sc}¢]|RMB|元|块|圆|円|원)?(?:/份)?$`)

func readAmount(cell string, currency money.Currency) (money.Amount, error) {
	cell = strings.TrimPrefix(strings.TrimSuffix(strings.ToUpper(menu.Code(cell)), string(currency)), string(currency))
	parts := signed.FindStringSubmatch(cell)
	text, err := decimal(strings.TrimPrefix(parts[1], "+")+parts[2], currency.Digits() == 3)
	if err != nil {
		return 0, err
	}
	amount, err := currency.Parse(text)
	if err != nil && len(text)-strings.Index(text, ".")-1 > currency.Digits() {
		return 0, problem.Invalid("number_too_fine", "%q must have at most %d decimal places.", cell, currency.Digits()).
			With("value", cell).With("limit", currency.Digits())
	}
	return amount, err
}

// leastBare is the least rate of tax that needs no percent sign. A lower one is more likely a fraction: 0.06 for 6%.
const leastBare = money.Whole * 3 / 1000

func readPercent(cell string) (money.Percent, error) {
	text, marked := strings.CutSuffix(menu.Code(cell), "%")
	text, err := decimal(strings.TrimSpace(text), true)
	if err != nil {
		return 0, err
	}
	rate, err := money.ParsePercent(text)
	if err == nil && !marked && rate > 0 && rate < leastBare {
		return 0, problem.Invalid("tax_ambiguous", "%q may be a fraction or a percentage. Write it with a percent sign, such as 6%%.", cell).With("value", cell)
	}
	return rate, err
}

func writePercent(rate money.Percent) string {
	if rate > 0 && rate < leastBare {
		return rate.String() + "%"
	}
	return rate.String()
}

func readQuantity(cell string) (q money.Quantity, err error) {
	text, err := decimal(menu.Code(cell), true)
	if err == nil {
		err = q.UnmarshalJSON([]byte(text))
	}
	return q, err
}
