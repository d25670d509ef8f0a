import type { Page } from "@playwright/test";
import { test as base, expect } from "./support/fixtures";
import type { Program } from "./support/programs";
import {
  alert,
  because,
  button,
  figure,
  front,
  gate,
  noodles,
  onBill,
  onLine,
  pay,
  pick,
  rice,
  ring,
  sale,
  seat,
  sendRound,
  setRules,
  staffTill,
  table,
  takings,
  tap,
  tea,
  turnTo,
  visit,
} from "./support/steps";

const test = base.extend<{ other: Page }>({
  /** A second till, with a cashier signed in. */
  async other({ box, device }, use) {
    await use(await staffTill(box, device, "cashier"));
  },
});

const payments = "**/v1/orders/*/payments";

const cooked = async (box: Program) =>
  (await box.call("GET /v1/kitchen/tickets")).tickets.flatMap(({ lines }: { lines: { name_en: string }[] }) =>
    lines.map(({ name_en }) => name_en),
  );

const order = (box: Program, table: string, { code }: { code: string }, quantity = 1) =>
  box.call("POST /v1/orders", { table, lines: [{ item: code, quantity }] });

test.beforeEach(async ({ box, till }) => {
  await box.call("PUT /v1/resources", {
    resources: ["5", "6", "7"].map((code) => ({
      code,
      kind: "table",
      seats: 4,
      area: code < "7" ? "Hall" : "Upstairs",
    })),
  });
  await tap(till, "Table");
  await tap(front(till), "5");
  await tap(front(till), "2");
  await ring(till, noodles);
  await sendRound(till);
});

test("a table has two rounds, and of two cashiers only one is paid", async ({ box, till, other }) => {
  await turnTo(other, "5");
  await ring(other, rice);
  await sendRound(other);
  expect((await box.call("GET /v1/kitchen/tickets")).tickets).toMatchObject([
    { table: "5", lines: [{ name_en: noodles.name }] },
    { table: "5", lines: [{ name_en: rice.name }], further: true },
  ]);

  const together = gate();
  for (const cashier of [till, other]) {
    await cashier.route(payments, (route) => together.opened.then(() => route.continue()));
    await turnTo(cashier, "5");
    await tap(cashier, "Pay ¥35.00");
    await tap(cashier, "Exact cash");
  }
  together.open();

  const paid = (cashier: Page) => figure(cashier, "Change");
  const told = (cashier: Page) => alert(cashier, "This bill has been paid on another till");
  for (const cashier of [till, other]) await expect(paid(cashier).or(told(cashier))).toBeVisible();
  expect([await paid(till).count(), await paid(other).count()].sort()).toEqual([0, 1]);
  expect(await takings(box)).toEqual({ orders: 1, total: 3500 });
});

