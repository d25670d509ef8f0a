import { expect, test } from "./support/fixtures";
import type { Program } from "./support/programs";
import {
  because,
  button,
  enter,
  figure,
  front,
  handOver,
  noodles,
  onBill,
  rice,
  ring,
  sale,
  setRules,
  takings,
  tap,
  tea,
} from "./support/steps";

const methods = [
  { code: "card", name: "Card", kind: "external" },
  { code: "tab", name: "On account", kind: "account" },
  { code: "voucher", name: "Voucher", kind: "voucher", face: 2000, brings: 1760 },
];

/** It costs 38.50. */
const pork = { name: "Yuxiang shredded pork" };

async function lastPayments(box: Program) {
  const [{ id }] = (await box.call("GET /v1/orders?status=closed")).orders;
  return (await box.call(`GET /v1/orders/${id}`)).payments;
}

test("cash rounds and a card does not, and odd money is written off", async ({ box, till }) => {
  await setRules(box, { cash_step: 100, methods });
  for (const [tender, want] of [
    ["Exact cash", { amount: 3900, rounding: 50 }],
    ["Card", { amount: 3850, received: 3850 }],
  ] as const) {
    await ring(till, pork);
    await tap(till, "Pay ¥38.50");
    await expect(sale(till)).toContainText("¥39.00 in cash");
    await tap(till, tender);
    await expect(figure(till, "Change")).toHaveText("¥0.00");
    expect(await lastPayments(box)).toMatchObject([want]);
  }

  await ring(till, pork);
  await tap(till, "Pay ¥38.50");
  await tap(till, "Write off");
  await tap(till, "¥38.00 (¥0.50 off)");
  await expect(figure(till, "To pay")).toHaveText("¥38.00");
  await tap(till, "¥50");
  await expect(figure(till, "Change")).toHaveText("¥12.00");
  expect(await lastPayments(box)).toMatchObject([{ written_off: 50, received: 3800 }]);
});

test("three guests share a bill: with a large note, by card with a tip, and on account", async ({ box, till }) => {
  await setRules(box, { methods });
  await ring(till, tea);
  await tap(till, "Pay ¥10.00");
  await tap(till, "Split");
  await tap(front(till), "3");
  await expect(figure(till, "To pay")).toHaveText("¥3.34");
  await tap(till, "¥50");
  await expect(sale(till)).toContainText("¥3.34 paid by Cash. Change: ¥46.66.");

  await till.reload();
  await tap(till, "Tip");
  await enter(till, "1.5");
  await expect(figure(till, "To pay")).toHaveText("¥4.83");
  await tap(till, "Card");
  await expect(figure(till, "To pay")).toHaveText("¥3.33");
  await tap(till, "On account");
  await tap(till, "Charge ¥3.33");
  await expect(figure(till, "Change")).toHaveText("¥0.00");
  expect(await lastPayments(box)).toMatchObject([
    { method: "cash", settles: 334, change: 4666 },
    { method: "card", settles: 333, tip: 150 },
    { method: "tab", settles: 333 },
  ]);
});

test("a part payment is given back, and the bill paid by vouchers, card and cash", async ({ box, till }) => {
  await setRules(box, { methods });
  await ring(till, noodles, noodles, rice);
  await tap(till, "Pay ¥67.00");
  await handOver(till, "7");
  await expect(figure(till, "To pay")).toHaveText("¥60.00");
  await tap(till, "Back");
  await onBill(till, "Give payments back");
  await because(till, "Wrong tender", "Give payments back");

  await tap(till, "Pay ¥67.00");
  await tap(till, "Voucher");
  await tap(front(till), "One more");
  await tap(till, "Take ¥40.00");
  await tap(till, "Split");
  await tap(till, "By amount");
  await enter(till, "20");
  await expect(figure(till, "To pay")).toHaveText("¥20.00");
  await tap(till, "Card");
  await tap(till, "¥10");
  await expect(figure(till, "Change")).toHaveText("¥3.00");
  expect(await lastPayments(box)).toMatchObject([{ received: 3520 }, { received: 2000 }, { received: 700 }]);
});

for (const [currency, price, typed, change, total] of [
  ["JPY", "850", "1234", /384$/, 850],
  ["KWD", "1.255", "2.5", /1\.245$/, 1255],
] as const) {
  test(`cash is typed and shown in ${currency}`, async ({ box, till }) => {
    await box.call("POST /v1/menu/imports?remove_missing=true", `code,name,price\n900,Soup,5\n`);
    await box.call("PUT /v1/settings", { ...(await box.call("GET /v1/settings")), currency });
    await box.call("POST /v1/menu/imports", `code,name,price\n900,Soup,${price}\n`);
    await ring(till, { name: "Soup" });
    await tap(till, new RegExp(`^Pay .*${price}$`));
    await expect(button(till, "Exact cash")).toBeVisible();
    await handOver(till, typed);
    await expect(figure(till, "Change")).toHaveText(change);
    expect(await takings(box)).toEqual({ orders: 1, total });
  });
}
