// Shifts and the day's close, through the screens.

import { expect, type Page } from "@playwright/test";
import { words } from "./language";
import { dialog, tap, type, visit } from "./steps";

/** The amount beside a label, in a statement or among the headline figures. */
export const amountOf = (within: Page | ReturnType<typeof dialog>, label: string) =>
  within
    .locator("dl > div")
    .filter({ has: ("page" in within ? within.page() : within).getByText(label, { exact: true }) })
    .locator("dd")
    .first();

/** Every line of a part of a report, as its cells with " | " between them. */
export const linesOf = (till: Page, part: string) =>
  till
    .getByRole("region", { name: part, exact: true })
    .locator("dl > div, tbody > tr")
    .evaluateAll((lines) => lines.map((line) => Array.from(line.children, (cell) => cell.textContent).join(" | ")));

export async function openShift(till: Page, float: string) {
  await visit(till, words().cash.title);
  await tap(till, words().cash.open);
  const asking = dialog(till, words().cash.open);
  await type(asking, float);
  await tap(asking, words().cash.open);
  await expect(asking).toBeHidden();
}

/** A cashier's pay-out then waits for an approval. */
export async function moveCash(till: Page, way: "Pay in" | "Pay out", amount: string, reason: string) {
  await visit(till, words().cash.title);
  await tap(till, way);
  const asking = dialog(till, way);
  await type(asking, amount);
  await asking.getByRole("textbox", { name: words().cash.reason }).fill(reason);
  await tap(asking, way);
}

/** Counts the drawer, and checks what the box makes of that: "Exact", or such as "¥1.00 short". */
export async function closeShift(till: Page, counted: string, verdict: string) {
  await visit(till, words().cash.title);
  await tap(till, words().cash.count);
  const asking = dialog(till, words().cash.count);
  await type(asking, counted);
  await tap(asking, words().cash.next);
  await tap(asking, words().cash.close);
  const closed = dialog(till, words().cash.closed);
  await expect(closed.getByText(verdict, { exact: true })).toBeVisible();
  await tap(closed, words().common.done);
}

/** A cashier's close then waits for an approval. */
export async function closeDay(till: Page) {
  await visit(till, words().cash.title);
  await tap(till, words().day.close);
  await tap(dialog(till, words().day.close), words().day.close);
}

/** Shows one of today's Z reports, such as "0001", to a manager. */
export async function showZ(till: Page, number: string) {
  await till.goto(new URL("#/office/day", till.url()).href);
  await tap(till, words().day.z(number));
  const [final = ""] = words().day.closedItself(number, "").split(/[.，]/);
  await expect(till.getByText(final)).toBeVisible();
}
