import { words } from "./words";

const en = {
  cash: { title: "Drawer" },

  day: {
    title: "Figures",
    date: "Business day",
    total: "Sales",
    orders: "Bills paid",
    tax: "Tax",
    refunded: "Refunded",
  },

  problems: {},
};

export const books = words(en, {
  cash: { title: "钱箱" },

  day: {
    title: "营业数据",
    date: "营业日",
    total: "营业额",
    orders: "订单数",
    tax: "税额",
    refunded: "退款",
  },

  problems: {},
});
