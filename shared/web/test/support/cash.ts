// Shifts and the day's close, through the screens.

import { expect, type Page } from "@playwright/test";
import { dialog, tap, type, visit } from "./steps";

/** The amount beside a label, in a statement or among the headline figures. */
export const amountOf = (within: Page | ReturnType<typeof dialog>, label: string) =>
  within
    .locator("dl > div")
    .filter({ has: ("page" in within ? within.page() : within).getByText(label, { exact: true }) })
    .locator("dd")
    .first();

export async function openShift(till: Page, float: string) {
  await visit(till, "Drawer");
  await tap(till, "Open a shift");
  const asking = dialog(till, "Open a shift");
  await type(asking, float);
  await tap(asking, "Open a shift");
  await expect(asking).toBeHidden();
}

/** A cashier's pay-out then waits for an approval. */
export async function moveCash(till: Page, way: "Pay in" | "Pay out", amount: string, reason: string) {
  await visit(till, "Drawer");
  await tap(till, way);
  const asking = dialog(till, way);
  await type(asking, amount);
  await asking.getByRole("textbox", { name: "Reason" }).fill(reason);
  await tap(asking, way);
}

/** Counts the drawer, and checks what the box makes of that: "Exact", or such as "¥1.00 short". */
export async function closeShift(till: Page, counted: string, verdict: string) {
  await visit(till, "Drawer");
  await tap(till, "Count and close");
  const asking = dialog(till, "Count and close");
  await type(asking, counted);
  await tap(asking, "Next");
  await tap(asking, "Close the shift");
  const closed = dialog(till, "Shift closed");
  await expect(closed.getByText(verdict, { exact: true })).toBeVisible();
  await tap(closed, "Done");
}

/** A cashier's close then waits for an approval. */
export async function closeDay(till: Page) {
  await visit(till, "Drawer");
  await tap(till, "Close the day");
  await tap(dialog(till, "Close the day"), "Close the day");
}

/** Shows one of today's Z reports, such as "0001", to a manager. */
export async function showZ(till: Page, number: string) {
  await till.goto(new URL("#/office/day", till.url()).href);
  await tap(till, `Z ${number}`);
  await expect(till.getByText(`Z ${number} is final.`)).toBeVisible();
}
