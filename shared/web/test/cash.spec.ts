import { readFileSync } from "node:fs";
import { amountOf, closeDay, closeShift, moveCash, openShift, showZ } from "./support/cash";
import { expect, test } from "./support/fixtures";
import { alert, approve, dialog, hireCashier, hireManager, noodles, sell, signIn, tap, visit } from "./support/steps";

test("a cashier counts blind, and closes the day with a manager's approval", async ({ box, till, device }) => {
  await hireCashier(box);
  await hireManager(box);
  const { code } = await box.call("POST /v1/pairings", { kind: "till" });
  const counter = await device(new URL(`#/pair?code=${code}`, box.link).href);
  await counter.getByRole("textbox").last().fill("Counter");
  await counter.keyboard.press("Enter");
  await signIn(counter, "Cashier", "2468");

  await sell(box, noodles);
  await visit(counter, "Drawer");
  await expect(counter.getByText("¥32.00 in cash has been taken with no shift open.")).toBeVisible();
  await openShift(counter, "100");
  await sell(box, noodles);
  await moveCash(counter, "Pay out", "7.5", "Ice");
  await approve(counter, "Boss", "1357");
  await expect(amountOf(counter, "Paid out")).toHaveText("-¥7.50");
  await expect(counter.getByText("Expected")).toHaveCount(0);
  await visit(till, "Drawer");
  await expect(amountOf(till, "Expected")).toHaveText("¥124.50");

  await closeShift(counter, "124", "¥0.50 short");
  await expect(counter.getByRole("region", { name: "Past shifts" })).toContainText("¥0.50 short");
  await closeDay(counter);
  await approve(counter, "Boss", "1357");
  await expect(counter.getByText("The day is closed: Z 0001.")).toBeVisible();

  await showZ(till, "0001");
  await expect(amountOf(till, "Received")).toHaveText("¥64.00");
  await expect(amountOf(till, "Of which with no shift open")).toHaveText("¥32.00");
  await expect(amountOf(till, "Over or short")).toHaveText("-¥0.50");
  await expect(till.getByRole("row", { name: /Paid out.*Ice.*Cashier.*Approved by Boss/ })).toBeVisible();
  await expect(till.getByRole("listitem", { name: /¥\d+\.00, \d bills?/ }).first()).toBeVisible();
});

test("what follows a Z shows as an X, and each is printed and exported", async ({ box, till }) => {
  await sell(box, noodles);
  await closeDay(till);
  await expect(dialog(till, "Close the day")).toBeHidden();
  await closeDay(till);
  await expect(alert(till, "Nothing has happened since the last Z report.")).toBeVisible();
  await tap(dialog(till, "Close the day"), "Close");
  await tap(till, "No sale");
  await tap(till, "Making change");
  await tap(till, "Open the drawer");
  await expect(dialog(till, "No sale")).toBeHidden();

  await showZ(till, "0001");
  await tap(till, "Print");
  const saved = till.waitForEvent("download");
  await tap(till, "Export");
  const file = await saved;
  expect(file.suggestedFilename()).toMatch(/^z-0001-[\d-]{10}\.xlsx$/);
  expect(readFileSync(await file.path(), "latin1")).toContain("xl/workbook.xml");

  await tap(till, "Whole day");
  await sell(box, noodles);
  await expect(amountOf(till, "Sales")).toHaveText("¥64.00");
  await tap(till, "Not closed yet (X)");
  await expect(amountOf(till, "Sales")).toHaveText("¥32.00");
  await expect(till.getByText("No sale ×1")).toBeVisible();
  await tap(till, "Print X");

  await till.goto(new URL("#/printers", box.link).href);
  await expect(till.getByText("补打 日结单 Z 0001")).toBeVisible();
  await expect(till.getByText("X 报表（未日结）")).toBeVisible();
});
