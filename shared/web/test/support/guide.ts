// What an owner does to make an empty box ready to trade, through the screens alone.
// Each step of the guide ends on the next. What is added on a page works in the office too.

import { expect, type Page } from "@playwright/test";
import type { Program } from "./programs";
import { button, dialog, figure, tap } from "./steps";

export const owner = { name: "Owner", pin: "1357" };

/** Fills in a form by its labels: a list by the value of an option, and anything else by typing. */
export async function fill(page: Page, values: Record<string, string | undefined>) {
  for (const [label, value] of Object.entries(values)) {
    if (value === undefined) continue;
    // A label holds the field's name, and then its unit or its hint.
    const control = page.locator("label", { has: page.getByText(new RegExp(`^${label}( \\(.*\\))?$`)) });
    const field = control.locator("input, select, textarea");
    await ((await field.evaluate(({ tagName }) => tagName)) === "SELECT"
      ? field.selectOption(value)
      : field.fill(value));
  }
}

/** Saves the open dialog, and waits for the box to have taken it. */
export async function save(page: Page) {
  await tap(page.getByRole("dialog"), "Save");
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

export const atStep = (page: Page, step: string) =>
  expect(button(page.getByRole("navigation"), step)).toHaveAttribute("aria-current", "step");

/** Opens the set-up link, and becomes the owner. */
export async function claim(page: Page, box: Program) {
  await page.goto(box.link);
  await fill(page, { "Your name": owner.name, PIN: owner.pin });
  await tap(page, "Set up the store");
  await atStep(page, "Store");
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
  await fill(page, { "Store name": name, "Time zone": timeZone, "Language of receipts and tickets": language });
  await tap(page, "Save and go on");
  await fill(page, { Currency: currency, Tax: taxAdded?.toString() });
  await tap(page, "Save and go on");
  await atStep(page, "Menu");
}

export const chooseMenuFile = (page: Page, csv: string) =>
  page.locator("[type=file]").setInputFiles({ name: "menu.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });

export async function importMenu(page: Page, csv: string) {
  await button(page, "Import a menu").first().click();
  await chooseMenuFile(page, csv);
  await tap(page.getByRole("dialog"), "Import");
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
  await tap(page, "Add tables");
  await fill(page, { Name: first, "Up to": last, Seats: seats?.toString(), Kind: kind, Area: area });
  await save(page);
}

interface Person {
  name: string;
  role: "Waiter" | "Cashier" | "Manager";
  pin: string;
}

export async function addStaff(page: Page, { name, role, pin }: Person) {
  await tap(page, "Add someone");
  await fill(page, { Name: name, PIN: pin });
  await tap(page.getByRole("dialog"), role);
  await save(page);
}

/** Pairs a browser that is showing the box's address, by typing the code that the owner's page shows. */
export async function pairDevice(
  page: Page,
  tablet: Page,
  kind: "Till" | "Kitchen screen" | "Pickup board",
  name: string,
) {
  await tap(page, "Pair a device");
  const pairing = dialog(page, "Pair a device");
  await tap(pairing, kind);
  await fill(tablet, { "Pairing code": await figure(page, "Pairing code").innerText(), "Name for this device": name });
  await tap(tablet, "Pair");
  await expect(pairing).toContainText(`${name} is paired.`);
  await tap(pairing, "Done");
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
  await tap(page, "Next");
  for (const tables of restaurant.tables ?? []) await addTables(page, tables);
  await tap(page, "Next");
  await restaurant.printers?.();
  await tap(page, "Next");
  for (const person of restaurant.staff ?? []) await addStaff(page, person);
  await tap(page, "Next");
  await restaurant.devices?.();
  await tap(page, "Start selling");
}
