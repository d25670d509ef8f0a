import { count, words } from "./words";

const en = {
  soldOut: { title: "Sold out" },

  menu: {
    title: "Menu",
    count: (n: number) => count(n, "item"),
    import: "Import a menu",
    empty: "No menu yet",
    emptyHint: "Import a spreadsheet with a code, a name and a price for each item.",
    code: "Code",
    name: "Name",
    category: "Category",
    station: "Station",
    tax: "Tax",
    price: "Price",
  },

  menuImport: {
    hint: "A CSV file with the columns code, name and price. Items are added or updated by code, and none is removed. Nothing changes until you confirm.",
    choose: "Choose a file",
    example: "Download an example",
    preview: (added: number, updated: number, unchanged: number) =>
      `${added} to add, ${updated} to update, ${unchanged} unchanged.`,
    ignored: (columns: string) => `These columns will be ignored: ${columns}`,
    verb: "Import",
    done: "The menu is on every till.",
    rules: {
      code: "give each item its own code, of up to 64 characters.",
      name: "give a name of up to 100 characters.",
      name_en: "use at most 100 characters.",
      price: "write a plain number such as 38.50, with no more decimals than the currency has.",
      category: "use at most 40 characters.",
      category_en: "use at most 40 characters.",
      station: "use at most 40 characters, and not “receipt”.",
      tax: "write a percentage from 0 to 100.",
    },
  },

  problems: {
    menu_bad_cell: "Row {row}, {column}: {rule}",
    menu_column_missing: "The first row has no heading “{column}”. It needs code, name and price, split by commas.",
    menu_column_twice: "The heading “{column}” appears twice. Remove one.",
    menu_empty: "The file is empty. Its first row should be: code,name,price",
    menu_extra_cells: "Row {row} has more cells than there are headings. Put quotes around a value that holds a comma.",
    menu_faults: "Nothing was imported. Mend these and try again:",
    menu_not_csv: "Row {row} is not CSV. Check its quotes.",
    menu_not_utf8: "The file is not UTF-8 text. Save it again as “CSV UTF-8”.",
    menu_too_large: "A menu holds at most {limit} items.",
    price_does_not_fit: "The price of {name} has more decimals than that currency. Change the price first.",
  },
};

export const menu = words(en, {
  soldOut: { title: "沽清" },

  menu: {
    title: "菜单",
    count: (n) => `共 ${n} 个菜品`,
    import: "导入菜单",
    empty: "还没有菜单",
    emptyHint: "导入一份表格即可，每个菜品需有编码、名称和价格。",
    code: "编码",
    name: "名称",
    category: "分类",
    station: "档口",
    tax: "税率",
    price: "价格",
  },

  menuImport: {
    hint: "CSV 文件需包含 code（编码）、name（名称）和 price（价格）三列。按编码新增或更新，不会删除菜品；确认后才生效。",
    choose: "选择文件",
    example: "下载示例文件",
    preview: (added, updated, unchanged) => `将新增 ${added} 个，更新 ${updated} 个，${unchanged} 个不变。`,
    ignored: (columns) => `以下列将被忽略：${columns}`,
    verb: "确认导入",
    done: "菜单已同步到所有收银机。",
    rules: {
      code: "编码不能为空、不能重复，最多 64 个字符。",
      name: "名称不能为空，最多 100 个字符。",
      name_en: "英文名称最多 100 个字符。",
      price: "价格须为 38.50 这样的数字，不能为负，小数位不能多于币种允许的位数。",
      category: "分类最多 40 个字符。",
      category_en: "英文分类最多 40 个字符。",
      station: "档口最多 40 个字符，且不能是 receipt。",
      tax: "税率须为 0 至 100 的百分数。",
    },
  },

  problems: {
    menu_bad_cell: "第 {row} 行 {column} 列：{rule}",
    menu_column_missing: "第一行缺少“{column}”列。表头须包含 code、name 和 price，以逗号分隔。",
    menu_column_twice: "表头“{column}”出现了两次，请删除一列。",
    menu_empty: "文件是空的。第一行应为：code,name,price",
    menu_extra_cells: "第 {row} 行的单元格多于表头，含逗号的内容请加引号。",
    menu_faults: "未导入任何内容，请修正以下问题后重试：",
    menu_not_csv: "第 {row} 行不是有效的 CSV，请检查引号。",
    menu_not_utf8: "文件不是 UTF-8 编码，请另存为“CSV UTF-8”。",
    menu_too_large: "菜单最多 {limit} 个菜品。",
    price_does_not_fit: "{name}的价格不适用于该币种，请先修改价格。",
  },
});
