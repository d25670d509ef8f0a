import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures";
import {
  alert,
  button,
  figure,
  gate,
  hireCashier,
  noodles,
  pay,
  rice,
  ring,
  signIn,
  takings,
  tap,
  tea,
} from "./support/steps";

const orders = "**/v1/orders";

const unsent = (page: Page) => page.evaluate(() => Object.keys(localStorage).filter((name) => name.includes("unsent")));

test("a reply dropped mid-payment, and a reload, make one sale", async ({ box, till }) => {
  let dropping = true;
  await till.route(orders, async (route) => {
    if (!dropping) return route.continue();
    await route.fetch();
    await route.abort();
  });
  await ring(till, noodles, noodles);
  await pay(till, "¥100");
  await expect(till.getByText("The box has not answered yet")).toBeVisible();
  await expect.poll(() => takings(box)).toEqual({ orders: 1, total: 6400 });

  await till.reload();
  await expect(alert(till, "1 action waiting to be sent")).toBeVisible();
  dropping = false;
  await expect(figure(till, "Change")).toHaveText("¥36.00");
  await expect(figure(till, "Call number")).toHaveText("001");
  expect(await takings(box)).toEqual({ orders: 1, total: 6400 });
  expect((await box.call("GET /v1/kitchen/tickets")).tickets).toHaveLength(1);
});

test("a sale whose outcome the box could not confirm is sent again with its key", async ({ box, till }) => {
  await till.route(
    orders,
    async (route) => {
      await route.fetch();
      await route.fulfill({ status: 503, json: { status: 503, code: "outcome_unknown", detail: "" } });
    },
    { times: 1 },
  );
  await ring(till, tea);
  await pay(till);
  await expect(figure(till, "Call number")).toHaveText("001");
  expect(await takings(box)).toEqual({ orders: 1, total: 1000 });
});

test("a sale survives its session ending, and goes through for whoever signs in", async ({ box, till }) => {
  await hireCashier(box);
  await till.route(
    orders,
    async (route) => {
      await box.call("DELETE /v1/session", undefined, route.request().headers().authorization?.split(" ")[1]);
      await route.continue();
    },
    { times: 1 },
  );
  await ring(till, tea);
  await pay(till, "¥50");
  await expect(alert(till, "You were signed out")).toBeVisible();
  expect(await takings(box)).toEqual({ orders: 0, total: 0 });

  await signIn(till, "Cashier", "2468");
  await expect(figure(till, "Change")).toHaveText("¥40.00");
  expect(await takings(box)).toEqual({ orders: 1, total: 1000 });
});

test("two tabs that send the same three unsent sales make three", async ({ box, till, context }) => {
  await till.route(orders, (route) => route.abort());
  for (const item of [noodles, rice, tea]) {
    await ring(till, item);
    await pay(till);
    await tap(till, "Next sale");
  }
  await expect(alert(till, "3 actions waiting to be sent")).toBeVisible();
  await till.close();

  const together = gate();
  const tabs = [await context.newPage(), await context.newPage()];
  await context.route(orders, (route) => together.opened.then(() => route.continue()));
  for (const tab of tabs) {
    await tab.goto(box.url);
    await expect(alert(tab, "3 actions waiting to be sent")).toBeVisible();
  }
  together.open();
  for (const tab of tabs) {
    await expect(tab.getByText("went through")).toHaveCount(3);
    await expect.poll(() => unsent(tab)).toEqual([]);
  }
  expect(await takings(box)).toEqual({ orders: 3, total: 4500 });
});

test("a duplicated tab sells a sale of its own", async ({ box, till }) => {
  await ring(till, noodles);
  await tap(till, "Pay ¥32.00");
  // As with the browser's own Duplicate, a tab opened by a page starts with a copy of its session storage.
  const [twin] = await Promise.all([till.waitForEvent("popup"), till.evaluate(() => void open(location.href))]);
  await expect(button(twin, "Exact cash")).toBeVisible();

  await tap(till, "Exact cash");
  await expect(figure(till, "Call number")).toHaveText("001");
  await tap(twin, "Exact cash");
  await expect(figure(twin, "Call number")).toHaveText("002");
  expect(await takings(box)).toEqual({ orders: 2, total: 6400 });
});
