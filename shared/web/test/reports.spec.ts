import { closeDay, linesOf, showZ } from "./support/cash";
import { expect, test } from "./support/fixtures";
import { noodles } from "./support/steps";

test("a Z shows part payments by tender, and who let what off", async ({ box, till }) => {
  await box.call("PUT /v1/rules", {
    fees: {},
    cash_step: 0,
    discount_limit: 20,
    promotions: [],
    methods: [
      { code: "card", name: "银行卡", name_en: "Card", kind: "external" },
      { code: "tab", name: "公司账户", name_en: "Company tab", kind: "account" },
    ],
  });
  const cart = { lines: [{ item: noodles.code, quantity: 1 }] };
  await box.call("POST /v1/orders", { ...cart, payments: [{ method: "card", amount: 2000 }] });
  await box.call("POST /v1/orders", {
    ...cart,
    discount: { amount: 500 },
    payments: [{ method: "tab", amount: 2600, write_off: 100, reference: "Room 12" }],
  });

  await closeDay(till);
  await showZ(till, "0001");
  expect(await linesOf(till, "Part payments")).toEqual(["Card | ¥20.00 | ¥20.00"]);
  for (const name of [/^Discount.*¥5\.00/, /^Written off.*¥1\.00/, /^On account.*Company tab · Room 12.*¥26\.00/]) {
    await expect(till.getByRole("row", { name })).toBeVisible();
  }
});
