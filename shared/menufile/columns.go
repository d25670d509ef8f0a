package menufile

import (
	"cmp"
	"strings"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
)

// column is one kind of cell. It only spells: the rules are the menu's.
type column struct {
	name string
	// aliases are its other headings, the likelier first.
	aliases  string
	required bool
	// width is in characters, for a workbook.
	width float64
	spelling
}

type spelling struct {
	numeric bool
	// takes says what a cell should hold, for when it cannot be read.
	takes string
	read  func(item *menu.Item, cell string, currency money.Currency) error
	write func(item *menu.Item, currency money.Currency) string
}

// columns are read in this order, whatever the file's. 单位 and 规格 are no aliases: most menus fill them with 份 and 500ml,
// which would make every item a weighed one, or refuse it.
var columns = []column{
	{
		"code", "编码 菜品编码 商品编码 编号 菜品编号 商品编号 代码 货号 編碼 編號 item_code product_code sku plu item_id item_no item_number id",
		true, 10, text(func(i *menu.Item) *string { return &i.Code }),
	},
	{
		"name", "名称 菜品名称 商品名称 菜名 品名 中文名称 中文名 菜品 商品 名稱 item_name product_name dish_name chinese_name name_zh item dish product",
		true, 24, text(func(i *menu.Item) *string { return &i.Name }),
	},
	{
		"name_en", "英文名称 英文名 英文菜名 名称英文 英文 english_name name_english english",
		false, 30, text(func(i *menu.Item) *string { return &i.NameEn }),
	},
	{
		"price", "价格 售价 单价 销售价 售卖价 零售价 菜品价格 價格 售價 單價 unit_price sale_price selling_price",
		true, 10,
		spelling{true, anAmount, readPrice, func(i *menu.Item, c money.Currency) string { return c.Format(i.Price) }},
	},
	{
		"category", "分类 类别 菜品分类 商品分类 分类名称 菜类 品类 分類 類別 category_name",
		false, 14, text(func(i *menu.Item) *string { return &i.Category }),
	},
	{
		"category_en", "英文分类 分类英文 english_category category_english",
		false, 16, text(func(i *menu.Item) *string { return &i.CategoryEn }),
	},
	{"station", "档口 出品档口 出品部门 檔口 kitchen_station", false, 10, text(func(i *menu.Item) *string { return &i.Station })},
	{"tax", "税率 稅率 tax_rate vat vat_rate", false, 8, spelling{
		true, "a percentage, such as 6",
		func(i *menu.Item, cell string, _ money.Currency) (err error) {
			i.Tax, err = readPercent(cmp.Or(cell, "0"))
			return err
		},
		func(i *menu.Item, _ money.Currency) string { return writePercent(i.Tax) },
	}},
	{"weight_unit", "称重单位 计重单位", false, 12, text(func(i *menu.Item) *string { return &i.Unit })},
	{"open_price", "时价 是否时价 market_price", false, 11, spelling{false, "yes or no", readOpenPrice, writeOpenPrice}},
	{"packing", "打包费 餐盒费 包装费 packing_fee", false, 9, spelling{true, anAmount, readPacking, writePacking}},
	{"sizes", "规格价格 多规格", false, 36, spelling{
		false, "sizes with their prices, such as Small=16; Large=20",
		func(i *menu.Item, cell string, c money.Currency) (err error) {
			i.Sizes, err = readOptions(cell, c, true)
			return err
		},
		func(i *menu.Item, c money.Currency) string { return writeOptions(i.Sizes, c, true) },
	}},
	{"modifiers", "做法加料 做法与加料", false, 60, spelling{
		false, "groups of options, such as Spice [1-1]: Mild; Hot | Extras [0-3]: Egg=2",
		func(i *menu.Item, cell string, c money.Currency) (err error) {
			i.Modifiers, err = readGroups(cell, c)
			return err
		},
		func(i *menu.Item, c money.Currency) string { return writeGroups(i.Modifiers, c) },
	}},
	{"parts", "套餐组成 combo_parts", false, 20, spelling{
		false, "codes with their quantities, such as 101; 404*2",
		func(i *menu.Item, cell string, _ money.Currency) (err error) {
			i.Parts, err = readParts(cell)
			return err
		},
		func(i *menu.Item, _ money.Currency) string { return writeParts(i.Parts) },
	}},
}

const anAmount = "an amount, such as 38.50"

func text(field func(*menu.Item) *string) spelling {
	return spelling{
		read:  func(item *menu.Item, cell string, _ money.Currency) error { *field(item) = cell; return nil },
		write: func(item *menu.Item, _ money.Currency) string { return *field(item) },
	}
}

// readPrice also prices the first size, for a file that leaves the sizes out.
func readPrice(item *menu.Item, cell string, currency money.Currency) error {
	price, err := readAmount(cell, currency)
	*item = item.Priced(price)
	return err
}

func readPacking(item *menu.Item, cell string, currency money.Currency) (err error) {
	item.Packing, err = readAmount(cmp.Or(cell, "0"), currency)
	return err
}

func writePacking(item *menu.Item, currency money.Currency) string {
	if item.Packing == 0 {
		return ""
	}
	return currency.Format(item.Packing)
}

func readOpenPrice(item *menu.Item, cell string, _ money.Currency) error {
	switch strings.ToLower(menu.Code(cell)) {
	case "yes", "y", "true", "1", "是", "✓", "√":
		item.OpenPrice = true
	case "", "no", "n", "false", "0", "否":
		item.OpenPrice = false
	default:
		return errUnreadable
	}
	return nil
}

func writeOpenPrice(item *menu.Item, _ money.Currency) string {
	if item.OpenPrice {
		return "yes"
	}
	return ""
}
