package money_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tillbox/tillbox/shared/money"
)

const percent = money.Whole / 100

func TestRoundsHalfUp(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want money.Amount
	}{
		{"2.30 less 5%", money.Amount(230).Less(5 * percent), 219},
		{"12.30 less 5%", money.Amount(1230).Less(5 * percent), 1169},
		{"8.8折 on 100.00", money.Amount(10000).Less(12 * percent), 8800},
		{"everything off", money.Amount(999).Less(money.Whole), 0},
		{"0.365 kg at 59.80", money.Amount(5980).Times(365), 2183},
		{"the largest line", money.MaxPrice.Times(9999 * money.One), 99_990_000_000_000},
		{"5% on 26.97", money.Amount(2697).TaxAdded(5 * percent), 135},
		{"6% within 106.00", money.Amount(10600).TaxIncluded(6 * percent), 600},
		{"6% within 38.50", money.Amount(3850).TaxIncluded(6 * percent), 218},
		{"half a unit of tax", money.Amount(1).TaxIncluded(money.Whole), 1},
	} {
		if c.got != c.want {
			t.Errorf("%s = %d, want %d", c.name, c.got, c.want)
		}
	}
}

func TestShare(t *testing.T) {
	type amounts = []money.Amount
	for _, c := range []struct {
		total         money.Amount
		weights, want amounts
	}{
		{10000, amounts{1, 1, 1}, amounts{3334, 3333, 3333}},
		{3000, amounts{2200, 1200}, amounts{1941, 1059}},
		{1, amounts{0, 1, 2}, amounts{0, 0, 1}},
		{0, amounts{0, 0}, amounts{0, 0}},
	} {
		if got := c.total.Share(c.weights); !slices.Equal(got, c.want) {
			t.Errorf("%d shared by %v = %v, want %v", c.total, c.weights, got, c.want)
		}
	}
}

func TestSharesAddUpAndStayWithinTheirWeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var weights []money.Amount
		var sum money.Amount
		for _, w := range rapid.SliceOfN(rapid.Int64Range(0, int64(money.MaxAmount)), 1, 20).Draw(t, "weights") {
			weights, sum = append(weights, money.Amount(w)), sum+money.Amount(w)
		}
		left := money.Amount(rapid.Int64Range(0, int64(sum)).Draw(t, "total"))
		for i, share := range left.Share(weights) {
			if share < 0 || share > weights[i] {
				t.Fatalf("share %d of weight %d", share, weights[i])
			}
			left -= share
		}
		if left != 0 {
			t.Fatalf("%d is unshared", left)
		}
	})
}

func TestCurrencyText(t *testing.T) {
	for _, c := range []struct {
		currency money.Currency
		text     string
		amount   money.Amount
		shown    string
	}{
		{"CNY", "38.5", 3850, "38.50"},
		{"CNY", "007", 700, "7.00"},
		{"CNY", ".05", 5, "0.05"},
		{"CNY", "-1.100", -110, "-1.10"},
		{"JPY", "980.00", 980, "980"},
		{"KWD", "1.025", 1025, "1.025"},
	} {
		got, err := c.currency.Parse(c.text)
		if err != nil || got != c.amount || c.currency.Format(got) != c.shown {
			t.Errorf("%s %q = %d (%s), %v; want %d (%s)", c.currency, c.text, got, c.currency.Format(got), err, c.amount, c.shown)
		}
	}
	for text, cause := range map[string]string{
		"": "plain number", ".": "plain number", "1,50": "plain number", "1e3": "plain number", "1.2.3": "plain number",
		"1.005": "2 decimal places", "99999999999999999999": "too large",
	} {
		if _, err := money.Currency("CNY").Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error about %q", text, err, cause)
		}
	}
}

func TestQuantitySurvivesJSON(t *testing.T) {
	if got := money.Quantity(365).String() + " " + (20 * money.One).String(); got != "0.365 20" {
		t.Errorf("got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		want := money.Quantity(rapid.Int64Range(-1e15, 1e15).Draw(t, "quantity"))
		text, _ := want.MarshalJSON()
		var got money.Quantity
		if err := got.UnmarshalJSON(text); err != nil || got != want {
			t.Fatalf("%s came back as %d, %v", text, got, err)
		}
	})
}
