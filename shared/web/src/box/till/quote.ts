// The box prices the cart. An answer counts only for the very question that it was asked, so neither a slow answer
// nor one from before a change to the menu can be shown as the total.

import { computed, signal } from "@preact/signals";
import type { Order, Quote } from "../../api/box";
import { Problem } from "../../api/problem";
import { pause } from "../../lib/time";
import { menu, rules } from "../state/feeds";
import { box } from "../state/session";
import { bill, billFeed, cart } from "./cart";
import { noticeChange, step } from "./sale";

const retryMs = 500;

/** The terms of the next payment, unless the cart's own quote will do for it. */
const terms = computed(() => {
  const now = step.value;
  return now.name === "tendering" && (now.bill || Object.keys(now.terms).length > 0) ? now.terms : undefined;
});

/** Everything that the price depends on. It is a new object whenever any of that changes. */
const question = computed(() => ({
  cart: cart.value,
  terms: terms.value,
  bill: bill.value,
  menu: menu.value,
  rules: rules.value,
}));

interface Reply {
  question: typeof question.value;
  order?: Quote;
  refusal?: Problem;
}

const latest = signal<Reply>();

/** The box's word on the cart as it stands, or undefined until that has come. */
export const quote = computed(() => (latest.value?.question === question.value ? latest.value : undefined));

/** The order as it will be once the cart is sent. */
export const priced = computed<Order | undefined>(() =>
  cart.value.lines.length > 0 ? quote.value?.order : (bill.value ?? undefined),
);

/** A line of the cart as priced. It outlasts a change to other lines, so that the cart does not blink at each tap. */
export function pricedLine(index: number) {
  const reply = latest.value;
  if (!reply || reply.question.menu !== menu.value) return undefined;
  const { lines } = reply.question.cart;
  const line = cart.value.lines[index];
  const then = line ? lines.indexOf(line) : -1;
  return then < 0 ? undefined : reply.order?.lines.filter(({ fee }) => !fee).at(then - lines.length);
}

/** Asks for the price. Run as an effect, it asks again whenever the question changes. */
export async function askForQuote() {
  const asked = question.value;
  const { bill: id, ...rungUp } = asked.cart;
  if ((rungUp.lines.length === 0 && !asked.terms) || !asked.menu || !asked.rules || (id && !asked.bill)) return;
  // A change that came while the stream was down shows only in the bill that was loaded afterwards.
  if (asked.bill) noticeChange(asked.bill);
  for (; asked === question.peek(); await pause(retryMs)) {
    const reply: Omit<Reply, "question"> = await box
      .call("POST /v1/quotes", { body: { ...rungUp, ...asked.terms, order: id } })
      .then(
        (order) => ({ order }),
        (error) => ({ refusal: Problem.from(error) }),
      );
    if (reply.refusal && !reply.refusal.final) continue;
    if (asked !== question.peek()) return;
    if (id && reply.order && reply.order.version !== asked.bill?.version) billFeed.peek()?.reload();
    else latest.value = { question: asked, ...reply };
    return;
  }
}
