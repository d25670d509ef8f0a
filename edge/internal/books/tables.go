package books

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/report"
)

// table is a part of a report in words, for paper and spreadsheets alike.
// A cell is a string, an int64, a money.Amount, a money.Quantity or a time.Time.
type table struct {
	title   string
	columns []string
	rows    []tableRow
}

type tableRow struct {
	cells  []any
	strong bool
}

func (t *table) add(cells ...any) { t.rows = append(t.rows, tableRow{cells: cells}) }

func (t *table) sum(cells ...any) { t.rows = append(t.rows, tableRow{cells, true}) }

// some adds a figure unless it is zero.
func (t *table) some(label string, a money.Amount) {
	if a != 0 {
		t.add(label, a)
	}
}

// wording puts a report into a store's language and time zone.
type wording struct {
	settings store.Settings
	say      func(chinese, english string) string
}

func wordingOf(settings store.Settings) wording { return wording{settings, settings.Language.Pick} }

// table starts a table. Its title and its columns are each "中文|English".
func (w wording) table(title string, columns ...string) table {
	pick := func(both string) string {
		chinese, english, _ := strings.Cut(both, "|")
		return w.say(chinese, english)
	}
	t := table{title: pick(title)}
	for _, column := range columns {
		t.columns = append(t.columns, pick(column))
	}
	return t
}

func (w wording) local(at time.Time) time.Time { return at.In(w.settings.Calendar().Zone) }

func (w wording) title(r *Report) string {
	switch r.Kind {
	case Z:
		return w.say("日结单 Z ", "Z report ") + r.Closing.Number
	case X:
		return w.say("X 报表（未日结）", "X report (not final)")
	default:
		return w.say("营业日报", "Day report")
	}
}

func (w wording) drawer(name string) string {
	if name == spool.Receipt {
		return w.say("主钱箱", "Main drawer")
	}
	return name
}

// facts are what stands above a report's figures.
func (w wording) facts(r *Report) (t table) {
	t.add(w.say("营业日", "Business day"), string(r.Date))
	t.add(w.say("币种", "Currency"), string(r.Currency))
	if c := r.Closing; c != nil {
		t.add(w.say("日结时间", "Closed"), w.local(c.At))
		t.add(w.say("操作员", "Staff"), cmp.Or(c.By, w.say("自动日结", "Automatic")))
		if c.Approver != "" {
			t.add(w.say("批准", "Approved by"), c.Approver)
		}
		if c.OpenBills > 0 {
			t.add(w.say("结转的未结账单", "Open bills carried over"), int64(c.OpenBills))
		}
		for _, drawer := range c.OpenShifts {
			t.add(w.say("未交班", "Not counted"), w.drawer(drawer))
		}
	}
	t.add(w.say("订单数", "Bills paid"), r.Orders)
	t.add(w.say("就餐人数", "Guests"), r.Covers)
	return t
}

func (w wording) statement(r *Report) table {
	t := w.table("汇总|Summary")
	t.add(w.say("菜品原价", "Gross sales"), r.Gross)
	for _, fee := range r.Fees {
		t.some(w.say(fee.Name, fee.NameEn), fee.Gross)
	}
	for _, promotion := range r.Promotions {
		t.some(promotion.Name, -promotion.Amount)
	}
	t.some(w.say("手动优惠", "Staff discounts"), -r.Discounted)
	t.some(w.say("赠送", "Comps"), -r.Comped)
	t.some(w.say("价外税", "Tax added"), r.TaxAdded)
	t.sum(w.say("营业额", "Sales"), r.Total)
	t.some(w.say("抹零", "Written off"), -r.WrittenOff)
	t.some(w.say("现金舍入", "Cash rounding"), r.Rounding)
	t.some(w.say("退款", "Refunds"), -r.Refunded)
	t.some(w.say("挂账", "On account"), -r.OnAccount)
	t.some(w.say("券差额", "Voucher difference"), -r.Shortfall)
	t.some(w.say("小费", "Tips"), r.Tips)
	t.sum(w.say("实收", "Received"), r.Received)
	return t
}

func (w wording) tenders(r *Report) table {
	t := w.table("收款方式|Tenders", "方式|Tender", "笔数|Count", "收款|Tendered", "小费|Tips", "退款|Refunded",
		"券超出部分|Voucher unused", "未收|Not brought in", "未结账单变动|On open bills", "收款净额|Net taken", "实收|Received")
	for _, p := range r.Tenders {
		t.add(cmp.Or(w.say(p.Name, p.NameEn), w.say("现金", "Cash")), p.Count, p.Tendered, p.Tips, p.Refunded, p.Forfeited, p.Uncollected,
			p.PartPaid, p.NetTaken, p.Received)
	}
	return t
}

func (w wording) taxes(r *Report) table {
	t := w.table("税额|Tax", "税率|Rate", "不含税销售额|Net sales", "不含税退款|Net refunds", "退回税额|Tax refunded", "税额|Tax")
	for _, tax := range r.Taxes {
		t.add(tax.Rate.String()+"%", tax.Net, tax.RefundedNet, tax.RefundedTax, tax.Tax)
	}
	return t
}

