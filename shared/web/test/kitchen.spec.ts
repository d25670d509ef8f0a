import { expect, test } from "./support/fixtures";
import { lan } from "./support/lan";
import { alert, gate, noodles, pair, rice, sell, tap, tea } from "./support/steps";

test("a kitchen that loses its LAN says so, then shows each ticket once", async ({ box, page }) => {
  const wifi = await lan(box.url);
  try {
    await page.goto(`${wifi.url}/#/kitchen?device=${await pair(box, "kitchen")}`);
    await expect(page.getByText("All caught up")).toBeVisible();
    await expect(page.getByRole("link")).toHaveText(["Kitchen", "Printers"]);

    wifi.cut();
    for (const item of [noodles, rice, tea]) await sell(box, item);
    await expect(alert(page, "No connection to the box")).toBeVisible();
    await expect(page.getByText("All caught up")).toHaveCount(0);

    wifi.restore();
    await expect(page.getByRole("heading")).toHaveText(["No. 001", "No. 002", "No. 003"]);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await tap(page, "水吧 · 1");
    await expect(page.getByRole("article")).toHaveText([new RegExp(tea.name)]);
  } finally {
    wifi.stop();
  }
});

test("news that races the loading of the tickets is not lost", async ({ box, page }) => {
  await sell(box, noodles);
  const [read, late] = [gate(), gate()];
  await page.route(
    "**/v1/kitchen/tickets",
    async (route) => {
      const response = await route.fetch();
      read.open();
      await late.opened;
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  await page.goto(box.link.replace("#/till", "#/kitchen"));
  await read.opened;

  const [first] = (await box.call("GET /v1/kitchen/tickets")).tickets;
  await box.call(`POST /v1/kitchen/tickets/${first.id}/bump`);
  await sell(box, rice);
  late.open();
  await expect(page.getByRole("heading")).toHaveText(["No. 002"]);
});

test("tickets age by the box's clock, not the screen's", async ({ box, page }) => {
  await sell(box, noodles);
  await page.clock.install({ time: "2001-01-01" });
  await page.goto(box.link.replace("#/till", "#/kitchen"));
  await expect(page.getByRole("time")).toHaveText(/^0:\d\d$/);
  await page.clock.setSystemTime("2001-01-01T00:20Z");
  await expect(page.getByLabel("Late")).toBeVisible();
});
