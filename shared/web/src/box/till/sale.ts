// The steps of a sale on this tab: ringing up, tendering, waiting for the box, and giving change.

import { batch } from "@preact/signals";
import type { Order } from "../../api/box";
import { Problem, type ProblemBody } from "../../api/problem";
import { t } from "../../i18n";
import { stored } from "../../lib/stored";
import { toast } from "../../ui/Toasts";
import { openBills } from "../state/feeds";
import { type Command, command, deliver } from "../state/outbox";
import { listen } from "../state/stream";
import { reportStray } from "../stray";
import { cart, changeCart, clearCart } from "./cart";
import { guest } from "./guest";

type SaleCommand = Command<"POST /v1/orders"> | Command<"POST /v1/orders/{id}/payments">;

type Step =
  | { name: "ringing"; refusal?: ProblemBody }
  /** Without a bill, it is the cart that is being paid for. A bill is held as it was seen, version and all. */
  | { name: "tendering"; bill?: Order; repriced?: boolean }
  | { name: "sending"; command: SaleCommand }
  | { name: "paid"; order: Order };

export const step = stored<Step>(sessionStorage, "sale", { name: "ringing" });

export function ring(refusal?: ProblemBody) {
  step.value = { name: "ringing", refusal };
}

export function checkOut(bill?: Order) {
  step.value = { name: "tendering", bill };
}

/** Turns to a table, or with none to the counter, taking along whatever has been rung up. */
export function serve(table?: string) {
  batch(() => {
    setAside();
    changeCart({ table });
    ring();
  });
}

export function sendRound() {
  send(command("POST /v1/orders", { body: cart.value }));
}

export function tender(amount: number) {
  if (step.value.name !== "tendering") return;
  const { bill } = step.value;
  const cash = { method: "cash", amount };
  send(
    bill
      ? command("POST /v1/orders/{id}/payments", { path: { id: bill.id }, body: { ...cash, version: bill.version } })
      : command("POST /v1/orders", { body: { ...cart.value, payments: [cash] } }),
  );
}

/** Frees the till for the next guest, and leaves the command that it was waiting for to the outbox. */
export function setAside() {
  if (step.value.name !== "sending") return;
  const { command } = step.value;
  reportStray(deliver(command));
  batch(() => {
    release(command);
    ring();
  });
}

/** Picks up where a reload left off, and from then on notices when another till touches the bill being paid. */
export function resumeSale() {
  if (step.value.name === "sending") void follow(step.value.command);
  listen((message) => {
    const bill = step.value.name === "tendering" ? step.value.bill : undefined;
    if (message.topic !== "order" || message.data.id !== bill?.id || message.data.version <= bill.version) return;
    // This is the refusal that the payment would meet, given before any money changes hands.
    ring({ status: 409, code: message.data.status === "open" ? "stale_version" : "wrong_status", detail: "" });
  });
}

function send(command: SaleCommand) {
  if (step.value.name === "sending") return;
  step.value = { name: "sending", command };
  void follow(command);
}

async function follow(command: SaleCommand) {
  const outcome = await deliver(command).catch(Problem.from);
  if (step.value.name !== "sending" || step.value.command.key !== command.key) return;
  batch(() => (outcome instanceof Problem ? refused(outcome) : accepted(command, outcome)));
}

function refused(problem: Problem) {
  openBills.reload();
  ring(problem.body);
}

function accepted(command: SaleCommand, order: Order) {
  release(command);
  if (order.status === "paid") {
    step.value = { name: "paid", order };
  } else if (command.route === "POST /v1/orders" && order.table) {
    toast("good", () => t().till.roundSent(guest(order)));
    ring();
  } else {
    // A price rose between the quote and the payment.
    step.value = { name: "tendering", bill: order, repriced: true };
  }
}

/** Empties the cart, unless it is someone else's and was only waiting while a bill was paid. */
function release(command: SaleCommand) {
  if (command.route === "POST /v1/orders" || cart.value.lines.length === 0) clearCart();
}
