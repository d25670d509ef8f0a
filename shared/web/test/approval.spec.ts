import { expect, test } from "./support/fixtures";
import {
  alert,
  approve,
  because,
  button,
  dialog,
  enter,
  figure,
  front,
  hireManager,
  noodles,
  onBill,
  onLine,
  pay,
  ring,
  staffTill,
  takings,
  tap,
  turnTo,
} from "./support/steps";

test("a manager approves one void, and the next asks again", async ({ box, device }) => {
  await hireManager(box);
  const till = await staffTill(box, device, "waiter");
  await box.call("POST /v1/orders", { table: "5", lines: [{ item: noodles.code, quantity: 2 }] });
  await turnTo(till, "5");
  await onLine(till, noodles, "Void");
  await tap(front(till), "One fewer");
  await because(till, "Cold", "Void");
  await approve(till, "Boss", "9999");
  await expect(alert(till, "That PIN is wrong")).toBeVisible();
  await approve(till, "Boss", "1357");
  await expect(button(till, "Pay ¥32.00")).toBeVisible();

  await onLine(till, noodles, "Void");
  await because(till, "Cold", "Void");
  await tap(dialog(till, "Approval needed"), "Close");
  await expect(alert(till, "needs a manager’s approval, so nothing was done")).toBeVisible();
  await tap(front(till), "Close");
  await onBill(till, "Timeline");
  await expect(front(till).getByRole("listitem")).toHaveText([/Ordered/, /Voided.*Cold.*Waiter, approved by Boss/]);
});

test("an approved sale survives a lost reply and a reload, and no PIN is stored", async ({ box, device }) => {
  await box.call("POST /v1/staff", { name: "Boss", role: "manager", pin: "135791357" });
  const till = await staffTill(box, device, "cashier");
  const stored = () => till.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
  const keys = new Set<string | undefined>();
  let dropping = true;
  await till.route("**/v1/orders", async (route) => {
    const headers = route.request().headers();
    keys.add(headers["idempotency-key"]);
    if (!dropping || !headers["tillbox-approval"]) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await ring(till, noodles);
  await tap(till, "Discount");
  await enter(till, "50", "Apply");
  await pay(till);
  await expect(dialog(till, "Approval needed")).toContainText("Taking this much off needs a manager");
  expect(await stored()).not.toContain("tillbox.unsent");
  await approve(till, "Boss", "135791357");
  await expect.poll(() => takings(box)).toEqual({ orders: 1, total: 1600 });
  expect(await stored()).toContain("tillbox.unsent");
  expect(await stored()).not.toContain("135791357");

  await till.reload();
  dropping = false;
  await expect(figure(till, "Call number")).toHaveText("001");
  expect(keys.size).toBe(1);
  expect(await takings(box)).toEqual({ orders: 1, total: 1600 });
});
