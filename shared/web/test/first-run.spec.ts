import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import { alert, figure, pay, ring, signIn, tap, visit } from "./support/steps";

async function chooseFile(page: Page, rows: string) {
  const buffer = Buffer.from(`code,name,name_en,price\n${rows}`);
  await page.locator("[type=file]").setInputFiles({ name: "menu.csv", mimeType: "text/csv", buffer });
}

test("from the set-up link to a cashier's first sale", async ({ start, page: owner, device }) => {
  const box = await start("tillbox");

  await test.step("set up", async () => {
    await owner.goto(box.link);
    await expect(owner).toHaveURL(`${box.url}/#/setup`);
    await owner.getByLabel("Your name").fill("Owner");
    await owner.getByLabel("PIN").fill("1357");
    await tap(owner, "Set up the store");
    await owner.getByLabel("Store name").fill("Corner Cafe");
    await owner.getByLabel("Currency").selectOption("JPY");
    await tap(owner, "Save, and go on to the menu");
  });

  await test.step("import a menu", async () => {
    await tap(owner, "Import a menu");
    await chooseFile(owner, "1,咖啡,Coffee,480\n2,蛋糕,Cake,cheap\n");
    await expect(alert(owner, "Row 3, price")).toBeVisible();
    await chooseFile(owner, "1,咖啡,Coffee,480\n2,蛋糕,Cake,650\n");
    await expect(owner.getByText("2 to add, 0 to update, 0 unchanged")).toBeVisible();
    expect((await box.call("GET /v1/menu")).items).toEqual([]);
    await tap(owner, "Import");
    await expect(owner.getByRole("row", { name: "Cake" })).toContainText("¥650");
  });

  await test.step("add a cashier", async () => {
    await visit(owner, "Staff");
    await tap(owner, "Add someone");
    await owner.getByLabel("Name").fill("Cashier");
    await owner.getByLabel("PIN").fill("2468");
    await tap(owner, "Save");
    await expect(owner.getByRole("row", { name: "Cashier" })).toBeVisible();
  });

  const tablet = await device(box.url);
  await test.step("pair a tablet", async () => {
    await visit(owner, "Devices");
    await tap(owner, "Pair a device");
    await tap(owner, "Till");
    await tablet.getByLabel("Pairing code").fill(await figure(owner, "Pairing code").innerText());
    await tablet.getByLabel("Name for this device").fill("Counter");
    await tap(tablet, "Pair");
    await tap(owner.getByRole("dialog"), "Close");
  });

  await test.step("sign in and sell", async () => {
    await signIn(tablet, "Cashier", "0000");
    await expect(alert(tablet, "That PIN is wrong")).toBeVisible();
    await signIn(tablet, "Cashier", "2468");
    await expect(tablet.getByRole("link")).toHaveText(["Till", "Tables", "Sales", "Kitchen", "Printers"]);
    await ring(tablet, { name: "Coffee" });
    await pay(tablet, "¥1,000");
    await expect(figure(tablet, "Change")).toHaveText("¥520");
    await visit(owner, "Figures");
    await expect(owner.getByRole("definition").first()).toHaveText("¥480");
  });

  await test.step("switch language and user", async () => {
    await tap(tablet, "中文");
    await expect(figure(tablet, "找零")).toHaveText("¥520");
    await expect(tablet.getByText("咖啡")).toBeVisible();
    await tap(tablet, "English");
    await tap(tablet, "Cashier");
    await signIn(tablet, "Owner", "1357");
    await expect(tablet.getByRole("link", { name: "Office" })).toBeVisible();
  });

  await test.step("revoke the tablet", async () => {
    await visit(owner, "Devices");
    await tap(owner.getByRole("row", { name: "Counter" }), "Revoke");
    await tap(owner.getByRole("dialog"), "Revoke");
    await expect(alert(tablet, "This device is no longer paired")).toBeVisible();
  });

  await test.step("pair it again as a kitchen screen, by the QR code's link", async () => {
    const { code, url } = await box.call("POST /v1/pairings", { kind: "kitchen" });
    await tablet.goto(`${url}/#/pair?code=${code}`);
    await expect(tablet.getByLabel("Pairing code")).toHaveValue(code);
    await tablet.getByLabel("Name for this device").fill("Pass");
    await tap(tablet, "Pair");
    await expect(tablet.getByRole("article")).toContainText("Coffee");
  });
});