func (w wording) modes(r *Report) table {
	t := w.table("用餐方式|Modes", "方式|Mode", "订单数|Bills", "就餐人数|Guests", "营业额|Sales")
	names := map[order.Mode]string{
		order.DineIn: w.say("堂食", "Dine in"), order.Takeaway: w.say("外带", "Takeaway"), order.Delivery: w.say("外卖", "Delivery"),
	}
	for _, m := range r.Modes {
		t.add(names[m.Mode], m.Orders, m.Covers, m.Total)
	}
	return t
}

// hours run from the cut-off, as the day does.
func (w wording) hours(r *Report) table {
	t := w.table("时段|Hours", "时段|Hour", "订单数|Bills", "就餐人数|Guests", "营业额|Sales")
	hour, _, _ := strings.Cut(w.settings.CutOff, ":")
	first, _ := strconv.Atoi(hour) // It was checked when it was saved.
	early, _ := slices.BinarySearchFunc(r.Hours, first, func(h report.HourRow, hour int) int { return h.Hour - hour })
	for _, h := range slices.Concat(r.Hours[early:], r.Hours[:early]) {
		t.add(fmt.Sprintf("%02d:00", h.Hour), h.Orders, h.Covers, h.Total)
	}
	return t
}

// items has the best seller first.
func (w wording) items(r *Report) table {
	t := w.table("菜品|Items", "菜品|Item", "数量|Quantity", "单位|Unit", "编码|Code", "原价|Gross", "退款数量|Quantity refunded", "退款|Refunded", "营业额|Sales")
	items := slices.Clone(r.Items)
	slices.SortStableFunc(items, func(a, b report.ItemRow) int { return cmp.Compare(b.Total, a.Total) })
	for _, i := range slices.Concat(items, r.Fees) {
		t.add(w.say(i.Name, i.NameEn), i.Quantity, i.Unit, i.Item, i.Gross, i.RefundedQuantity, i.Refunded, i.Total)
	}
	return t
}

func (w wording) flow(t *table, f report.Flow) {
	t.add(w.say("现金收款", "Cash taken"), f.Taken)
	t.some(w.say("现金退回", "Cash given back"), -f.Returned)
	t.some(w.say("存入", "Paid in"), f.PaidIn)
	t.some(w.say("支出", "Paid out"), -f.PaidOut)
}

func (w wording) drawers(r *Report) table {
	t := w.table("钱箱|Drawers")
	for _, d := range r.Drawers {
		t.sum(w.drawer(d.Drawer))
		w.flow(&t, d.Flow)
		t.some(w.say("其中未开班时", "Of which with no shift open"), d.Outside)
		t.some(w.say("长短款", "Over or short"), d.OverShort)
	}
	return t
}

func (w wording) shifts(r *Report) table {
	t := w.table("班次|Shifts", "操作员|Staff", "钱箱|Drawer", "开班|Opened", "交班|Closed", "备用金|Float", "应有|Expected", "实点|Counted",
		"备注|Note", "长短款|Over or short")
	for i := range r.Shifts {
		s := &r.Shifts[i]
		t.add(s.ClosedBy, w.drawer(s.Drawer), w.local(s.OpenedAt), w.local(s.ClosedAt), s.Float, s.Expected, s.Counted, s.Note, s.OverShort)
	}
	return t
}

func (w wording) incident(kind report.IncidentKind) string {
	return map[report.IncidentKind]string{
		report.Void: w.say("退菜", "Void"), report.Comp: w.say("赠送", "Comp"), report.Refund: w.say("退款", "Refund"),
		report.Discount: w.say("手动优惠", "Discount"), report.WriteOff: w.say("抹零", "Written off"), report.OnAccount: w.say("挂账", "On account"),
		report.Reopening: w.say("反结账", "Reopened"), report.PayIn: w.say("存入", "Paid in"), report.PayOut: w.say("支出", "Paid out"),
		report.Count: w.say("开箱点钞", "Opened to count"), report.NoSale: w.say("无交易开箱", "No sale"),
	}[kind]
}

func (w wording) incidentTotals(r *Report) table {
	t := w.table("敏感操作|Exceptions", "操作|Kind", "次数|Count", "金额|Amount")
	for _, i := range r.IncidentTotals {
		t.add(w.incident(i.Kind), i.Count, i.Amount)
	}
	if len(r.NoSales) > 0 {
		t.add(w.incident(report.NoSale), int64(len(r.NoSales)), money.Amount(0))
	}
	return t
}

func (w wording) incidents(r *Report) table {
	t := w.table("操作明细|Who and why", "操作|Kind", "时间|Time", "单号|Order", "菜品|Items", "原因|Reason", "方式|Tender", "凭证号|Reference",
		"操作员|Staff", "批准|Approved by", "金额|Amount")
	all := slices.Concat(r.Incidents, r.NoSales)
	slices.SortStableFunc(all, func(a, b report.Incident) int { return a.At.Compare(b.At) })
	for _, i := range all {
		lines := make([]string, len(i.Lines))
		for n, line := range i.Lines {
			lines[n] = w.say(line.Name, line.NameEn) + " x" + line.Quantity.String() + line.Unit
		}
		t.add(w.incident(i.Kind), w.local(i.At), i.Order, strings.Join(lines, ", "), i.Reason, w.say(i.Tender.Name, i.Tender.NameEn), i.Tender.Reference,
			i.By, i.Approver, i.Amount)
	}
	if len(r.Incidents) == report.MaxIncidents {
		t.sum(fmt.Sprintf(w.say("仅列出前 %d 条", "Only the first %d are listed"), report.MaxIncidents))
	}
	return t
}
