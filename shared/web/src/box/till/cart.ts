// What this tab has rung up and not yet sent, and for whom. It holds no price: see quote.ts.

import { batch, computed } from "@preact/signals";
import type { Cart, Pick } from "../../api/box";
import { stored } from "../../lib/stored";
import { menu, orderFeed } from "../state/feeds";

export const maxQuantity = 9999;

/** With a bill's id, it is that bill's next round, and has only lines. */
type Unsent = Cart & { bill?: string };

export const cart = stored<Unsent>(sessionStorage, "cart", { lines: [] });

/** The carts that were left unsent when the till turned to someone else, by bill. The one with no bill is under "". */
export const leftCarts = stored<Record<string, Unsent>>(sessionStorage, "left-carts", {});

const billId = computed(() => cart.value.bill);

export const billFeed = computed(() => (billId.value ? orderFeed(billId.value) : undefined));

/** The bill that the till is turned to: undefined if there is none or it is loading, and null if it is lost. */
export const bill = computed(() => billFeed.value?.value);

export const billIsClosed = computed(() => bill.value !== undefined && bill.value?.status !== "open");

/** Only a table's food goes to the kitchen as it is ordered, so only there is anything to hold. */
export const atTable = computed(() => Boolean((bill.value ?? cart.value).table));

export const itemOf = ({ item }: Pick) => menu.value?.items.find(({ code }) => code === item);

export function changeCart(change: Partial<Cart>) {
  const next = { ...cart.value, ...change };
  cart.value = next.lines.length > 0 ? next : { ...next, discount: undefined };
}

/** Forgets what has been sent. */
export function emptyCart() {
  cart.value = { lines: [], bill: cart.value.bill };
}

/** Turns to a bill, or with none to a new order. What was rung up stays with whoever it was for. */
export function switchCart(to?: string) {
  const { [to ?? ""]: next, ...left } = { ...leftCarts.value, [cart.value.bill ?? ""]: cart.value };
  batch(() => {
    leftCarts.value = Object.fromEntries(Object.entries(left).filter(([, { lines }]) => lines.length > 0));
    cart.value = next ?? { lines: [], bill: to };
  });
}

/** Like switchCart, but takes along what has been rung up. */
export function carryCart(to?: string) {
  const { lines } = cart.value;
  batch(() => {
    emptyCart();
    switchCart(to);
    changeCart({ lines: [...cart.value.lines, ...lines] });
  });
}

/** Changes a line. One whose quantity falls to nothing is removed. */
export function changeLine(index: number, change: Partial<Pick>) {
  const lines = cart.value.lines.map((line, i) => (i === index ? { ...line, ...change } : line));
  changeCart({ lines: lines.filter(({ quantity }) => quantity > 0) });
}

const likeness = ({ item, size, modifiers = [], price, note, discount, course, hold }: Pick) =>
  JSON.stringify([item, size, modifiers, price, note || null, discount, course || 0, Boolean(hold)]);

/** Adds to a line that is the same in every way, unless it is weighed: two fish are not one heavy fish. */
export function addPick(pick: Pick) {
  const { lines } = cart.value;
  const same = lines.find((line) => likeness(line) === likeness(pick) && line.quantity + pick.quantity <= maxQuantity);
  if (same && !itemOf(pick)?.unit) changeLine(lines.indexOf(same), { quantity: same.quantity + pick.quantity });
  else changeCart({ lines: [...lines, pick] });
}
