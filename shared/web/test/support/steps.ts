// What staff do, and what the box then holds.

import type { Locator, Page } from "@playwright/test";
import type { Program } from "./programs";

/** Items of the demo's menu. */
export const noodles = { code: "101", name: "Braised beef noodles" }; // 32.00
export const rice = { code: "401", name: "Steamed rice" }; // 3.00
export const tea = { code: "503", name: "Jasmine tea" }; // 10.00

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });

export const tap = (within: Page | Locator, name: string | RegExp) => button(within, name).click();

export const visit = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).last().click();

export const figure = (page: Page, name: string) => page.getByRole("status", { name, exact: true });

export const alert = (page: Page, text: string | RegExp) => page.getByRole("alert").filter({ hasText: text });

export async function type(within: Page | Locator, keys: string) {
  for (const key of keys) await tap(within, key);
}

export async function ring(till: Page, ...items: { name: string }[]) {
  for (const { name } of items) await till.locator(".tile", { hasText: name }).click();
}

export async function pay(till: Page, tender = "Exact cash") {
  await tap(till, /^Pay\b/);
  await tap(till, tender);
}

export async function signIn(till: Page, name: string, pin: string) {
  await tap(till, name);
  await type(till, pin);
  await tap(till, "Sign in");
}

export async function takings(box: Program) {
  const { orders, total } = await box.call("GET /v1/reports/day");
  return { orders, total };
}

/** Pairs a device through the API, and returns its token. */
export async function pair(box: Program, kind: "till" | "kitchen") {
  const { code } = await box.call("POST /v1/pairings", { kind });
  return (await box.call("POST /v1/devices", { code, name: `Second ${kind}` })).token as string;
}

export const hireCashier = (box: Program) =>
  box.call("POST /v1/staff", { name: "Cashier", role: "cashier", pin: "2468" });

/** Sells one item at the counter through the API. */
export const sell = (box: Program, { code }: { code: string }) =>
  box.call("POST /v1/orders", { lines: [{ item: code, quantity: 1 }], payments: [{ method: "cash", amount: 10_000 }] });

/** A promise that a test keeps waiting until it calls open. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export const dialog = (page: Page, name: string | RegExp) => page.getByRole("dialog", { name, exact: true });

/** A manager approves what the till is asking about. */
export async function approve(till: Page, name: string, pin: string) {
  const asking = dialog(till, "Approval needed");
  await tap(asking, name);
  await type(asking, pin);
  await tap(asking, "Approve");
}

export const hireManager = (box: Program) => box.call("POST /v1/staff", { name: "Boss", role: "manager", pin: "1357" });
