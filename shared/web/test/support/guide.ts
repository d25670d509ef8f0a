// What an owner does to make an empty box ready to trade, through the screens alone.
// Each step of the guide ends on the next. What is added on a page works in the office too.

import { expect, type Page } from "@playwright/test";
import { words } from "./language";
import type { Program } from "./programs";
import { button, dialog, figure, front, tap } from "./steps";

export const owner = { name: "Owner", pin: "1357" };

/** Fills in a form by its labels: a list by the value of an option, and anything else by typing. */
export async function fill(page: Page, values: Record<string, string | undefined>) {
  for (const [label, value] of Object.entries(values)) {
    if (value === undefined) continue;
    // A label holds the field's name, and then its unit or its hint.
    const control = page.locator("label", {
      has: page.getByText(new RegExp(`^${label.replace(/[()]/g, "\\$&")}( \\(.*\\))?$`)),
    });
    const field = control.locator("input, select, textarea");
    await ((await field.evaluate(({ tagName }) => tagName)) === "SELECT"
      ? field.selectOption(value)
      : field.fill(value));
  }
}

/** Saves the open dialog, and waits for the box to have taken it. */
export async function save(page: Page) {
  await tap(page.getByRole("dialog"), words().common.save);
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

export const atStep = (page: Page, step: string) =>
  expect(button(page.getByRole("navigation"), step)).toHaveAttribute("aria-current", "step");

/** Opens the set-up link, and becomes the owner. */
export async function claim(page: Page, box: Program) {
  await page.goto(box.link);
  await fill(page, { [words().setUp.name]: owner.name, [words().access.pin]: owner.pin });
  await tap(page, words().setUp.verb);
  await atStep(page, words().guide.steps.store);
}

interface Store {
  name: string;
  timeZone?: string;
  /** Of what is printed. */
  language?: "zh" | "en";
  currency?: string;
  taxAdded?: boolean;
}

export async function describeStore(page: Page, { name, timeZone, language, currency, taxAdded }: Store) {
  const { settings } = words();
  await fill(page, { [settings.name]: name, [settings.timeZone]: timeZone, [settings.language]: language });
  await tap(page, words().guide.saveAndGoOn);
  await fill(page, { [settings.currency]: currency, [settings.tax]: taxAdded?.toString() });
  await tap(page, words().guide.saveAndGoOn);
  await atStep(page, words().guide.steps.menu);
}

export const chooseMenuFile = (page: Page, csv: string) =>
  page.locator("[type=file]").setInputFiles({ name: "menu.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });

export async function importMenu(page: Page, csv: string) {
  await button(page, words().menu.import).first().click();
  await chooseMenuFile(page, csv);
  await tap(page.getByRole("dialog"), words().menuImport.verb);
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

interface Tables {
  first: string;
  last?: string;
  seats?: number;
  kind?: "table" | "room";
  area?: string;
}

export async function addTables(page: Page, { first, last, seats, kind, area }: Tables) {
  const plan = words().floorPlan;
  await tap(page, plan.add);
  await fill(page, {
    [plan.name]: first,
    [plan.upTo]: last,
    [plan.seats]: seats?.toString(),
    [plan.kind]: kind,
    [plan.area]: area,
  });
  await save(page);
}

const roles = { Waiter: "waiter", Cashier: "cashier", Manager: "manager" } as const;

interface Person {
  name: string;
  role: keyof typeof roles;
  pin: string;
}

export async function addStaff(page: Page, { name, role, pin }: Person) {
  await tap(page, words().staff.add);
  await fill(page, { [words().staff.name]: name, [words().access.pin]: pin });
  await tap(page.getByRole("dialog"), words().staff.roles[roles[role]]);
  await save(page);
}

/** Gives a station, by its name on the screen, an on-screen printer, and passes its test page. */
export async function addScreenPrinter(page: Page, station: string) {
  const { printerSetup, printerTest, common } = words();
  await tap(page, printerSetup.add);
  await front(page).getByLabel(printerSetup.station).selectOption({ label: station });
  await tap(front(page), printerSetup.links.screen);
  await tap(front(page), printerSetup.addAndTest);
  const { width, chinese, cutter } = printerTest.questions;
  for (const name of [width, chinese, cutter]) await tap(page.getByRole("group", { name }), printerTest.yes);
  await tap(front(page), common.done);
}

const kinds = { Till: "till", "Kitchen screen": "kitchen", "Pickup board": "pickup" } as const;

/** Pairs a browser that is showing the box's address, by typing the code that the owner's page shows. */
export async function pairDevice(page: Page, tablet: Page, kind: keyof typeof kinds, name: string) {
  await tap(page, words().devices.pair);
  const pairing = dialog(page, words().devices.pair);
  await tap(pairing, words().devices.kinds[kinds[kind]]);
  await fill(tablet, {
    [words().pair.code]: await figure(page, words().pair.code).innerText(),
    [words().pair.name]: name,
  });
  await tap(tablet, words().pair.verb);
  await expect(pairing).toContainText(words().devices.paired(name));
  await tap(pairing, words().common.done);
}

interface Restaurant extends Store {
  menu: string;
  tables?: Tables[];
  staff?: Person[];
  /** What to do on the page of printers, and on that of devices. */
  printers?(): Promise<void>;
  devices?(): Promise<void>;
}

/** The whole guide, from the set-up link to the till, with the owner signed in on it. */
export async function setUpRestaurant(page: Page, box: Program, restaurant: Restaurant) {
  await claim(page, box);
  await describeStore(page, restaurant);
  await importMenu(page, restaurant.menu);
  await tap(page, words().guide.next);
  for (const tables of restaurant.tables ?? []) await addTables(page, tables);
  await tap(page, words().guide.next);
  await restaurant.printers?.();
  await tap(page, words().guide.next);
  for (const person of restaurant.staff ?? []) await addStaff(page, person);
  await tap(page, words().guide.next);
  await restaurant.devices?.();
  await tap(page, words().guide.finish);
}
