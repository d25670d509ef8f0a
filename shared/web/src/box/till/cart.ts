// What this tab has rung up and not yet sent. It holds no price: see quote.ts.

import { computed } from "@preact/signals";
import type { Cart, Pick } from "../../api/box";
import { stored } from "../../lib/stored";
import { openBills } from "../state/feeds";

export const maxQuantity = 9999;

export const cart = stored<Cart>(sessionStorage, "cart", { lines: [] });

/** What the cart's table has ordered already. */
export const tableBill = computed(() => {
  const bills = openBills.value;
  return cart.value.table ? bills?.find((bill) => bill.table === cart.value.table) : undefined;
});

export function changeCart(change: Partial<Cart>) {
  const next = { ...cart.value, ...change };
  cart.value = next.lines.length > 0 ? next : { lines: [], table: next.table };
}

export const clearCart = () => changeCart({ lines: [], table: undefined });

/** Changes a line. One whose quantity falls to nothing is removed. */
export function changeLine(index: number, change: Partial<Pick>) {
  const lines = cart.value.lines.map((line, i) => (i === index ? { ...line, ...change } : line));
  changeCart({ lines: lines.filter(({ quantity }) => quantity > 0) });
}

export function addItem(item: string) {
  const { lines } = cart.value;
  const same = lines.find((line) => line.item === item && !line.note && line.quantity < maxQuantity);
  if (same) changeLine(lines.indexOf(same), { quantity: same.quantity + 1 });
  else changeCart({ lines: [...lines, { item, quantity: 1 }] });
}
