import type { Page } from "@playwright/test";
import { test as base, expect } from "./support/fixtures";
import {
  alert,
  button,
  figure,
  gate,
  hireCashier,
  noodles,
  pair,
  pay,
  rice,
  ring,
  signIn,
  takings,
  tap,
  tea,
  visit,
} from "./support/steps";

const test = base.extend<{ other: Page }>({
  /** A second till, with a cashier signed in. */
  async other({ box, device }, use) {
    await hireCashier(box);
    const other = await device(`${box.url}/#/till?device=${await pair(box, "till")}`);
    await signIn(other, "Cashier", "2468");
    await use(other);
  },
});

const payments = "**/v1/orders/*/payments";

async function turnToTable(till: Page) {
  await visit(till, "Tables");
  await tap(till, /^Table 5/);
}

async function sendRound(till: Page, item: { name: string }) {
  await ring(till, item);
  await tap(till, "Send to kitchen");
  await expect(button(till, "Counter")).toHaveAttribute("aria-pressed", "true");
}

test.beforeEach(async ({ till }) => {
  await tap(till, "Table");
  await tap(till.getByRole("dialog"), "5");
  await sendRound(till, noodles);
});

test("a table has two rounds, and of two cashiers only one is paid", async ({ box, till, other }) => {
  await turnToTable(other);
  await sendRound(other, rice);
  expect((await box.call("GET /v1/kitchen/tickets")).tickets).toMatchObject([
    { table: "5", lines: [{ name_en: noodles.name }] },
    { table: "5", lines: [{ name_en: rice.name }], further: true },
  ]);

  const together = gate();
  for (const cashier of [till, other]) {
    await cashier.route(payments, (route) => together.opened.then(() => route.continue()));
    await turnToTable(cashier);
    await tap(cashier, "Pay ¥35.00");
    await tap(cashier, "Exact cash");
  }
  together.open();

  const paid = (cashier: Page) => figure(cashier, "Change");
  const told = (cashier: Page) => alert(cashier, "This bill was paid on another till");
  for (const cashier of [till, other]) await expect(paid(cashier).or(told(cashier))).toBeVisible();
  expect([await paid(till).count(), await paid(other).count()].sort()).toEqual([0, 1]);
  expect(await takings(box)).toEqual({ orders: 1, total: 3500 });
});

test("a bill that changes during checkout is explained and shown afresh", async ({ box, till, other }) => {
  const changed = alert(till, "This bill changed on another till");
  await turnToTable(till);
  await tap(till, "Pay ¥32.00");
  await turnToTable(other);
  await sendRound(other, rice);
  await expect(changed).toBeVisible();
  await expect(button(till, "Pay ¥35.00")).toBeVisible();

  // This time the change comes when the payment is already on its way.
  await till.route(
    payments,
    async (route) => {
      await box.call("POST /v1/orders", { table: "5", lines: [{ item: tea.code, quantity: 1 }] });
      await route.continue();
    },
    { times: 1 },
  );
  await pay(till);
  await expect(changed).toBeVisible();
  await expect(button(till, "Pay ¥45.00")).toBeVisible();
  await pay(till);
  await expect(figure(till, "Table")).toHaveText("5");
  expect(await takings(box)).toEqual({ orders: 1, total: 4500 });
});
