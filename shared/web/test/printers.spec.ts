import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, test } from "./support/fixtures";
import { alert, noodles, rice, sell, tap, visit } from "./support/steps";

test("a receipt's columns line up as on paper", async ({ box, till }) => {
  await sell(box, noodles);
  await visit(till, "Printers");
  const rows = till.getByRole("region", { name: "Receipts" }).getByText(/ \d+\.\d\d$/);
  await expect(rows).toHaveCount(5);
  const ends = await rows.evaluateAll((lines) =>
    lines.map((line) => {
      const text = new Range();
      text.selectNodeContents(line);
      return text.getBoundingClientRect().right;
    }),
  );
  expect(Math.max(...ends) - Math.min(...ends)).toBeLessThan(1);
});

test("a printer that does not answer is an alarm on the till until it does", async ({ start, page }) => {
  const printer = createServer((socket) => socket.on("error", () => {}).resume());
  await once(printer.listen(0, "127.0.0.1"), "listening");
  const { port } = printer.address() as AddressInfo;
  await once(printer.close(), "close");

  const box = await start("tillbox", "--demo", "--printer", `kitchen=tcp://127.0.0.1:${port}`);
  await page.goto(box.link);
  await sell(box, rice);
  await expect(alert(page, "Printer not answering: Kitchen. 1 ticket waiting.")).toBeVisible();

  printer.listen(port, "127.0.0.1").unref();
  await expect(page.getByRole("alert")).toHaveCount(0);
  printer.close();
});

test("a ticket that may not have printed can be reprinted from the till", async ({ start, page }) => {
  let jammed = true;
  const printer = createServer((socket) => {
    socket.on("error", () => {}).on("data", () => jammed && socket.resetAndDestroy());
  });
  await once(printer.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = printer.address() as AddressInfo;

  const box = await start("tillbox", "--demo", "--printer", `kitchen=tcp://127.0.0.1:${port}`);
  await page.goto(box.link);
  await sell(box, rice);
  await tap(alert(page, "1 ticket may not have printed"), "Check");
  jammed = false;
  await tap(page, "Reprint");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect((await box.call("GET /v1/printers")).unknown).toEqual([]);
  printer.close();
});
