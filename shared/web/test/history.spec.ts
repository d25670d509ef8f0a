import { expect, test } from "./support/fixtures";
import {
  because,
  button,
  figure,
  front,
  lookUp,
  noodles,
  pay,
  pick,
  rice,
  ring,
  sell,
  takings,
  tap,
  tea,
  visit,
} from "./support/steps";

test("a sale is reprinted, and refunded in part and then in full", async ({ box, till }) => {
  await box.call("POST /v1/orders", {
    lines: [
      { item: noodles.code, quantity: 2 },
      { item: tea.code, quantity: 1 },
    ],
    discount: { percent: 10 },
    payments: [{ method: "cash", amount: 10_000 }],
  });
  await sell(box, rice);
  await lookUp(till, "66.60");
  await tap(till, "Reprint");
  await expect(front(till)).toContainText("A copy of the receipt is printing");

  await tap(till, "Refund");
  await pick(till, noodles);
  await because(till, "Cold", "Refund ¥28.80");
  await expect(front(till)).toContainText("Refunded. Back by Cash ¥28.80");
  await expect(button(till, "Reopen")).toBeDisabled();
  await tap(till, "Refund");
  await tap(till, "Everything");
  await because(till, "Still cold", "Refund ¥37.80");
  await expect(front(till)).toContainText("¥66.60 refunded");
  await expect(button(till, "Refund")).toBeDisabled();

  await tap(till, "Timeline");
  await expect(front(till).getByRole("listitem")).toHaveText([
    /Ordered.*2 × Braised beef noodles, 1 × Jasmine tea.*Cash ¥66\.60/,
    /Reprinted the receipt/,
    /Refunded.*1 × Braised beef noodles.*¥28\.80 refunded.*Reason: Cold.*Manager/,
    /¥37\.80 refunded.*Reason: Still cold/,
  ]);
  expect(await box.call("GET /v1/reports/day")).toMatchObject({ refunded: 6660 });
});

test("a paid bill is reopened, corrected and paid again", async ({ box, till }) => {
  await sell(box, noodles);
  await lookUp(till, "001");
  await tap(till, "Reopen");
  await because(till, "Forgot the rice", "Reopen");
  await ring(till, rice);
  await tap(till, "Add to the order");
  await expect(button(till, "Pay ¥35.00")).toBeVisible();
  await pay(till);
  await expect(figure(till, "Call number")).toHaveText("001");
  expect(await takings(box)).toEqual({ orders: 1, total: 3500 });
});

test("past orders come in pages, and by day", async ({ box, till }) => {
  await Promise.all(Array.from({ length: 52 }, () => sell(box, rice)));
  await visit(till, "Sales");
  const rows = till.getByRole("main").getByRole("listitem");
  await expect(rows).toHaveCount(50);
  await tap(till, "Older");
  await expect(rows).toHaveText([/No\. 002/, /No\. 001/]);
  await tap(till, "Newer");
  await expect(rows.first()).toContainText("No. 052");
  await till.getByLabel("Day").fill("2020-01-01");
  await expect(till.getByText("No such orders")).toBeVisible();
});
