package edge_test

import (
	"testing"

	"github.com/tillbox/tillbox/edge"
	"github.com/tillbox/tillbox/edge/internal/catalog"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

// richMenu adds to testMenu an item of each kind.
const richMenu = `code,name,price,category,weight_unit,open_price,packing,sizes,modifiers,parts
007,重庆小面,16,面,,,1,小/Small=16; 大/Large=20,加料 [0-2]: 蛋=2; 少面=-1,
bass,鲈鱼,59,鱼,kg,,,,,
veg,=时蔬,,鱼,,yes,,,,
set,套餐,30,面,,,,,饮品 [0-1]: 茶=3@tea,noodles; rice*2
`

func (c caller) listing() catalog.Listing { return get[catalog.Listing](c, "GET /v1/menu", nil) }

func (c caller) menuCodes() (codes []string) {
	for _, item := range c.listing().Items {
		codes = append(codes, item.Code)
	}
	return codes
}

func (b *box) journalled() int64 {
	verified, err := edge.Verify(b.t.Context(), b.cfg.Dir)
	must(b.t, err)
	return verified.Entries
}

func TestMenuEditsReachTillsAndLeaveBillsAlone(t *testing.T) {
	b := newBox(t)
	b.do("POST /v1/menu/imports", richMenu)
	bill := b.place(`{"table":"A1","lines":[{"item":"fish","quantity":1},{"item":"007","quantity":1,"size":"大"}]}`)
	next := b.listen()

	b.do("POST /v1/menu/changes", menu.Change{
		Add:    []menu.Item{{Code: "new", Name: "长寿面", Price: 900, Category: "面"}},
		Put:    []menu.Item{{Code: "007", Name: "小面", Price: 1700, Category: "面"}},
		Remove: []string{"fish"}, Order: []string{"tea", "noodles"}, Categories: []string{"鱼", "面"},
	})
	equal(t, next("menu"), "{}")
	equal(t, b.menuCodes(), []string{"tea", "rice", "noodles", "bass", "veg", "007", "set", "new"})
	equal(t, b.listing().Items[7].Initials, "csm")
	equal(t, get[order.Order](b.caller, "GET /v1/orders/"+bill.ID, nil).Lines, bill.Lines)
	equal(t, b.place(`{"table":"A1","lines":[{"item":"007","quantity":1}]}`).Total, 5000+2000+1700)

	edited := b.listing()
	b.refused("POST /v1/menu/changes", menu.Change{Remove: []string{"new", "rice"}}, 422, "menu_faults")
	b.restart()
	equal(t, b.listing(), edited)
}

func TestRenamingACategoryKeepsItsPromotions(t *testing.T) {
	b := newBox(t)
	b.do("POST /v1/menu/imports", richMenu)
	rules := order.DefaultRules
	rules.Promotions = []order.Promotion{{Name: "Ten", Kind: order.TimedPrice, Price: 1000, Categories: []string{"面"}}}
	b.do("PUT /v1/rules", rules)

	b.do("POST /v1/menu/renamings", catalog.Renaming{Category: "面", Name: " 面食", NameEn: "Noodles"})
	item := b.listing().Items[4]
	equal(t, []string{item.Code, item.Category, item.CategoryEn}, []string{"007", "面食", "Noodles"})
	equal(t, b.place(`{"lines":[{"item":"007","quantity":1}]}`).Total, 1000)
	b.refused("POST /v1/menu/renamings", catalog.Renaming{Category: "面", Name: "x"}, 404, "no_such_category")
}

func TestExportThenImportChangesNothing(t *testing.T) {
	b := newBox(t)
	b.do("POST /v1/menu/imports", richMenu)
	for _, route := range []string{"GET /v1/menu.csv", "GET /v1/menu.xlsx"} {
		got := get[catalog.Imported](b.caller, "POST /v1/menu/imports?remove_missing=true", get[[]byte](b.caller, route, nil))
		equal(t, []int{got.Added, got.Updated, got.Removed, got.Unchanged, len(got.IgnoredColumns)}, []int{0, 0, 0, 8, 0})
	}
}

func TestAnImportRemovesOnlyWhenAsked(t *testing.T) {
	b := newBox(t)
	const file = "code,name,price\nrice,\xc3\xd7\xb7\xb9,4\n"
	before := b.journalled()
	b.refused("POST /v1/menu/imports", file, 422, "menu_not_utf8")
	equal(t, len(get[catalog.Imported](b.caller, "POST /v1/menu/imports?encoding=gbk&remove_missing=true&dry_run=true", file).Changes), 4)
	equal(t, b.journalled(), before)

	b.do("POST /v1/menu/imports?encoding=gbk", file)
	equal(t, b.menuCodes(), []string{"noodles", "rice", "fish", "tea"})
	for range 2 {
		equal(t, get[catalog.Imported](b.keyed("once"), "POST /v1/menu/imports?encoding=gbk&remove_missing=true", file).Removed, 3)
	}
	b.restart()
	equal(t, b.menuCodes(), []string{"rice"})
}

func TestEveryPriceFollowsTheCurrency(t *testing.T) {
	b := newBox(t)
	b.do("POST /v1/menu/imports", richMenu)
	b.configure(func(s *store.Settings) { s.Currency = "KWD" })
	item := b.listing().Items[4]
	equal(t, []money.Amount{item.Price, item.Packing, item.Sizes[1].Price, item.Modifiers[0].Options[1].Price}, []money.Amount{16_000, 1000, 20_000, -1000})
}
