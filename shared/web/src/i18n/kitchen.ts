import { words } from "./words";

const en = {
  kitchen: {
    title: "Kitchen",
    empty: "All caught up",
    emptyHint: "New tickets appear here as they are ordered.",
    further: "Further round",
    late: "Late",
    bump: "Done",
  },

  problems: {},
};

export const kitchen = words(en, {
  kitchen: {
    title: "厨房",
    empty: "全部出餐",
    emptyHint: "新订单会立即显示在这里。",
    further: "加菜",
    late: "超时",
    bump: "出餐",
  },

  problems: {},
});
