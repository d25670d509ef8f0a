package kitchen

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

func texts(rows []ticket.Row) (lines []string) {
	for _, row := range rows {
		if !row.Rule {
			lines = append(lines, strings.TrimSpace(row.Text+" "+row.Right))
		}
	}
	return lines
}

func TestEachPartOfAnOrderGoesToItsOwnStation(t *testing.T) {
	o := &order.Order{ID: "7", Version: 1, Heading: order.Heading{Number: "20270102001", Call: "001"}, Lines: []order.Line{
		{
			ID: "1", Name: "套餐", Combo: true, Station: "nowhere", Note: "花生过敏", State: order.State{Quantity: 2 * money.One},
			Choices: []order.Choice{{Name: "大份"}, {Name: "可乐"}},
			Parts: []order.Component{
				{Name: "饺子", Station: "kitchen", Quantity: 3 * money.One}, {Name: "可乐", Station: "水吧", Quantity: money.One},
			},
		},
		{
			ID: "2", Name: "鲈鱼", Station: "kitchen", Unit: "kg", Course: 2, State: order.State{Quantity: money.One * 365 / 1000},
			Choices: []order.Choice{{Name: "配茶"}}, Parts: []order.Component{{Name: "茶", Station: "水吧", Quantity: money.One}},
		},
	}}
	o.Details = order.Details{Mode: order.Delivery, Platform: "美团", PlatformNumber: "#18", Note: "不要餐具"}
	step := &order.Step{Event: &order.Event{Opened: &o.Heading, Fired: []string{"1", "2"}}, Before: &order.Order{}, After: o}
	n := new(reader).read(step, time.Date(2027, 1, 2, 4, 0, 0, 0, time.UTC))

	type printed struct {
		Rows, FirstLabel []string
		Portions         []int
		Buzz             bool
	}
	var got []printed
	for _, fired := range n.fired {
		paper := newSlip(n, fired.Dishes, store.Settings{TimeZone: "Asia/Shanghai", CutOff: "04:00", Language: store.Chinese}).order(fired)
		p := printed{Rows: texts(paper.Rows), FirstLabel: texts(paper.Labels[0].Rows), Buzz: paper.Buzz}
		for _, label := range paper.Labels {
			p.Portions = append(p.Portions, label.Portions)
		}
		got = append(got, p)
	}
	want := []printed{{
		[]string{"美团 #18", "厨房  20270102001 01-02 12:00", "* 不要餐具", "饺子 x6", "大份", "* 花生过敏", "(套餐)", "- 第2道 -", "鲈鱼 0.365kg", "配茶"},
		[]string{"美团 #18", "饺子", "大份", "* 花生过敏", "(套餐)", "* 不要餐具", "01-02 12:00"},
		[]int{6, 1},
		true,
	}, {
		[]string{"美团 #18", "水吧  20270102001 01-02 12:00", "* 不要餐具", "可乐 x2", "大份", "* 花生过敏", "(套餐)", "- 第2道 -", "茶 x1", "(鲈鱼)"},
		[]string{"美团 #18", "可乐", "大份", "* 花生过敏", "(套餐)", "* 不要餐具", "01-02 12:00"},
		[]int{2, 1},
		true,
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}