test("a bill that changes during checkout is explained and shown afresh", async ({ box, till, other }) => {
  const changed = alert(till, "This bill changed on another till");
  await turnTo(till, "5");
  await tap(till, "Pay ¥32.00");
  await turnTo(other, "5");
  await ring(other, rice);
  await sendRound(other);
  await expect(changed).toBeVisible();
  await expect(button(till, "Pay ¥35.00")).toBeVisible();

  // This time the change comes when the payment is already on its way.
  await till.route(
    payments,
    async (route) => {
      await order(box, "5", tea);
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

test("a split that is backed out of leaves the one bill on every till", async ({ box, till, other }) => {
  await order(box, "5", noodles);
  await visit(other, "Tables");
  await turnTo(till, "5");
  async function startSplit() {
    await onBill(till, "Split by item");
    await tap(front(till).getByRole("listitem").first(), "One more");
  }
  await startSplit();
  await tap(front(till), "Close");
  await tap(till, "Pay ¥64.00");
  await tap(till, "Split");
  await tap(front(till), "2");
  await expect(figure(till, "To pay")).toHaveText("¥32.00");
  await tap(till, "Back");
  await expect(button(till, "Pay ¥64.00")).toBeVisible();
  await expect(table(other, "5")).toHaveText(/2 guests¥64\.00$/);
  expect((await box.call("GET /v1/orders")).orders).toMatchObject([{ version: 2, total: 6400 }]);

  await startSplit();
  await tap(till, "Make the new bill");
  await expect(table(other, "5")).toHaveText(/2 bills¥32\.00 \+ ¥32\.00$/);
  await tap(till, "Pay ¥32.00");
  await tap(till, "Exact cash");
  await tap(till, "Next bill ¥32.00");
  await pay(till);
  await expect(table(other, "5")).toContainText("Free");
  expect(await takings(box)).toEqual({ orders: 2, total: 6400 });
  expect(await cooked(box)).toHaveLength(2);
});

test("a waiter on a phone seats a party, holds a course, fires it and brings the pre-bill", async ({
  box,
  till,
  device,
}) => {
  const phone = await staffTill(box, device, "waiter");
  await phone.setViewportSize({ width: 390, height: 844 });
  await visit(till, "Tables");
  await seat(phone, "7", 3);
  await expect(table(till, "7")).toContainText(/0 min.*3 guests/);
  await ring(phone, rice, tea);
  await tap(phone, /^View order Table 7 ¥13\.00/);
  await tap(sale(phone), new RegExp(tea.name));
  await tap(front(phone), "2");
  await tap(front(phone), "Done");
  await tap(phone, "Hold");
  await tap(phone, "Hold course 2");
  await sendRound(phone);
  await expect(table(phone, "7")).toContainText("Held");
  expect(await cooked(box)).toEqual([noodles.name, rice.name]);

  await turnTo(phone, "7");
  for (const action of ["Fire", "Rush", "Pre-bill"]) await tap(phone, action);
  await expect(table(till, "7")).toHaveText(/3 guestsPre-billed¥13\.00$/);
  expect((await cooked(box)).sort()).toEqual([noodles.name, tea.name, rice.name]);
  await onBill(phone, "Timeline");
  await expect(front(phone).locator("li strong")).toHaveText([
    "Seated",
    "Added a round",
    "Fired",
    "Rushed",
    "Printed the pre-bill",
  ]);
});

test("a round that is not sent stays with its own table", async ({ box, till }) => {
  await order(box, "Terrace", rice);
  await turnTo(till, "5");
  await ring(till, tea);
  await turnTo(till, "Terrace");
  await expect(button(till, "Pay ¥3.00")).toBeVisible();
  await visit(till, "Tables");
  await expect(table(till, "5")).toContainText("Not sent");

  // Nor is it lost, or put on a stranger's bill, if the table pays meanwhile.
  await turnTo(till, "5");
  const [{ id, version }] = (await box.call("GET /v1/orders")).orders;
  await box.call(`POST /v1/orders/${id}/payments`, { version, method: "cash", amount: 3200 });
  await tap(till, "Make these a new order");
  await expect(button(till, "Pay ¥10.00")).toBeVisible();
});

test("a bill is corrected, moved, merged and cancelled", async ({ box, till }) => {
  await setRules(box, { fees: { cover: 200 } });
  await seat(till, "6", 2);
  await ring(till, tea, tea, tea, rice);
  await sendRound(till);
  await turnTo(till, "6");
  await expect(button(till, "Pay ¥37.00")).toBeVisible();

  await onLine(till, tea, "Void");
  await pick(till, tea, -2);
  await tap(front(till), "Wrong item");
  await tap(front(till), "Void");
  await expect(button(till, "Pay ¥27.00")).toBeVisible();
  await onLine(till, rice, "Comp");
  await because(till, "Spilt", "Comp");
  await expect(button(till, "Pay ¥24.00")).toBeVisible();
  await onLine(till, { name: "Cover charge" }, "Waive");
  await because(till, "Children", "Waive");
  await expect(button(till, "Pay ¥20.00")).toBeVisible();
  await onBill(till, "Discount");
  await tap(front(till), "10% off");
  await expect(button(till, "Pay ¥18.00")).toBeVisible();

  await onBill(till, "Move table");
  await expect(button(front(till), "5 Seated")).toBeDisabled();
  await tap(front(till), "7");
  await expect(sale(till).getByRole("heading", { name: "Table 7" })).toBeVisible();
  await onBill(till, "Merge");
  await tap(front(till), /^Table 5/);
  await tap(front(till), "Merge");
  await expect(button(till, "Pay ¥50.00")).toBeVisible();
  await onBill(till, "Details");
  await expect(till.getByLabel("Guests")).toHaveValue("4");
  await till.getByLabel("Note on the order").fill("Birthday");
  await tap(till, "Done");
  await expect(sale(till)).toContainText("Table 7 4 guests · Birthday");

  await onBill(till, "Cancel the bill");
  await because(till, "Left", "Cancel the bill");
  await expect(button(till, "Dine in")).toBeVisible();
  await visit(till, "Tables");
  await expect(till.getByText("3 of 3 free")).toBeVisible();
  expect(await takings(box)).toEqual({ orders: 0, total: 0 });
});
