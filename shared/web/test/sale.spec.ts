import { expect, test } from "./support/fixtures";
import { alert, button, figure, gate, noodles, pay, rice, ring, takings, tap, tea, type, visit } from "./support/steps";

test("a sale reaches the kitchen, the receipt printer and HQ", async ({ box, till, start, device }) => {
  const hq = await start("tillbox-hq");
  const code = await hq.run("store", "add", "Riverside", "--tenant", "chain", "--url", hq.url);
  await expect(till).toHaveURL(`${box.url}/#/till`);
  await visit(till, "Office");
  await visit(till, "HQ");
  await till.getByLabel("Join code").fill(code);
  await tap(till, "Join HQ");
  await expect(till.getByText("HQ online")).toBeVisible();
  const kitchen = await device(box.link.replace("#/till", "#/kitchen"));
  await expect(kitchen.getByText("All caught up")).toBeVisible();

  await visit(till, "Till");
  await ring(till, noodles);
  await pay(till, "¥50");
  await expect(figure(till, "Change")).toHaveText("¥18.00");
  await expect(figure(till, "Call number")).toHaveText("001");

  const card = kitchen.getByRole("article", { name: "No. 001" });
  await expect(card).toContainText(noodles.name);
  await tap(card, "Done");
  await expect(card).toHaveCount(0);

  await visit(till, "Printers");
  const receipts = till.getByRole("region", { name: "Receipts" });
  await expect(receipts).toContainText(/红烧牛肉面 x1 +32\.00/);
  await expect(receipts).toContainText(/找零 +18\.00/);
  await expect(receipts.getByText("Drawer opened")).toHaveCount(1);

  const office = await device(`${hq.url}/#/?token=${await hq.run("token", "--tenant", "chain")}`);
  await expect(office.getByRole("row", { name: "Riverside" })).toContainText(/Online.*¥32\.00/);
  await expect(office.getByRole("definition").first()).toHaveText("¥32.00");
  await expect(office).toHaveURL(`${hq.url}/#/`);

  await hq.stop();
  await expect(alert(office, "HQ cannot be reached")).toBeVisible();
  await expect(till.getByText("HQ offline")).toBeVisible();
  await visit(till, "Till");
  await ring(till, tea);
  await pay(till);
  await expect(figure(till, "Call number")).toHaveText("002");
  await expect(till.getByRole("alert")).toHaveCount(0);
});

test("a discount is priced by the box, and any amount can be tendered", async ({ box, till }) => {
  await ring(till, noodles, noodles, rice);
  await tap(till, "Discount");
  await till.getByRole("dialog").getByRole("button", { name: "Amount" }).click();
  await type(till, "70");
  await tap(till, "Apply");
  await expect(alert(till, "The discount is more than the bill")).toBeVisible();
  await expect(button(till, "Pay")).toBeDisabled();

  await tap(till, "Discount");
  await type(till, "10");
  await tap(till, "Apply");
  await tap(till, "Pay ¥60.30");
  await type(till, "60");
  await expect(button(till, "Take")).toBeDisabled();
  await type(till, ".5");
  await tap(till, "Take ¥60.50");
  await expect(figure(till, "Change")).toHaveText("¥0.20");
  expect(await takings(box)).toEqual({ orders: 1, total: 6030 });
});

test("a total is never that of an earlier cart", async ({ till }) => {
  await ring(till, noodles);
  await expect(button(till, "Pay ¥32.00")).toBeVisible();
  const slow = gate();
  await till.route("**/v1/quotes", (route) => slow.opened.then(() => route.continue()), { times: 1 });
  const asked = till.waitForRequest("**/v1/quotes");
  await ring(till, rice);
  const overtaken = await asked;
  await tap(till, "Pay");
  await expect(till.getByText("Asking the box for the total")).toBeVisible();
  await expect(button(till, "Exact cash")).toHaveCount(0);

  await ring(till, tea);
  await expect(button(till, "Pay ¥45.00")).toBeVisible();
  slow.open();
  await (await overtaken.response())?.finished();
  await tap(till, "Pay ¥45.00");
  await expect(figure(till, "To pay")).toHaveText("¥45.00");
});

test("a price that rises during payment leaves the rest to collect", async ({ box, till }) => {
  await till.route("**/v1/orders", async (route) => {
    await box.call("POST /v1/menu/imports", "code,name,price\n101,红烧牛肉面,35\n");
    await route.continue();
  });
  await ring(till, noodles);
  await pay(till);
  await expect(alert(till, "A price changed just now")).toBeVisible();
  await expect(figure(till, "To pay")).toHaveText("¥3.00");
  await tap(till, "¥10");
  await expect(figure(till, "Change")).toHaveText("¥7.00");
  expect(await takings(box)).toEqual({ orders: 1, total: 3500 });
});

test("markup in an item's name or note stays text", async ({ box, till }) => {
  const [name, note] = ["<img src=x><i>Soup</i>", "<i>hot</i>"];
  await box.call("POST /v1/menu/imports", `code,name,price\n900,${name},5\n`);
  await ring(till, { name });
  await tap(till, /Add note/);
  await till.getByLabel("Note for the kitchen").fill(note);
  await tap(till, "Done");

  const main = till.getByRole("main");
  async function expectText() {
    await expect(main).toContainText(name);
    await expect(main).toContainText(note);
    await expect(main.locator("img, i")).toHaveCount(0);
  }
  await expectText();
  await pay(till);
  for (const screen of ["Kitchen", "Printers"]) {
    await visit(till, screen);
    await expect(till.getByRole("link", { name: screen })).toHaveAttribute("aria-current", "page");
    await expectText();
  }
});
