package edge_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tillbox/tillbox/edge/internal/stock"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
)

// portions is what remains of each item that has a limit.
func (c caller) portions() (left []string) {
	for _, level := range get[stock.Levels](c, "GET /v1/stock", nil).Items {
		left = append(left, level.Item+" "+level.Limit.Remaining.String())
	}
	return left
}

func parked(item string, quantity any) string {
	return fmt.Sprintf(`{"lines":[{"item":%q,"quantity":%v}]}`, item, quantity)
}

func TestTheLastPortionSellsOnce(t *testing.T) {
	b := newBox(t)
	b.do("PUT /v1/stock/noodles", `{"remaining":3}`)
	var sold, refused atomic.Int32
	var tills sync.WaitGroup
	for range 24 {
		tills.Go(func() {
			switch err := b.try("POST /v1/orders", parked("noodles", 1), nil); {
			case err == nil:
				sold.Add(1)
			case problem.CodeOf(err) == "sold_out":
				refused.Add(1)
			}
		})
	}
	tills.Wait()
	equal(t, []int32{sold.Load(), refused.Load()}, []int32{3, 21})
	b.restart()
	equal(t, b.portions(), []string{"noodles 0"})
}

func TestASaleSentAgainTakesStockOnce(t *testing.T) {
	b := newBox(t)
	b.do("PUT /v1/stock/noodles", `{"remaining":10}`)
	next := b.listen()
	b.keyed("lost reply").sell()
	b.keyed("lost reply").sell()
	equal(t, b.portions(), []string{"noodles 8"})
	equal(t, next("stock"), `{"item":"noodles","limit":{"remaining":8}}`)
	b.do("DELETE /v1/stock/noodles", nil)
	equal(t, next("stock"), `{"item":"noodles"}`)
	b.restart()
	equal(t, b.portions(), nil)
}

func TestASplitTakesNoMoreStock(t *testing.T) {
	b := newBox(t)
	b.do("PUT /v1/stock/fish", `{"remaining":5}`)
	o := b.place(`{"table":"A1","lines":[{"item":"fish","quantity":2}]}`)
	b.do("POST /v1/orders/"+o.ID+"/split", fmt.Sprintf(`{"version":%d,"lines":[{"id":%q,"quantity":1}]}`, o.Version, o.Lines[0].ID))
	for _, half := range get[struct {
		Orders []order.Order `json:"orders"`
	}](b.caller, "GET /v1/orders?status=open", nil).Orders {
		b.do("POST /v1/orders/"+half.ID+"/payments", fmt.Sprintf(`{"version":%d,"method":"cash","amount":5000}`, half.Version))
	}
	equal(t, b.day("").Orders, 2)
	equal(t, b.portions(), []string{"fish 3"})
}

func TestDemandIsTakenWholeOrNotAtAll(t *testing.T) {
	b := newBox(t)
	b.do("POST /v1/menu/imports", richMenu)
	b.do("PUT /v1/stock/rice", `{"remaining":3}`)
	b.do("PUT /v1/stock/bass", `{"remaining":1.5}`)
	before := b.journalled()
	contains(t, b.refused("POST /v1/orders",
		`{"lines":[{"item":"bass","quantity":1},{"item":"rice","quantity":2},{"item":"set","quantity":1}]}`, 409, "sold_out"), "米饭", "3 left")
	equal(t, b.journalled(), before)

	b.place(`{"lines":[{"item":"bass","quantity":0.365},{"item":"set","quantity":1}]}`)
	equal(t, b.portions(), []string{"bass 1.135", "rice 1"})
	b.refused("POST /v1/orders", parked("set", 1), 409, "sold_out")
	b.refused("POST /v1/orders", parked("bass", 1.136), 409, "sold_out")
}

func TestAVoidGivesBackOnlyWhatTheCountLost(t *testing.T) {
	b := newBox(t)
	void := func(o order.Order) {
		b.do("POST /v1/orders/"+o.ID+"/voids", fmt.Sprintf(`{"lines":[{"id":%q,"quantity":2}],"reason":"left"}`, o.Lines[0].ID))
	}
	b.do("PUT /v1/stock/rice", `{"remaining":5}`)
	first, second := b.place(parked("rice", 2)), b.place(parked("rice", 2))
	void(first)
	equal(t, b.portions(), []string{"rice 3"})
	b.do("PUT /v1/stock/rice", `{"remaining":0}`)
	void(second)
	equal(t, b.portions(), []string{"rice 0"})
}

func TestLimitsAtTheCutOff(t *testing.T) {
	b := newBox(t)
	b.do("PUT /v1/stock/noodles", `{"remaining":2,"daily":10}`)
	b.do("PUT /v1/stock/rice", `{"remaining":0,"today_only":true}`)
	b.do("PUT /v1/stock/tea", `{"remaining":0}`)
	b.sell()
	b.setClock("2027-01-03T03:59:00+08:00")
	equal(t, b.portions(), []string{"noodles 0", "rice 0", "tea 0"})

	b.stop()
	b.setClock("2027-01-03T04:00:00+08:00")
	b.start()
	equal(t, b.portions(), []string{"noodles 10", "tea 0"})
	b.sell()
	b.place(parked("rice", 1))
	b.setClock("2027-01-02T12:00:00+08:00") // A clock that goes back and forth gives no second batch.
	b.sell()
	b.setClock("2027-01-03T12:00:00+08:00")
	equal(t, b.portions(), []string{"noodles 6", "tea 0"})
}

func TestALimitNeedsItsItem(t *testing.T) {
	b := newBox(t)
	b.refused("PUT /v1/stock/nothing", `{"remaining":1}`, 404, "unknown_item")
	b.refused("PUT /v1/stock/rice", `{"remaining":-1}`, 422, "invalid_request")
	b.refused("PUT /v1/stock/rice", `{"remaining":1.5}`, 422, "whole_portions")
	b.refused("PUT /v1/stock/rice", `{"remaining":1,"daily":1,"today_only":true}`, 422, "daily_and_today")

	b.do("POST /v1/menu/imports", "code,name,price\n面/1 %,odd,1\n")
	b.do("PUT /v1/stock/%E9%9D%A2%2F1%20%25", `{"remaining":0}`)
	equal(t, b.portions(), []string{"面/1 % 0"})
	b.do("POST /v1/menu/changes", `{"remove":["面/1 %"]}`)
	equal(t, b.portions(), nil)
}
