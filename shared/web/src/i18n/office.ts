import { words } from "./words";

const en = {
  office: {
    title: "Office",
  },

  settings: {
    title: "Settings",
    name: "Store name",
    currency: "Currency",
    tax: "Tax",
    taxIncluded: "Included in prices",
    taxAdded: "Added on top of prices",
    timeZone: "Time zone",
    boxTimeZone: "The box’s own",
    cutOff: "The business day ends at",
    cutOffHint: "Sales before this time count for the day before.",
    language: "Language of receipts and tickets",
    footer: "Last lines of a receipt",
    saveAndGoOn: "Save, and go on to the menu",
  },

  problems: {
    bad_calendar: "The box does not know that time zone or closing time. Choose another.",
    bad_currency: "That currency is not in use. Choose another.",
  },
};

export const office = words(en, {
  office: {
    title: "后台",
  },

  settings: {
    title: "门店设置",
    name: "门店名称",
    currency: "币种",
    tax: "计税方式",
    taxIncluded: "价格含税",
    taxAdded: "价外加税",
    timeZone: "时区",
    boxTimeZone: "跟随主机",
    cutOff: "营业日结束时间",
    cutOffHint: "此时间之前的订单计入前一天。",
    language: "小票和厨房单的语言",
    footer: "小票页脚",
    saveAndGoOn: "保存，下一步导入菜单",
  },

  problems: {
    bad_calendar: "主机无法识别该时区或结束时间，请重新选择。",
    bad_currency: "该币种不可用，请重新选择。",
  },
});
