import { expect, test } from "./support/fixtures";
import { alert, noodles, rice, sell, tap } from "./support/steps";

test("HQ shows refunds, and an alarm until someone has checked it", async ({ box, start, page, device }) => {
  const hq = await start("tillbox-hq");
  const code = (...flags: string[]) =>
    hq.run("store", "add", "Riverside", "--tenant", "chain", "--url", hq.url, ...flags);
  await box.run("join", await code());
  await sell(box, noodles);
  const { id, lines } = await sell(box, rice);
  await box.call(`POST /v1/orders/${id}/refunds`, { lines: [{ id: lines[0].id, quantity: 1 }], reason: "Cold" });

  await page.goto(`${hq.url}/#/?token=${await hq.run("token", "--tenant", "chain")}`);
  await expect(page.locator(".stats .card", { hasText: "Refunded" })).toContainText("¥3.00");
  await expect(page.getByRole("row", { name: "Riverside" })).toContainText("¥35.00¥3.00");

  const spare = await start("tillbox", "--demo");
  await spare.run("join", await code("--replace"));
  const till = await device(spare.link);
  await expect(till.getByText("Check HQ")).toBeVisible();
  await expect(alert(page, "Riverside’s box")).toBeVisible();

  await tap(page, "Mark as checked");
  await expect(alert(page, "Riverside’s box")).toBeHidden();
  await expect(till.getByText("HQ online")).toBeVisible();
});
