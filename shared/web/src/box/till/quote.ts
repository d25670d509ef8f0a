// The box prices the cart. An answer counts only for the very question that it was asked, so neither a slow answer
// nor one from before a change to the menu can be shown as the total.

import { computed, signal } from "@preact/signals";
import type { Order } from "../../api/box";
import { Problem } from "../../api/problem";
import { pause } from "../../lib/time";
import { menu } from "../state/feeds";
import { box } from "../state/session";
import { cart, tableBill } from "./cart";

const retryMs = 500;

/** Everything that the price depends on. It is a new object whenever any of that changes. */
const question = computed(() => ({ cart: cart.value, bill: tableBill.value, menu: menu.value }));

interface Reply {
  question: typeof question.value;
  order?: Order;
  refusal?: Problem;
}

const latest = signal<Reply>();

/** The box's word on the cart as it stands, or undefined until that has come. */
export const quote = computed<Omit<Reply, "question"> | undefined>(() => {
  if (cart.value.lines.length === 0) return { order: tableBill.value };
  return latest.value?.question === question.value ? latest.value : undefined;
});

/** A line's amount. It outlasts a change to other lines, so that the whole cart does not blink at each tap. */
export function lineAmount(index: number) {
  const reply = latest.value;
  if (!reply || reply.question.menu !== menu.value) return undefined;
  const { lines } = reply.question.cart;
  const line = cart.value.lines[index];
  const then = line ? lines.indexOf(line) : -1;
  return then < 0 ? undefined : reply.order?.lines.at(then - lines.length)?.amount;
}

/** Asks for the price. Run as an effect, it asks again whenever the question changes. */
export async function askForQuote() {
  const asked = question.value;
  if (asked.cart.lines.length === 0 || !asked.menu) return;
  for (; asked === question.peek(); await pause(retryMs)) {
    const reply: Omit<Reply, "question"> = await box.call("POST /v1/quotes", { body: asked.cart }).then(
      (order) => ({ order }),
      (error) => ({ refusal: Problem.from(error) }),
    );
    if (reply.refusal && !reply.refusal.final) continue;
    if (asked === question.peek()) latest.value = { question: asked, ...reply };
    return;
  }
}
