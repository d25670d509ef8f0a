package menufile_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/menufile"
)

func read(base menu.Menu, text string) ([]menu.Item, error) {
	file, err := menufile.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	return file.Items(base, "CNY")
}

func TestReads(t *testing.T) {
	want := []menu.Item{
		{Code: "007", Name: "牛肉面, 大", Price: 3850, Tax: 6_0000, Station: "wok"},
		{Code: "B", Name: "Tea", Price: 300, Station: menu.Kitchen},
	}
	for name, text := range map[string]string{
		"plain":            "code,name,price,station,tax\n007,\"牛肉面, 大\",38.50,wok,6\nB,Tea,3,,\n",
		"saved on Windows": "\ufeffCode,Name,Price,Station,Tax\r\n007,\"牛肉面, 大\",38.5,Wok,6%\r\n,,,,\r\nB,Tea,3.00\r\n",
		"another order":    "tax,price,remark,name,station,code\n6,38.50,x,\"牛肉面, 大\",wok,007\n\n, 3 ,, Tea ,,B",
	} {
		if got, err := read(menu.Menu{}, text); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAColumnThatIsLeftOutKeepsItsValues(t *testing.T) {
	old := menu.Item{Code: "A", Name: "Old", Price: 100, Tax: 6_0000, Category: "Soup", Station: "wok"}
	base, _ := menu.Menu{}.With([]menu.Item{old})
	got, err := read(base, "code,name,price,category\nA,New,2,\n")
	if want := (menu.Item{Code: "A", Name: "New", Price: 200, Tax: 6_0000, Station: "wok"}); err != nil || !cmp.Equal(got[0], want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNamesTheFault(t *testing.T) {
	const head = "code,name,price,tax,station\n"
	for text, want := range map[string]string{
		"":                                      "empty",
		"code,name\nA,a\n":                      `Row 1 has no heading "price"`,
		"code,name,price,price\n":               "twice",
		head + "A,\xc5\xa3\xc8\xe2\xc3\xe6,1\n": "not UTF-8",
		head + "A,a,1.005\n":                    `Row 2, price: "1.005" must have at most 2 decimal places`,
		head + "A,a,-1\n":                       "Row 2, price",
		head + "A,a,1,101\n":                    "Row 2, tax",
		head + "A,a,1,,Receipt\n":               "Row 2, station",
		head + "A,\"a\nb\",1\n\nB,,1\n":         "Row 4, name",
		head + "A,a,1\nB,b,1\nA,c,1\n":          `Row 4, code: "A" is already in row 2`,
		head + "A,a,1,6,wok,more\n":             "Row 2 has more cells",
		head + "A,a\x1b@,1\n":                   "control characters",
		head + "A,a,1\nB,\"b,1\n":               "Row 3 is not CSV",
	} {
		if _, err := read(menu.Menu{}, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
